// The table of meetings. The server sorts it, and sends only the rows that are shown.
import { here } from "./address.js";
import { dateOf, h, lengthText, link, people, personLink } from "./dom.js";
import { mountKeepingFocus, sortableHeadings } from "./sorting.js";

const COLUMNS = ["Meeting", "Date", "Length", "People", "Hot spots"];

export default function overview({ parentElement, data }) {
  const headings = data.order ? sortableHeadings(COLUMNS, data.order, here.redraw) : COLUMNS.map((name) => h("th", {}, name));
  mountKeepingFocus(parentElement, h("table.overview", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, data.meetings.map(meetingRow))));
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
