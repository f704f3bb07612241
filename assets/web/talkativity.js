// People against meetings: each one's share of the talk, and that share against what is usual for them.
import { colourOf, h, link, mount, person } from "./dom.js";

export default function talkativity({ parentElement, data }) {
  const percent = (share) => `${share < 1 ? share : Math.round(share)}%`;
  const explain = (who, column) => `${who.name} ${percent(who.actual[column])} (expected ${percent(who.predicted[column])})`;
  const ratio = (who, column) => Math.max(who.actual[column], 0.1) / Math.max(who.predicted[column], 0.1);
  const isRoomy = data.meetings.length <= 26;
  const most = Math.max(...data.people.map((who) => who.talkativity));

  const grid = (title, help, firstColumn, cellOf) => {
    const cell = (who, meeting, column) => {
      if (who.actual[column] === null) return h("td");
      const [colour, text] = cellOf(who, column);
      const label = `${meeting.title}, ${meeting.date}: ${explain(who, column)}`;
      const anchor = link("", meeting.href, isRoomy && text);
      Object.assign(anchor, { title: label, ariaLabel: label });
      anchor.style.background = colour;
      return h("td", {}, anchor);
    };
    const every = Math.ceil(data.meetings.length / 40);
    const headings = data.meetings.map((meeting, column) =>
      h("th", { title: `${meeting.title}, ${meeting.date}`, "aria-label": meeting.title }, column % every === 0 && h("span", {}, meeting.title)));
    const rows = data.people.map((who) =>
      h("tr", {}, h("th", {}, person(who.name, who.colour)), h("td.index", {}, firstColumn[1](who)), data.meetings.map((meeting, column) => cell(who, meeting, column))));
    return h(
      "section.grid", {}, h("h2", {}, title), h("p.muted", {}, help),
      h(
        data.meetings.length > 8 ? "table.upright" : "table", { style: { maxWidth: `${290 + 150 * data.meetings.length}px` } },
        h("thead", {}, h("tr", {}, h("th.name", {}, "Person"), h("th.index", {}, firstColumn[0]), headings)), h("tbody", {}, rows),
      ),
    );
  };
  const bar = (who) => [h("i", { style: { width: `${(56 * who.talkativity) / most}px`, background: colourOf(who.colour) } }), who.talkativity.toFixed(1)];
  const answer = (column) => {
    const { title, date, href } = data.meetings[column];
    const details = data.people.slice(0, data.asked).map((who) => explain(who, column));
    return h("li", {}, link(".out", href, h("b", {}, title)), h("span.muted", {}, ` ${date} · `), details.join(", "));
  };

  mount(parentElement, [
    data.asked > 0 && h(
      "section.card", {}, h("h2", {}, "Where they were most vocal"),
      data.answers.length ? h("ol", {}, data.answers.map(answer)) : h("p", {}, "They were never in one of these meetings together."),
    ),
    grid(
      "Share of the talk",
      ["Blank means absent. Talkativity is how much someone talks once the company is allowed for; 1 is average.", ...data.remarks].join(" "),
      ["Talkativity", bar],
      (who, column) => [`rgb(99 102 241 / ${12 + Math.min(who.actual[column], 45) * 1.25}%)`, percent(who.actual[column])],
    ),
    grid(
      "More or less vocal than usual",
      "Their share against what their talkativity predicts in that company. Orange is more, blue is less.",
      ["Meetings", (who) => String(who.actual.filter((share) => share !== null).length)],
      (who, column) => {
        const doublings = Math.log2(ratio(who, column));
        return [`rgb(${doublings > 0 ? "230 130 0" : "40 140 220"} / ${10 + Math.min(Math.abs(doublings), 1.5) * 42}%)`, `${ratio(who, column).toFixed(1)}×`];
      },
    ),
  ]);
}
