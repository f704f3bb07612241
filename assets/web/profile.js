// The head of a person's page: their totals, how they compare, and their share of each meeting by its date.
import { colourOf, counted, h, lengthText, link, mount } from "./dom.js";
import { axisDate, DAY_MS, percentText, shareText } from "./shares.js";

const MOST_TICKS = 6;

export default function profile({ parentElement, data }) {
  const colour = colourOf(data.badge[1]);
  mount(parentElement, h(
    "header.heading.profile", {},
    h("h1", {}, h("i.dot", { style: { background: colour } }), h("bdi", {}, data.name)),
    h(
      ".facts", {},
      h("span", {}, `Spoke in ${counted(data.meetings, "meeting")}`),
      h("span", {}, data.first === data.last ? data.first : `${data.first} to ${data.last}`),
      h("span", {}, `${lengthText(data.seconds)} of talk`),
      h("span", {}, `${percentText(data.share)} of a meeting${data.meetings > 1 ? " on average" : ""}`),
      link(".out", `/?${new URLSearchParams({ speaker: data.name })}`, "Search what they said"),
      link(".out", `/actions?${new URLSearchParams({ owner: data.name })}`, "All their actions"),
    ),
    data.circles.length
      ? data.circles.map(standing)
      : h("p.muted", {}, `There is too little to compare them with others: that takes ${data.fewestMeetings} meetings with much the same people.`),
    data.meetings > 1 && shareChart(data.turnouts, colour),
  ));
}

const standing = ({ name, talkativity, meetings, regulars, rank }) =>
  h("p", {}, "Talkativity ", h("b", {}, talkativity.toFixed(1)), " in ", h("bdi", {}, name),
    h("span.muted", {}, `, where 1 is typical. That is number ${rank} of ${regulars} regulars, from ${meetings} meetings.`));

function shareChart(turnouts, colour) {
  const [first, last] = [turnouts[0], turnouts.at(-1)].map(({ day }) => Date.parse(day));
  const top = Math.ceil(10 * Math.max(...turnouts.flatMap(({ share, expected }) => [share, expected]), 0.01)) / 10;
  const across = (time) => `${last > first ? (100 * (time - first)) / (last - first) : 50}%`;
  const up = (share) => `${(100 * share) / top}%`;
  const ofOneDay = Map.groupBy(turnouts, ({ day }) => day);
  const bar = (turnout) => {
    const { title, date, day, href, share, expected } = turnout;
    const label = `${title}, ${date}: ${shareText(share, expected)}`;
    const anchor = link(".bar", href, [
      h("i", { style: { height: up(share), background: colour } }),
      expected !== null && h("i.expected", { style: { bottom: up(expected) } }),
    ]);
    Object.assign(anchor.style, { left: across(Date.parse(day)), translate: `${100 * ofOneDay.get(day).indexOf(turnout) - 50}%` });
    // The table below has the same links.
    return Object.assign(anchor, { title: label, ariaLabel: label, tabIndex: -1 });
  };
  const days = Math.round((last - first) / DAY_MS);
  const count = Math.min(days + 1, MOST_TICKS);
  const ticks = Array.from({ length: count }, (_, n) => first + Math.round((n * days) / Math.max(count - 1, 1)) * DAY_MS);
  const hasExpected = turnouts.some(({ expected }) => expected !== null);
  const plot = h(
    ".plot", {},
    [0, top / 2, top].map((share) => h(".level", { style: { bottom: up(share) } }, h("span", {}, `${Math.round(100 * share)}%`))),
    ticks.map((time) => h("span.date", { style: { left: across(time) } }, axisDate(time, first, last))),
    turnouts.map(bar),
  );
  const times = [...ofOneDay.keys()].map(Date.parse);
  const closest = Math.min(...times.slice(1).map((time, n) => time - times[n]), DAY_MS * 7);
  plot.style.setProperty("--bar", `clamp(3px, ${(90 * closest) / (last - first || 1)}%, 18px)`);
  return h("figure", {}, h("figcaption", {}, h("h2", {}, "Share of the talk"), hasExpected && h("span.muted", {}, "A dash marks what is expected of them in that company.")), plot);
}
