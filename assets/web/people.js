// Everyone's totals, and beside them a cell for each meeting: their share, or that against what is expected of them.
import { here } from "./address.js";
import { counted, h, lengthText, link, personLink } from "./dom.js";
import { axisDate, percentText, shareText, timesExpected } from "./shares.js";
import { byText, mountKeepingFocus, paged, sortedHere } from "./sorting.js";

const PEOPLE_AT_FIRST = 40;
const ROOM_FOR_FIGURES = 40;
const MOST_DATES = 6;
const GRIDS = {
  share: {
    name: "Share of the talk",
    help: "A stronger colour is more, and blank means that they did not speak.",
    cell: (share) => [`rgb(99 102 241 / ${12 + Math.min(share, 0.45) * 125}%)`, percentText(share)],
  },
  usual: {
    name: "More or less vocal than usual",
    help: "Their share against what is expected of them in that company. Orange is more, blue is less, and grey has too little to go on.",
    cell(share, expected) {
      if (expected === null) return ["var(--rule)", ""];
      const doublings = Math.log2(timesExpected(share, expected));
      return [`rgb(${doublings > 0 ? "230 130 0" : "40 140 220"} / ${10 + Math.min(Math.abs(doublings), 1.5) * 42}%)`, `${(2 ** doublings).toFixed(1)}×`];
    },
  },
};

export default function peoplePage({ parentElement, data }) {
  // People of different circles cannot be compared, so each circle keeps together, the largest first.
  const sizes = Map.groupBy(data.people, ({ circle }) => circle);
  const size = ({ circle }) => (circle ? sizes.get(circle).length : 0);
  const columns = {
    Person: (a, b) => byText(a.name, b.name),
    Meetings: (a, b) => a.meetings - b.meetings,
    Talk: (a, b) => a.seconds - b.seconds,
    Share: (a, b) => a.share - b.share,
    Talkativity: (a, b) => size(a) - size(b) || byText(a.circle ?? "", b.circle ?? "") || a.talkativity - b.talkativity,
  };

  function draw() {
    const grid = here.get("grid") === "usual" ? GRIDS.usual : GRIDS.share;
    const { headings, sorted } = sortedHere(data.people, columns, "-talk", draw);
    const [shown, more] = paged(sorted, PEOPLE_AT_FIRST, draw);
    const choice = ([key, { name }]) => {
      const onclick = () => {
        here.step({ grid: key });
        draw();
      };
      return h("button", { "aria-pressed": String(GRIDS[key] === grid), onclick }, name);
    };
    const head = h("tr", {}, headings, h("th.cells", {}, dates(data.meetings)));
    mountKeepingFocus(parentElement, [
      data.answers && mostVocal(data.answers),
      h(
        "section.grid", {},
        h(".row.choices", {}, Object.entries(GRIDS).map(choice), h("span.muted", {}, [grid.help, ...data.remarks].join(" "))),
        h("table", {}, h("thead", {}, head), h("tbody", {}, shown.map((who) => personRow(who, data, grid)))),
        more,
        h("p.muted", {}, explanation(data)),
      ),
    ]);
  }
  return here.follow(parentElement, draw);
}

function explanation({ circles, fewestMeetings }) {
  const needs = `${counted(fewestMeetings, "meeting")} with much the same people`;
  if (!circles) return `Share is their average over the meetings in which they spoke. There is too little to go on for talkativity, which takes ${needs}.`;
  return (
    "Share is their average over the meetings in which they spoke. Talkativity allows for the company: 2 is twice as talkative as the middle one of the regulars. " +
    `It takes ${needs}, and a dash means that there is too little to go on.` +
    (circles > 1 ? " It compares people only within the series named beside it." : "")
  );
}

function personRow(who, { meetings, circles }, grid) {
  const cell = ([column, share, expected]) => {
    const [colour, text] = grid.cell(share, expected);
    const { title, date, href } = meetings[column];
    const label = `${title}, ${date}: ${shareText(share, expected)}`;
    const anchor = link("", href, meetings.length <= ROOM_FOR_FIGURES && h("span", {}, text));
    Object.assign(anchor.style, { gridColumn: column + 1, background: colour });
    // The keyboard reaches the same meetings on the person's page, in fewer stops.
    return Object.assign(anchor, { title: label, ariaLabel: label, tabIndex: -1 });
  };
  const talkativity = who.circle
    ? [who.talkativity.toFixed(1), circles > 1 && h("bdi.muted", { title: who.circle }, ` ${who.circle}`)]
    : h("span.muted", { title: "Too little to go on" }, "–");
  return h(
    "tr", {},
    h("th", { scope: "row" }, personLink(...who.badge)),
    h("td", {}, String(who.meetings)), h("td", {}, lengthText(who.seconds)), h("td", {}, percentText(who.share)), h("td.talkativity", {}, talkativity),
    h("td.cells", {}, inColumns(meetings, who.cells.map(cell))),
  );
}

const inColumns = (meetings, content) =>
  h(meetings.length > 60 ? ".columns.dense" : ".columns", { style: { gridTemplateColumns: `repeat(${meetings.length}, minmax(0, 130px))` } }, content);

// Titles are shown where the columns are wide enough.
function dates(meetings) {
  const every = Math.ceil(meetings.length / MOST_DATES);
  const label = ({ day, title }, column) =>
    column % every === 0 && column + every / 2 <= meetings.length &&
    h("span", { title, style: { gridColumn: `${column + 1} / ${Math.min(column + every, meetings.length) + 1}` } }, axisDate(day, meetings[0].day, meetings.at(-1).day));
  const title = ({ title }) => h("span.title", { title }, h("bdi", {}, title));
  return [meetings.length <= ROOM_FOR_FIGURES && inColumns(meetings, meetings.map(title)), inColumns(meetings, meetings.map(label))];
}

function mostVocal(answers) {
  const answer = ({ title, date, href, shares }) =>
    h("li", {}, link(".out", href, h("b", {}, title)), h("span.muted", {}, ` ${date} · `), shares.map(([name, ...own]) => `${name} ${shareText(...own)}`).join(", "));
  return h(
    "section.card", {}, h("h2", {}, "Where they were most vocal"),
    answers.length ? h("ol", {}, answers.map(answer)) : h("p", {}, "They were never in one of these meetings together."),
  );
}
