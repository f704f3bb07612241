// The keys of a meeting's page.
import { h, lastAtOrBefore } from "./dom.js";
import { RATES } from "./playback.js";

// Listens, and gives the line that lists them.
export function shortcuts({ data, playback, view, drafts, signal }, { timeline, transcript, finder, bookmark, share }) {
  const skip = (seconds) => playback.seek(playback.time + seconds);
  const toLine = (direction) => {
    const starts = data.lines.start;
    // While playing, "previous" goes past a line that has only just begun.
    const place = direction > 0 ? lastAtOrBefore(starts, playback.time + 0.05) + 1 : lastAtOrBefore(starts, playback.time - (playback.isPlaying ? 1 : 0.05));
    playback.seek(starts[place] ?? playback.time);
  };
  const changeRate = (direction) => (playback.rate = RATES[RATES.indexOf(playback.rate) + direction] ?? playback.rate);
  listenForKeys(signal, {
    " ": () => playback.toggle(), k: () => playback.toggle(),
    ArrowLeft: () => skip(-5), ArrowRight: () => skip(5), j: () => skip(-10), l: () => skip(10),
    ArrowUp: () => toLine(-1), ArrowDown: () => toLine(1),
    "/": () => finder.box.select(), n: () => finder.step(1), p: () => finder.step(-1),
    "+": () => timeline.zoom(2), "=": () => timeline.zoom(2), "-": () => timeline.zoom(0.5),
    "<": () => changeRate(-1), ">": () => changeRate(1),
    Escape: () => drafts?.cancel() || view.set("stretch", null),
    ...(playback.media && { m: () => (playback.media.muted = !playback.media.muted) }),
    ...(data.isInApp && { s: share }),
    ...(drafts && { b: bookmark, e: () => transcript.edit() }),
  });
  const listed = [
    ["Space", "play"], ["← →", "5 s"], ["↑ ↓", "line"], ["< >", "speed"], ["+ −", "zoom"], ["/", "search"], ["N P", "match"],
    data.isInApp && ["S", "share"], drafts && ["B", "bookmark"], drafts && ["E", "correct"],
  ];
  return h("p.muted.keys", {}, listed.filter(Boolean).map(([key, action]) => h("span", {}, h("kbd", {}, key), action)));
}

function listenForKeys(signal, actions) {
  let clicked = null;
  const onKey = (event) => {
    const path = event.composedPath();
    if (event.key === "Tab") clicked = null;
    const isTyping = path.some((part) => part.matches?.("form, input:not([type=range]), textarea"));
    const isInADialog = path.some((part) => part.matches?.("dialog, [role=dialog], [role=listbox]"));
    const cancels = event.key === "Escape" && !event.isComposing;
    // A control that was reached by keyboard keeps its own keys; one that was merely clicked gives way.
    const ownKeys = { button: /^ $/, summary: /^ $/, select: /^( |Arrow)/, input: /^Arrow/ }[path[0].localName];
    const isOwn = ownKeys?.test(event.key) && (path[0] !== clicked || path[0].matches(".sensitivity input"));
    const action = actions[event.key] ?? actions[event.key?.toLowerCase()];
    if (!action || isInADialog || (isTyping && !cancels) || isOwn || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // Firefox lets no script stop a menu from taking an arrow.
    if (path[0].localName === "select") path[0].blur();
    action();
  };
  addEventListener("pointerdown", (event) => (clicked = event.composedPath()[0].closest?.("button, summary, select, input")), { signal });
  addEventListener("keydown", onKey, { signal });
}
