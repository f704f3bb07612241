// The player's buttons, and the keys that do the same.
import { clock, h, icon, iconButton, lastAtOrBefore } from "./dom.js";

const RATES = [0.75, 1, 1.25, 1.5, 1.75, 2, 2.5];
const KEYS = "Space play · ← → 5 s · ↑ ↓ line · + − zoom · < > speed · N P match";

export function controls({ data, playback, timeline, transcript, drafts, signal }) {
  const skip = (seconds) => playback.seek(playback.time + seconds);
  const step = (starts, direction) => {
    // A moment after a start, "previous" should go past it.
    const place = lastAtOrBefore(starts, playback.time + (direction > 0 || !playback.isPlaying ? 0.05 : -1));
    const isPast = playback.time - starts[place] > 0.05 && !playback.isPlaying;
    return starts[direction > 0 ? place + 1 : place - (isPast || playback.isPlaying ? 0 : 1)];
  };
  const matchStarts = data.matches.map(({ start }) => start);
  const toMatch = (direction) =>
    matchStarts.length && playback.playFrom(step(matchStarts, direction) ?? matchStarts.at(direction > 0 ? 0 : -1));
  const toLine = (direction) => playback.seek(step(data.lines.start, direction) ?? playback.time);
  const changeRate = (direction) => (playback.rate = RATES[RATES.indexOf(playback.rate) + direction] ?? playback.rate);
  const bookmark = () => {
    const { time } = playback;
    bar.append(drafts.oneLine("bookmark", `Note for ${clock(time)}`, "", (note) => ({ action: "bookmark", time, note })));
  };
  const copyLink = async ({ target }) => {
    const url = new URL(location);
    url.searchParams.set("t", playback.time.toFixed(1));
    // The clipboard is closed to pages that come from another machine without HTTPS.
    if (!navigator.clipboard) return prompt("Link to this moment", url);
    await navigator.clipboard.writeText(url);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy link"), 1500);
  };

  const play = h("button.icon.primary.play", { onclick: () => playback.toggle() });
  const position = h("span.position");
  const matchCount = h("span");
  const rate = h("select", { "aria-label": "Speed", onchange: () => (playback.rate = Number(rate.value)) }, RATES.map((value) => h("option", { value }, `${value}×`)));
  const elsewhere = data.link && h("a.button", { target: "_blank", rel: "noopener noreferrer" }, "Open recording ↗");
  const bar = h(
    ".controls", {},
    play, iconButton("back", "Back 10 seconds", () => skip(-10)), iconButton("forward", "Forward 10 seconds", () => skip(10)), position, rate,
    data.query && h("span.row.matches", {}, matchCount, iconButton("up", "Previous match (P)", () => toMatch(-1)), iconButton("down", "Next match (N)", () => toMatch(1))),
    h("span.spacer"), elsewhere,
    data.isInApp && h("button", { title: "Copy a link to this moment", onclick: copyLink }, "Copy link"),
    drafts && iconButton("bookmark", "Bookmark this moment (B)", bookmark),
    iconButton("minus", "Zoom out (−)", () => timeline.zoom(0.5)), iconButton("plus", "Zoom in (+), then drag to move", () => timeline.zoom(2)),
    drafts?.get("bookmark"),
  );

  const setText = (element, text) => element.textContent !== text && (element.textContent = text);
  const showTime = () => {
    const reached = lastAtOrBefore(matchStarts, playback.time + 0.05) + 1;
    setText(position, `${clock(playback.time)} / ${clock(data.duration)}`);
    setText(matchCount, matchStarts.length ? `${reached || "–"} of ${matchStarts.length}` : "No matches");
    if (elsewhere) elsewhere.href = data.link.before + Math.max(Math.floor(playback.time + data.link.offset), 0) + data.link.after;
  };
  const showState = () => {
    const label = playback.isPlaying ? "Pause" : playback.media ? "Play" : "Read along, without sound";
    play.replaceChildren(icon(playback.isPlaying ? "pause" : "play"));
    play.title = play.ariaLabel = label;
    rate.value = playback.rate;
  };
  playback.addEventListener("time", showTime, { signal });
  playback.addEventListener("state", showState, { signal });
  showTime();
  showState();

  listenForKeys(signal, {
    " ": () => playback.toggle(), k: () => playback.toggle(),
    ArrowLeft: () => skip(-5), ArrowRight: () => skip(5), j: () => skip(-10), l: () => skip(10),
    ArrowUp: () => toLine(-1), ArrowDown: () => toLine(1), n: () => toMatch(1), p: () => toMatch(-1),
    "+": () => timeline.zoom(2), "=": () => timeline.zoom(2), "-": () => timeline.zoom(0.5),
    "<": () => changeRate(-1), ">": () => changeRate(1),
    ...(drafts && { b: bookmark, e: () => transcript.edit() }),
  });
  return { bar, keys: h("p.muted.keys", {}, KEYS, drafts && " · B bookmark · E correct") };
}

function listenForKeys(signal, actions) {
  const onKey = (event) => {
    const [target] = event.composedPath();
    const isTyping = event.composedPath().some((part) => part.matches?.("form, input, select, [role=dialog], [role=listbox], [data-testid=stSlider]"));
    // Space presses a button that was reached by keyboard; one that was merely clicked gives way.
    const isPressing = event.key === " " && target.matches?.("button") && target !== clicked;
    const action = actions[event.key];
    if (!action || isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  let clicked = null;
  addEventListener("pointerdown", (event) => (clicked = event.composedPath()[0].closest?.("button")), { signal });
  addEventListener("keydown", onKey, { signal });
}
