// A stretch of the meeting that someone has selected: which lines it holds, and those as a quotation.
import { linkElsewhere } from "./controls.js";
import { clock, copyButton, h, icon, iconButton, lengthText } from "./dom.js";

export function linesWithin({ lines }, [from, to]) {
  const isMostlyWithin = (n) => from <= (lines.start[n] + lines.end[n]) / 2 && (lines.start[n] + lines.end[n]) / 2 <= to;
  return [...lines.start.keys()].filter(isMostlyWithin);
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
  for (const n of linesWithin(data, stretch).filter((n) => lines.text[n])) {
    if (turns.at(-1)?.speaker === lines.speaker[n]) turns.at(-1).texts.push(lines.text[n]);
    else turns.push({ speaker: lines.speaker[n], texts: [lines.text[n]] });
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
    copy.hidden = !linesWithin(data, stretch).some((n) => data.lines.text[n]);
  }, signal);
  return bar;
}
