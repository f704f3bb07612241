// The topics that someone talked about most.
import { counted, h, lengthText, link, mount } from "./dom.js";

export default function interests({ parentElement, data }) {
  const row = ({ id, name, seconds, meetings }) =>
    h(
      "tr", {},
      h("td", {}, link(".out", `/topics?${new URLSearchParams({ topic: id })}`, h("bdi", {}, name))),
      h("td.muted", {}, `${lengthText(seconds)} in ${counted(meetings.length, "meeting")}`),
    );
  mount(parentElement, h("section.beside", {}, h("h2", {}, "Topics"), h("table", {}, h("tbody", {}, data.map(row)))));
}
