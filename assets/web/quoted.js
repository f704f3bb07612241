// An item of a briefing or a timeline: when it is, what it is, and who says what.
import { clock, h, icon, person, speakerCalled } from "./dom.js";

export function quoted(speakers, { start, label, note, quotes }, isPlayable) {
  return [
    h("span.when", {}, start !== null && [isPlayable && icon("play"), clock(start)]),
    h(
      "span.snippet", {},
      label && h(label.startsWith("Decision") ? "b.kind.decision" : "b.kind", {}, label),
      note && h("bdi.note", {}, note),
      quotes.map(([speaker, text]) => h("span.line", {}, speaker && person(...speakerCalled(speakers, speaker)), h("bdi", {}, `“${text}”`), " ")),
    ),
  ];
}
