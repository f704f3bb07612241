// The meetings in which someone spoke.
import { here } from "./address.js";
import { h, lengthText, link } from "./dom.js";
import { percentText } from "./shares.js";
import { byText, mountKeepingFocus, paged, sortedHere } from "./sorting.js";

const MEETINGS_AT_FIRST = 15;
const TURNOUT_COLUMNS = {
  Meeting: (a, b) => byText(a.title, b.title),
  Date: (a, b) => byText(a.day, b.day),
  Talk: (a, b) => a.seconds - b.seconds,
  Share: (a, b) => a.share - b.share,
};

export default function turnouts({ parentElement, data }) {
  const row = ({ title, href, date, seconds, share }) =>
    h("tr", {}, h("td", {}, link(".out", href, h("bdi", {}, title))), h("td", {}, date), h("td", {}, lengthText(seconds)), h("td", {}, percentText(share)));
  function draw() {
    const { headings, sorted } = sortedHere(data, TURNOUT_COLUMNS, "-date", draw);
    const [shown, more] = paged(sorted, MEETINGS_AT_FIRST, draw, "meetings");
    const table = h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, shown.map(row)));
    mountKeepingFocus(parentElement, h("section.beside.turnouts", {}, h("h2", {}, "Meetings"), table, more));
  }
  return here.follow(parentElement, draw);
}
