// The table of meetings. Sorting and paging happen here, without a trip to the server.
import { here } from "./address.js";
import { dateOf, h, lengthText, link, mount, people } from "./dom.js";

const PAGE = 100;
const COLUMNS = {
  Meeting: (a, b) => a.title.localeCompare(b.title, undefined, { numeric: true }),
  Date: (a, b) => a.order - b.order,
  Length: (a, b) => a.duration - b.duration,
  People: (a, b) => a.speakers.length - b.speakers.length,
  "Hot spots": (a, b) => a.heat - b.heat,
};

// In the address a column is in small letters, with a minus if it is sorted downwards.
function sortingAsked() {
  const name = here.get("sort") ?? "";
  const column = Object.keys(COLUMNS).find((one) => one.toLowerCase() === name.replace(/^-/, ""));
  return column ? { column, direction: name.startsWith("-") ? -1 : 1 } : { column: "Date", direction: -1 };
}

export default function overview({ parentElement, data }) {
  let sorting, shown;

  const sortBy = (column) => {
    const isDownwards = column === sorting.column ? sorting.direction > 0 : column !== "Meeting";
    here.step({ sort: `${isDownwards ? "-" : ""}${column.toLowerCase()}` });
    draw();
    parentElement.querySelector("[aria-sort] button").focus();
  };
  const heading = (column) => {
    const isSorted = column === sorting.column;
    const order = isSorted && (sorting.direction > 0 ? "ascending" : "descending");
    const arrow = isSorted && (sorting.direction > 0 ? " ↑" : " ↓");
    return data.isSortable
      ? h("th", { "aria-sort": order }, h("button.plain", { onclick: () => sortBy(column) }, column, arrow))
      : h("th", {}, column);
  };
  const showMore = () => {
    here.note({ shown: shown + 5 * PAGE });
    draw();
  };
  function draw() {
    [sorting, shown] = [sortingAsked(), Math.max(Number(here.get("shown")) || 0, PAGE)];
    const compare = (a, b) => sorting.direction * COLUMNS[sorting.column](a, b);
    const meetings = data.isSortable ? data.meetings.toSorted(compare) : data.meetings;
    mount(parentElement, [
      h("table.overview", {}, h("thead", {}, h("tr", {}, Object.keys(COLUMNS).map(heading))), h("tbody", {}, meetings.slice(0, shown).map(meetingRow))),
      meetings.length > shown && h("button.more", { onclick: showMore }, `Show more (${meetings.length - shown} left)`),
    ]);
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
    h("td", {}, meeting.speakers.length ? people(meeting.speakers, 4) : h("span.muted", {}, "Not named")),
    h("td", {}, strip),
  );
}
