// The Briefing page: what has been ticked, as it will be written, and the buttons that write it.
import { basket } from "./basket.js";
import { counted, dateOf, h, iconButton, link, mount, post, save } from "./dom.js";
import { moment } from "./moments.js";

const FILES = { html: "Offline page", docx: "Word", md: "Markdown" };

export default function briefing({ parentElement }) {
  if (parentElement.querySelector(".meetscope")) return;
  const title = h("input", { "aria-label": "Title", autocomplete: "off", value: sessionStorage.getItem("meetscope-briefing-title") });
  title.addEventListener("input", () => sessionStorage.setItem("meetscope-briefing-title", title.value));
  const [status, content] = [h("p.muted", { role: "status" }), h("div")];
  const buttons = Object.entries(FILES).map(([format, label], index) =>
    h(index ? "button" : "button.primary", { onclick: () => writeBriefing(format, title.value.trim() || title.placeholder, status) }, label));
  const header = h("header", { hidden: true }, title, h("span.muted", {}, "Download as"), buttons);

  let [latest, takenOut] = [0, []];
  const change = (ticks, areIn) => {
    takenOut = areIn ? [] : ticks;
    basket.set(ticks, areIn);
  };
  const draw = async () => {
    const [ticks, turn] = [basket.picks(), ++latest];
    const view = await post("/briefings", { ticks }).then((response) => response.json(), (error) => ({ problem: error.message }));
    if (turn !== latest) return;
    header.hidden = !view.sections?.length;
    title.placeholder = view.title ?? "";
    const undo = h("p.remark", {}, `Took out ${counted(takenOut.length, "thing")}.`, plainButton("Undo", () => change(takenOut, true)));
    content.replaceChildren(...[takenOut.length > 0 && undo, ...(ticks.length ? ticked(view, ticks, (some) => change(some, false)) : nothingTicked())].filter(Boolean));
  };
  const page = h(".briefing", {}, header, status, content);
  mount(parentElement, page);
  basket.watch(page, () => page.isConnected && draw());
}

const plainButton = (label, onclick) => h("button.plain.untick", { onclick }, label);

function ticked({ problem, sections = [], gone = [] }, ticks, takeOut) {
  const untick = (label, some) => plainButton(label, () => takeOut(some));
  const startOf = (one) => one.items[0]?.start ?? 0;
  const pick = (meeting, { tick, remark, items }) =>
    h(
      ".pick", {},
      h("div", {}, remark && h("p.remark", { dir: "auto" }, remark), items.map((item) => moment(meeting, item))),
      iconButton("close", "Take this out of the briefing", () => takeOut([tick])),
    );
  const section = (meeting) =>
    h(
      "section.meeting", {},
      h("h2", {}, link("", meeting.href, h("bdi", {}, meeting.title)), h("span.muted", {}, dateOf(meeting))),
      meeting.picks.toSorted((a, b) => startOf(a) - startOf(b)).map((one) => pick(meeting, one)),
    );
  return [
    h("p.remark", {}, problem ?? `${counted(ticks.length - gone.length, "thing")} from ${counted(sections.length, "meeting")}.`, untick("Start afresh", ticks)),
    sections.some((meeting) => !meeting.source) && h("p.remark", {}, "A meeting that has no recording here is quoted without sound."),
    gone.length > 0 && h("p.remark", {}, `${gone.length} more that you ticked cannot be found in this archive.`, untick("Forget", gone)),
    ...sections.map(section),
  ];
}

const nothingTicked = () => [
  h("h1", {}, "Nothing in your briefing yet"),
  h(
    "p", {}, "Tick ", h("b", {}, "Briefing"), " on the rows of a ", link(".out", "/topics", "topic's timeline"), ", on ", link(".out", "/", "search hits"),
    ", on ", link(".out", "/actions", "decisions and actions"), " or on a meeting's bookmarks. You can then take them away as Markdown, Word, or one page that plays just those moments.",
  ),
];

async function writeBriefing(format, title, status) {
  status.textContent = "Making the file…";
  try {
    await save(await post("/briefings", { ticks: basket.picks(), format, title }), `${title}.${format}`);
    status.textContent = "";
  } catch (error) {
    status.textContent = error.message;
  }
}
