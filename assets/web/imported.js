// What an import made of each file, failures and warnings first.
import { h, link, mount } from "./dom.js";

const ORDER = ["failed", "added", "updated", "skipped", "unchanged"];
const MOST_ROWS = 300;
const rank = ({ status, warning }) => (warning ? 0.5 : ORDER.indexOf(status));

export default function imported({ parentElement, data }) {
  const tally = ORDER.map((status) => [data.filter((report) => report.status === status).length, status])
    .filter(([count]) => count)
    .map((pair) => pair.join(" "));
  const row = ({ file, status, detail, meeting, warning }) =>
    h(
      "tr", {},
      h("td", {}, h(status === "failed" ? "span.badge.hot" : "span.badge", {}, status)),
      h("td", {}, h("bdi", {}, file)),
      h("td", {}, meeting ? link(".out", `/meeting?id=${meeting}`, detail) : detail, warning ? h("p.warning", {}, h("span.badge.hot", {}, "check"), " ", warning) : ""),
    );
  const sorted = data.toSorted((a, b) => rank(a) - rank(b));
  mount(parentElement, h("table.imported", {}, h("caption", {}, tally.join(", ")), h("tbody", {}, sorted.slice(0, MOST_ROWS).map(row))));
}
