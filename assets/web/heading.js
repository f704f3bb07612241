// A meeting's title and facts, with the way to its neighbours in the series.
import { counted, dateOf, h, lengthText, link, mount } from "./dom.js";

export default function heading({ parentElement, data }) {
  const neighbour = (other, label) => other && link(".out", other.href, h("span", { title: `${other.title}, ${other.date}` }, label));
  mount(parentElement, h(
    "header.heading", {},
    h("h1", { dir: "auto", title: data.title }, data.title),
    h(
      ".facts", {}, dateOf(data), h("span", {}, lengthText(data.duration)),
      data.speakers.length > 0 && h("span", {}, counted(data.speakers.length, "speaker")),
      data.series && h("span.badge", { title: "Series" }, data.series),
      neighbour(data.previous, "‹ Previous"), neighbour(data.next, "Next ›"),
    ),
  ));
}
