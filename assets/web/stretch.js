// A stretch of the meeting that someone has selected: which lines it holds, and those as a quotation.
import { linkElsewhere } from "./controls.js";
import { clock, copyButton, h, icon, iconButton, lengthText } from "./dom.js";

const ROUNDING = 0.011; // A word's start is known to the hundredth of a second.

// Those that lie mostly in the stretch, or that the stretch lies mostly in.
export function linesWithin({ lines: { start, end } }, [from, to]) {
  const shared = (n) => Math.min(end[n], to) - Math.max(start[n], from);
  return [...start.keys()].filter((n) => 2 * shared(n) >= Math.min(end[n] - start[n], to - from));
}

// A line with … in place of its words outside the stretch. Empty if it has none inside.
function wordsWithin({ lines }, n, [from, to]) {
  const words = lines.text[n].split(" ");
  const edges = [...lines.wordStarts[n].map((lag) => lines.start[n] + lag / 100), lines.end[n]];
  const kept = [...words.keys()].filter((place) => from - ROUNDING <= edges[place] && edges[place + 1] <= to + ROUNDING);
  return [kept[0] > 0 && "…", ...kept.map((place) => words[place]), kept.at(-1) < words.length - 1 && "…"].filter(Boolean).join(" ");
}

// The nearest start and end of a line, where one is within reach.
export function snapped({ lines }, [from, to], reach) {
  const nearest = (times, wanted) => {
    const near = times.filter((time) => Math.abs(time - wanted) <= reach);
    return near.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0] ?? wanted;
  };
  const start = nearest(lines.start, from);
  return [start, nearest(lines.end.filter((end) => end > start), to)];
}

export function stretchOfLines({ lines, isApproximate, duration }, one, other) {
  const [first, last] = [Math.min(one, other), Math.max(one, other)];
  // Where ends are estimates, the words may run on until the next line.
  const end = isApproximate ? (lines.start[last + 1] ?? duration) : lines.end.slice(first, last + 1).reduce((a, b) => Math.max(a, b));
  return [lines.start[first], end];
}

// Its link is the recording's public one, if there is any: the app's own is of no use to others.
export function quotation(data, stretch) {
  const { lines, speakers } = data;
  const turns = [];
  for (const n of linesWithin(data, stretch)) {
    const text = wordsWithin(data, n, stretch);
    if (!text) continue;
    if (turns.at(-1)?.speaker === lines.speaker[n]) turns.at(-1).texts.push(text);
    else turns.push({ speaker: lines.speaker[n], texts: [text] });
  }
  if (!turns.length) return "";
  const said = turns.map(({ speaker, texts }) => `${speakers[speaker] ? `${speakers[speaker][0]}: ` : ""}“${texts.join(" ")}”`);
  const source = [data.title, data.date, !data.isReel && `${clock(stretch[0])}–${clock(stretch[1])}`].filter(Boolean).join(", ");
  return [...said, `— ${source}`, data.isLinkPublic && linkElsewhere(data, stretch[0])].filter(Boolean).join("\n");
}

export function stretchBar({ data, playback, view, signal }, share) {
  const times = h("span.time");
  const copy = copyButton("Copy quotation", () => quotation(data, view.stretch));
  const bar = h(
    ".stretch", { role: "toolbar", "aria-label": "The selected stretch" },
    times, iconButton("play", "Play this stretch", () => playback.playSpans([view.stretch])), copy,
    data.isInApp && h("button.primary.labelled", { onclick: share }, icon("share"), "Share this"),
    iconButton("close", "Clear the selection (Esc)", () => view.set("stretch", null)),
  );
  view.watch("stretch", (stretch) => {
    bar.hidden = !stretch;
    if (!stretch) return;
    times.replaceChildren(h("b", {}, `${clock(stretch[0])}–${clock(stretch[1])}`), h("span.muted", {}, ` · ${lengthText(stretch[1] - stretch[0])}`));
    copy.hidden = !quotation(data, stretch);
  }, signal);
  return bar;
}
