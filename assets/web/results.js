// Search results: a card for each meeting, with its best hits and where in it the matches lie.
import { clock, dateOf, h, icon, lengthText, link, marked, mount, people, person } from "./dom.js";
import { startAhead } from "./playback.js";

const KINDS = { chat: "Chat", notes: "Notes", bookmark: "Bookmark", title: "Title" };

export default function results({ parentElement, data }) {
  const offers = data.offers.map(({ label, links }) =>
    h("span.offer", {}, h("span", {}, label), links.map(({ text, href }) => link(".chip", href, text))));
  mount(parentElement, [offers.length > 0 && h("p.offers", {}, offers), data.meetings.map(card)]);
}

function card(meeting) {
  const place = (time) => `${(100 * time) / meeting.duration}%`;
  const strip = h(
    ".strip", { title: "Where in the meeting the matches lie" },
    meeting.matches.map((time) => h("i", { style: { left: place(time) } })),
    meeting.hits.filter((hit) => hit.isTimed).map((hit) => h("i.best", { style: { left: place(hit.start) } })),
  );
  return h(
    "article.card", {},
    h(
      "header", {},
      h("h2", {}, link("", meeting.href, h("bdi", {}, meeting.title))),
      h(".facts", {}, dateOf(meeting), h("span", {}, lengthText(meeting.duration)), people(meeting.speakers, 5)),
    ),
    strip,
    meeting.hits.map((hit) => hitRow(meeting, hit)),
  );
}

function hitRow(meeting, hit) {
  const colours = new Map(meeting.speakers);
  const labels = [
    hit.chapter && h("span.muted", {}, hit.chapter),
    KINDS[hit.kind] && h("span.badge", {}, KINDS[hit.kind]),
    hit.isHot && h("span.badge.hot", {}, "Hot spot"),
    hit.byMeaning && h("span.badge", { title: "None of your words is said here, but it seems to be about the same thing" }, "Similar meaning"),
  ].filter(Boolean);
  const content = [
    h("span.when", {}, hit.isTimed && [(meeting.source || hit.elsewhere) && icon("play"), clock(hit.start)]),
    h(
      "span.body", {},
      h("span.snippet", {}, hit.lines.map(([speaker, text, marks]) => [speaker && person(speaker, colours.get(speaker)), h("bdi", {}, marked(text, marks)), " "])),
      labels.length > 0 && h("span.labels", {}, labels),
    ),
  ];
  const open = hit.elsewhere
    ? h("a.hit", { href: hit.elsewhere, target: "_blank", rel: "noopener noreferrer", title: "Opens the recording in a new tab" }, content)
    : link(".hit", hit.href, content, () => meeting.source && hit.isTimed && startAhead(meeting.source, hit.start));
  return h(".hit-row", {}, open, hit.similarHref && link(".similar", hit.similarHref, "More like this"));
}
