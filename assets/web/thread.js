// A topic's or a query's timeline: its lane, and a row for each meeting, oldest first.
import { tick } from "./basket.js";
import { counted, dateOf, h, lengthText, link, mount, people, personLink, speakerCalled } from "./dom.js";
import { dateAxis, lane, longestOf } from "./lane.js";
import { moment } from "./moments.js";

const MOST_ACTIONS_UNFOLDED = 2;

export default function thread({ parentElement, data }) {
  const isQuery = !data.isTopic;
  const pickOf = (id) => ({ meeting: id, about: data.about });
  const akin = data.akin.length > 0 && h("p.akin", {}, "Topics of that name:", data.akin.map(([name, id]) => link(".out", `/topics?topic=${id}`, h("bdi", {}, name))));
  const heading = h(
    "header", {},
    link(".out", "/topics", "‹ All topics"),
    h("h1", { dir: "auto" }, isQuery ? `“${data.name}”` : data.name, data.isHidden && h("span.badge", {}, "Hidden")),
  );
  const meetings = counted(data.meetings.length, "meeting");
  const extent = data.isSaid ? `${isQuery ? "About " : ""}${lengthText(data.seconds)} in ${meetings}` : `Not those very words, but the best hits, in ${meetings}`;
  if (!data.meetings.length) return mount(parentElement, h(".thread", {}, heading, h("p.muted", { role: "status" }, "It comes up in none of these meetings."), akin));
  mount(parentElement, h(
    ".thread", {}, heading,
    h(
      ".facts", {},
      h("span", {}, extent),
      isQuery
        ? link(".out", `/?${new URLSearchParams({ q: data.about })}`, "Every hit")
        : link(".out", `/topics?${new URLSearchParams({ about: data.words })}`, "Passing mentions too"),
      tick(data.meetings.map(pickOf), "All in the briefing"),
    ),
    akin,
    h(".whole", {}, dateAxis(data.ticks), lane(data.marks, data.ticks, longestOf(data.marks))),
    h("ol.rows", {}, data.rows.map((one) => row(one, pickOf(one.meeting.id)))),
  ));
}

function row({ meeting, seconds, subjects, speakers, isDebated, quote, decisions, actions }, pick) {
  const moments = (items) => items.map((item) => moment(meeting, item));
  return h(
    "li.meeting", {},
    h(".day", {}, dateOf(meeting), h("span.muted", {}, lengthText(seconds))),
    h(`i.mark${isDebated ? ".debated" : ""}${decisions.length ? ".decided" : ""}`),
    h(
      ".told", {},
      h(
        ".top", {},
        h("h2", {}, link("", meeting.href, h("bdi", {}, meeting.title)), h("bdi.muted", {}, subjects.slice(0, 3).join(" · "))),
        isDebated && h("span.badge", {}, "Debated"),
        tick([pick]),
      ),
      h(".facts", {}, people(speakers.map((name) => speakerCalled(meeting.speakers, name)), 5, personLink)),
      moments([quote, ...decisions].filter(Boolean)),
      actions.length > MOST_ACTIONS_UNFOLDED ? h("details", {}, h("summary", {}, counted(actions.length, "action")), moments(actions)) : moments(actions),
    ),
  );
}
