// The table of meetings. Sorting and paging happen here, without a trip to the server.
import { here } from "./address.js";
import { dateOf, h, lengthText, link, mount, people, personLink } from "./dom.js";
import { byText, paged, sorting } from "./sorting.js";

const PAGE = 100;
const COLUMNS = {
  Meeting: (a, b) => byText(a.title, b.title),
  Date: (a, b) => a.order - b.order,
  Length: (a, b) => a.duration - b.duration,
  People: (a, b) => a.speakers.length - b.speakers.length,
  "Hot spots": (a, b) => a.heat - b.heat,
};

export default function overview({ parentElement, data }) {
  function draw() {
    const { heading, sorted } = sorting(COLUMNS, "-date", draw);
    const [shown, more] = paged(data.isSortable ? sorted(data.meetings) : data.meetings, PAGE, draw);
    const headings = Object.keys(COLUMNS).map((name) => (data.isSortable ? heading(name) : h("th", {}, name)));
    mount(parentElement, [h("table.overview", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, shown.map(meetingRow))), more]);
  }
  return here.follow(parentElement, draw);
}

function meetingRow(meeting) {
  const stops = meeting.strip.map((percent) => `rgb(228 87 46 / ${Math.round(percent ** 1.5 / 10)}%)`);
  const strip = stops.length
    ? h(".heat", { title: "Hot spots from start to end", style: { backgroundImage: `linear-gradient(90deg, ${stops}, ${stops.at(-1)})` } })
    : h("span.muted", {}, "Not analysed yet");
  return h(
    "tr", {},
    h("td.title", {}, link("", meeting.href, h("bdi", {}, meeting.title)), meeting.source && h("span.badge", { title: "Has a recording" }, meeting.hasVideo ? "Video" : "Audio"),
      meeting.covered.length > 0 && h(".covered", { dir: "auto" }, meeting.covered.join(" · "))),
    h("td", {}, dateOf(meeting)),
    h("td", {}, lengthText(meeting.duration)),
    h("td", {}, meeting.speakers.length ? people(meeting.speakers, 4, personLink) : h("span.muted", {}, "Not named")),
    h("td", {}, strip),
  );
}
