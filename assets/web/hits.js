// A place in a meeting, as hits and quotations show it: a click plays it, and it opens to its minute.
import { here } from "./address.js";
import { tick } from "./basket.js";
import { clock, h, icon, link, marked, person, post, speakerCalled } from "./dom.js";
import { startAhead } from "./playback.js";

export const KINDS = { chat: "Chat", notes: "Notes", bookmark: "Bookmark", title: "Title" };

export function spoken(meeting, lines) {
  return lines.map(([speaker, text, marks]) =>
    h("span.line", {}, speaker && person(...speakerCalled(meeting.speakers, speaker)), h("bdi", {}, marked(text, marks)), " "));
}

// On the clock of the meeting's edits, so that a tick still means the same words after the transcript is moved.
function pickOf({ id, offset }, { isTimed, kind, start, sentences }) {
  const unmoved = (time) => Math.round(1000 * (time - offset)) / 1000;
  return isTimed && { meeting: id, kind, start: unmoved(start), sentences: sentences?.map(unmoved) };
}

export function placeRow(meeting, place, { snippet, labels, query, pick = pickOf(meeting, place) }) {
  const playsElsewhere = !meeting.source && place.elsewhere;
  const shown = h("span.snippet", {}, snippet);
  const content = [
    h("span.when", {}, place.isTimed && [(meeting.source || place.elsewhere) && icon("play"), clock(place.start)]),
    h("span.body", {}, shown),
  ];
  const open = playsElsewhere
    ? h("a.hit", { href: place.elsewhere, target: "_blank", rel: "noopener noreferrer", title: "Opens the recording in a new tab" }, content)
    : link(".hit", place.href, content, () => meeting.source && place.isTimed && startAhead(meeting.source, place.start));
  const actions = [
    playsElsewhere && link(".transcript", place.href, "Transcript"),
    place.isTimed && contextButton(meeting, place, shown, query),
    place.hasSimilar && link(".similar", similarHref(meeting, place), "More like this"),
    pick && tick([pick]),
  ];
  return h(".hit-row", {}, open, h(".labels", {}, labels, h("span.actions", {}, actions)));
}

function similarHref({ id }, { start }) {
  const ofTheQuery = { q: null, exact: null, shown: null };
  return `/${here.with({ ...ofTheQuery, like: id, at: Number(start.toFixed(3)) }).search}`;
}

// The text of a failure takes the place of what was asked for.
export const fetched = (address, body, draw) =>
  post(address, body).then((response) => response.json()).then(draw, (error) => [h("span.muted", { role: "alert" }, error.message)]);

function contextButton(meeting, place, shown, query) {
  const brief = [...shown.childNodes];
  const button = h("button.plain", { type: "button", "aria-expanded": "false" }, "Context");
  const name = `context of ${meeting.id} ${place.start}`;
  const unfold = async (opens) => {
    const request = { time: place.start, query };
    const lines = opens ? await fetched(`/context/${meeting.id}`, request, (found) => spoken(meeting, found)) : brief;
    shown.replaceChildren(...(lines.length > 0 ? lines : brief));
    shown.classList.toggle("wide", opens);
    button.setAttribute("aria-expanded", opens);
    button.textContent = opens ? "Less" : "Context";
  };
  button.addEventListener("click", () => {
    here.remember(name, button.getAttribute("aria-expanded") === "false");
    unfold(here.recall(name));
  });
  if (here.recall(name)) unfold(true);
  return button;
}
