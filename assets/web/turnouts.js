// The topics that someone talked about, and the meetings in which they spoke.
import { here } from "./address.js";
import { counted, h, lengthText, link, mount } from "./dom.js";
import { percentText } from "./shares.js";
import { byText, paged, sorting } from "./sorting.js";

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
  const topic = ({ id, name, seconds, meetings }) =>
    h("tr", {}, h("td", {}, link(".out", `/topics?${new URLSearchParams({ topic: id })}`, h("bdi", {}, name))), h("td.muted", {}, `${lengthText(seconds)} in ${counted(meetings.length, "meeting")}`));
  function draw() {
    const { heading, sorted } = sorting(TURNOUT_COLUMNS, "-date", draw);
    const [shown, more] = paged(sorted(data.meetings), MEETINGS_AT_FIRST, draw, "meetings");
    const headings = h("tr", {}, Object.keys(TURNOUT_COLUMNS).map((name) => heading(name)));
    mount(parentElement, [
      data.topics.length > 0 && h("section.turnouts", {}, h("h2", {}, "Topics"), h("table", {}, h("tbody", {}, data.topics.map(topic)))),
      h("section.turnouts", {}, h("h2", {}, "Meetings"), h("table", {}, h("thead", {}, headings), h("tbody", {}, shown.map(row))), more),
    ]);
  }
  return here.follow(parentElement, draw);
}
