// The quotations that answer a question, or that a connected model wrote from.
import { dateOf, h, mount } from "./dom.js";
import { KINDS, placeRow, spoken } from "./hits.js";

export default function answer({ parentElement, data }) {
  const rows = data.quotations.map((quotation, index) => {
    const { meeting } = quotation;
    const labels = [
      data.isNumbered && h("b", {}, `[${index + 1}]`),
      quotation.isEarlier && h("span.badge", {}, "Earlier"),
      KINDS[quotation.kind] && h("span.badge", {}, KINDS[quotation.kind]),
      h("bdi.muted", {}, meeting.title),
      h("span.muted", {}, dateOf(meeting)),
    ];
    const snippet = spoken(meeting, [[quotation.speaker, `“${quotation.text}”`]]);
    const divides = index === 1 && data.others;
    return [divides && h("h3", {}, data.others), placeRow(meeting, quotation, { snippet, labels, query: data.query })];
  });
  mount(parentElement, h("section.answer", { "aria-label": data.heading }, h("h2", {}, data.heading), rows));
}
