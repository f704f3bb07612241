// An exported briefing. A click plays one moment, and the button plays them all in turn.
import { h, icon, lengthText, mount } from "./dom.js";
import { carried, sounds } from "./offline.js";
import { quoted } from "./quoted.js";

const voice = h("audio");
const moments = [];
const playAll = h("button.primary", { onclick: () => (playing ? play(null) : play(moments[0], true)) });
let [playing, goesOn] = [null, false];

function play(moment, thenTheRest = false) {
  playing?.element.setAttribute("aria-pressed", false);
  [playing, goesOn] = [moment, thenTheRest];
  const seconds = moments.reduce((sum, { from, to }) => sum + to - from, 0);
  playAll.replaceChildren(icon(moment ? "pause" : "play"), moment ? "Stop" : `Play all, ${lengthText(seconds)}`);
  if (!moment) return voice.pause();
  moment.element.setAttribute("aria-pressed", true);
  moment.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
  if (voice.src !== moment.source) voice.src = moment.source;
  voice.currentTime = moment.from;
  voice.play().catch(() => {});
}

// A timer, since the element's own events are a quarter of a second apart.
setInterval(() => {
  if (playing && (voice.ended || voice.currentTime >= playing.to - 0.03)) play(goesOn ? moments[moments.indexOf(playing) + 1] : null, goesOn);
}, 30);

function item(section, source, one) {
  const [from, to] = one.sound;
  const isHere = Boolean(source) && to > from;
  const content = quoted(section.speakers, one, isHere || one.address);
  if (!isHere) return h(one.address ? "a.moment" : ".moment", { href: one.address, target: one.address && "_blank", rel: one.address && "noopener noreferrer" }, content);
  const moment = { source, from, to };
  moment.element = h("button.moment", { "aria-pressed": "false", onclick: () => play(playing === moment ? null : moment) }, content);
  moments.push(moment);
  return moment.element;
}

const sections = carried.sections.map((section, index) =>
  h(
    "section.meeting", {},
    h("h2", {}, h("bdi", {}, section.title), h("span.muted", {}, section.date)),
    section.remarks.map((remark) => h("p.remark", { dir: "auto" }, remark)),
    section.items.map((one) => item(section, sounds[index], one)),
  ));
play(null);
mount(document.querySelector("main"), h(
  ".briefing.exported", {},
  h("header", {}, h("h1", { dir: "auto" }, carried.title), moments.length > 0 && playAll),
  h("p.muted", {}, carried.extent), sections, voice,
));
