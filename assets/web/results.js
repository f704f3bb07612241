// Search results: what is offered for the query, and a card for each meeting with its hits.
import { here } from "./address.js";
import { counted, dateOf, h, lengthText, link, mount, people, personLink } from "./dom.js";
import { fetched, KINDS, placeRow, spoken } from "./hits.js";

const times = (count) => (count === 1 ? "once" : counted(count, "time"));

const CHIPS_AT_FIRST = 5;

export default function results({ parentElement, data, setTriggerValue }) {
  const judge = data.canEdit && ((pair, isSo) => setTriggerValue("verdict", [...pair, isSo]));
  const offers = data.offers.map((one) => offer(one, judge));
  mount(parentElement, [offers.length > 0 && h("p.offers", {}, offers), data.meetings.map((one) => card(one, data.search))]);
}

function offer({ label, links }, judge) {
  const chips = links.map((one) => chip(one, judge));
  const rest = chips.slice(CHIPS_AT_FIRST);
  const more = h("button.plain", { type: "button", onclick: () => more.replaceWith(...rest) }, `${rest.length} more`);
  return h("span.offer", {}, h("span", {}, label), chips.slice(0, CHIPS_AT_FIRST), rest.length > 0 && more);
}

function chip({ text, href, pair }, judge) {
  if (!pair || !judge) return link(".chip", href, text);
  const verdict = (sign, label, isSo) =>
    h("button.plain", { type: "button", title: label, "aria-label": label, onclick: () => judge(pair, isSo) }, sign);
  return h(
    "span.chip.pair", {},
    link("", href, text),
    verdict("✓", `Yes, “${text}” is always “${pair[0]}”`, true),
    verdict("✕", `No, “${text}” is never “${pair[0]}”`, false),
  );
}

function card(meeting, search) {
  const place = (time) => `${(100 * time) / meeting.duration}%`;
  const strip = h(
    ".strip", { title: "Where in the meeting the matches lie" },
    meeting.matches.map((time) => h("i", { style: { left: place(time) } })),
    meeting.hits.filter((hit) => hit.isTimed).map((hit) => h("i.best", { style: { left: place(hit.start) } })),
  );
  const rows = (hits) => hits.map((hit) => hitRow(meeting, hit, search));
  const shown = h(".hits", {}, rows(meeting.hits));
  const showAll = async () => {
    shown.replaceChildren(...(await fetched(`/hits/${meeting.id}`, search, rows)));
    all.remove();
    here.remember(`all of ${meeting.id}`, true);
  };
  const all = h("button.plain", { type: "button", onclick: showAll }, "Show all");
  if (here.recall(`all of ${meeting.id}`)) showAll();
  const counts = [
    meeting.said > 0 && `Said ${times(meeting.said)}`,
    meeting.misheard > 0 && `Heard as something else ${times(meeting.misheard)}`,
    meeting.messages > 0 && `In ${counted(meeting.messages, "chat message")}`,
  ].filter(Boolean);
  return h(
    "article.card", {},
    h(
      "header", {},
      h("h2", {}, link("", meeting.href, h("bdi", {}, meeting.title))),
      h(".facts", {}, dateOf(meeting), h("span", {}, lengthText(meeting.duration)), people(meeting.speakers, 5, personLink)),
    ),
    strip,
    shown,
    (counts.length > 0 || meeting.hasMore) && h("p.total", {}, h("span", {}, counts.join(" · ")), meeting.hasMore && all),
  );
}

function hitRow(meeting, hit, search) {
  const labels = [
    hit.chapter && h("span.muted", {}, hit.chapter),
    KINDS[hit.kind] && h("span.badge", {}, KINDS[hit.kind]),
    hit.isHot && h("span.badge.hot", {}, "Hot spot"),
    hit.heardAs && h("span.badge", { title: "Your word is not in the transcript here, but this seems to stand for it" }, `Heard as “${hit.heardAs}”`),
    hit.byMeaning && h("span.badge", { title: "None of your words is said here, but it seems to be about the same thing" }, "Similar meaning"),
  ];
  return placeRow(meeting, hit, { snippet: spoken(meeting, hit.lines), labels, query: search?.query ?? "" });
}
