// A topic's marks along the archive's dates. A mark's area is the time spent.
import { h, link } from "./dom.js";

const [SMALLEST_MARK, LARGEST_MARK] = [9, 30];
const along = (place) => ({ left: `${100 * place}%` });

export const dateAxis = (ticks) => h(".track.axis", { "aria-hidden": "true" }, ticks.map(([place, label]) => h("span", { style: along(place) }, label)));

// The topic's own link leads to all of these, so the keyboard passes them by.
export function lane(marks, ticks, longest) {
  const mark = ({ place, seconds, label, href, isDebated, isDecided }) => {
    const size = Math.max(SMALLEST_MARK, LARGEST_MARK * Math.sqrt(seconds / longest));
    const element = link(`.mark${isDebated ? ".debated" : ""}${isDecided ? ".decided" : ""}`, href, []);
    Object.assign(element, { tabIndex: -1, title: [label, isDebated && "debated", isDecided && "decided"].filter(Boolean).join(", ") });
    Object.assign(element.style, along(place), { width: `${size}px` });
    return element;
  };
  const largestFirst = marks.toSorted((a, b) => b.seconds - a.seconds);
  return h(".track", { "aria-hidden": "true" }, ticks.map(([place]) => h("i", { style: along(place) })), largestFirst.map(mark));
}

export const longestOf = (marks) => marks.reduce((most, mark) => Math.max(most, mark.seconds), 1);

export const legend = () =>
  h(
    "p.legend", {},
    h("span", {}, h("i.mark"), "Larger means longer"), h("span", {}, h("i.mark.debated"), "Debated"), h("span", {}, h("i.mark.decided"), "Something decided"),
  );
