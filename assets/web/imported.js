// What an import made of each file, failures first.
import { h, link, mount } from "./dom.js";

const ORDER = ["failed", "added", "updated", "skipped", "unchanged"];
const MOST_ROWS = 300;

export default function imported({ parentElement, data }) {
  const tally = ORDER.map((status) => [data.filter((report) => report.status === status).length, status])
    .filter(([count]) => count)
    .map((pair) => pair.join(" "));
  const row = ({ file, status, detail, meeting }) =>
    h(
      "tr", {},
      h("td", {}, h(status === "failed" ? "span.badge.hot" : "span.badge", {}, status)),
      h("td", {}, h("bdi", {}, file)),
      h("td", {}, meeting ? link(".out", `/meeting?id=${meeting}`, detail) : detail),
    );
  const sorted = data.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  mount(parentElement, h("table.imported", {}, h("caption", {}, tally.join(", ")), h("tbody", {}, sorted.slice(0, MOST_ROWS).map(row))));
}
