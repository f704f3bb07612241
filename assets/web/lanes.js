// The recurring topics, a lane for each.
import { counted, h, lengthText, link, mount } from "./dom.js";
import { dateAxis, lane, legend, longestOf } from "./lane.js";

export default function lanes({ parentElement, data }) {
  if (!data.lanes.length) return mount(parentElement, h("p.lanes.muted", {}, "No topic comes up in two meetings yet. Type anything above to follow it all the same."));
  const longest = longestOf(data.lanes.flatMap((one) => one.marks));
  const row = ({ name, href, seconds, meetings, marks }) =>
    h(
      "li.lane", {},
      link(".name", href, [h("bdi", { title: name }, name), h("small", {}, `${lengthText(seconds)} in ${counted(meetings, "meeting")}`)]),
      lane(marks, data.ticks, longest),
    );
  mount(parentElement, [legend(), h(".lane.dates", {}, h(".name"), dateAxis(data.ticks)), h("ul.lanes", { "aria-label": "Topics" }, data.lanes.map(row))]);
}
