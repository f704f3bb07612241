// The two self-similarity matrices, each a tab: how to read it, and how readily turn boundaries are drawn.
import { clock, counted, h, people, person } from "./dom.js";
import { grid } from "./grid.js";
import { boundariesAt, penaltyAt } from "./view.js";

export function matrixTabs(page) {
  const { topics, turns, isStretch } = page.data;
  const tab = (name, matrix, parts) => {
    if (!matrix.why) return { name, content: figure(page, name, matrix, parts) };
    // That a stretch is too short for one needs no saying.
    return !isStretch && { name, content: h("p.muted.empty", {}, matrix.why) };
  };
  return {
    topics: tab("Topics over time", topics, {
      explain: sharedWords, list: subjects, framesReturns: page.data.chapters.some(({ returnsTo }) => returnsTo !== null),
      about: "Each square compares two minutes by their words.",
      onDiagonal: "one subject", offDiagonal: "they came back to this",
      method: "tf.idf self-similarity, after Renals and Ellis 2003",
    }),
    turns: tab("Turns over time", turns, {
      explain: whoTalked, list: phases,
      about: "Each square compares two minutes by who talks, and after whom.",
      onDiagonal: "the same people kept the floor", offDiagonal: "they had it again",
      method: "Symmetric KL divergence of speaker transitions, after Renals and Ellis 2003",
    }),
  };
}

function figure(page, name, matrix, { explain, list, framesReturns, about, onDiagonal, offDiagonal, method }) {
  const { data, view, signal } = page;
  const shades = [h("span"), h("span")];
  const onPaint = (isDark) => shades.forEach((shade) => (shade.textContent = isDark ? "bright" : "dark"));
  const listed = h(".listed");
  view.watch("sensitivity", () => listed.replaceChildren(...list(page)), signal);
  return h(
    "figure.matrix", {},
    grid(page, name, matrix, { explain, framesReturns, onPaint }),
    h(
      "figcaption", {},
      h("p", { title: method }, about),
      h("p", {}, h("b", {}, "A ", shades[0], " block on the diagonal:"), ` ${onDiagonal}.`),
      h("p", {}, h("b", {}, "A ", shades[1], " block off the diagonal:"), ` ${offDiagonal}.`),
      h(
        "p.key", {}, h("span", {}, "unlike", h("i.ramp"), "alike"),
        data.chapters.length > 1 && h("span", {}, h("i.frame"), "chapter"), framesReturns && h("span", {}, h("i.frame.dashed"), "return"),
        hasSilence(matrix) && h("span", {}, "blank: nothing is said"),
      ),
      !data.turns.why && sensitivity(page), listed,
    ),
  );
}

// A minute that is silent is not even like itself.
function hasSilence({ cells }) {
  const bytes = atob(cells);
  const size = Math.sqrt(bytes.length);
  return Array.from({ length: size }, (_, minute) => bytes[minute * (size + 1)]).includes("\0");
}

function sensitivity({ data, view, signal }) {
  const slider = h("input", { type: "range", min: 1, max: data.penalties.length, "aria-label": "Sensitivity", oninput: () => view.set("sensitivity", slider.value) });
  const [count, penalty] = [h("b"), h("span")];
  view.watch("sensitivity", (level) => {
    slider.value = data.penalties.indexOf(penaltyAt(data.penalties, level)) + 1;
    count.textContent = `${counted(boundariesAt(data, level).length, "change")} in turn-taking`;
    penalty.textContent = `BIC, λ = ${penaltyAt(data.penalties, level)}`;
    slider.setAttribute("aria-valuetext", count.textContent);
  }, signal);
  return h(".sensitivity", {}, h("p.key", {}, h("span", {}, h("i.boundary"), count)), slider, h("p.ends", {}, h("span", {}, "fewer"), penalty, h("span", {}, "more")));
}

const listedRow = (playback, start, ...content) =>
  h("button.item", { onclick: () => playback.playFrom(start) }, h("span.time", {}, clock(start)), h("span.body", {}, content));

function subjects({ data: { chapters }, playback }) {
  return chapters.map(({ start, title, returnsTo }) =>
    listedRow(playback, start, h("bdi", {}, title), returnsTo !== null && h("span.muted", {}, ` · back to ${clock(chapters[returnsTo].start)}`)));
}

// Who had the floor between one boundary and the next.
function phases({ data, playback, view }) {
  const edges = [data.lines.start[0], ...boundariesAt(data, view.sensitivity), data.duration];
  return edges.slice(0, -1).map((from, n) => {
    const seconds = data.speakers.map(() => 0);
    for (const [start, end, who] of data.talk) if (who >= 0) seconds[who] += Math.max(Math.min(end, edges[n + 1]) - Math.max(start, from), 0);
    const talkers = [...seconds.keys()].filter((who) => seconds[who] > 1).sort((a, b) => seconds[b] - seconds[a]);
    // The names are all that the row has to click on, so here they do not lead to people's pages.
    const names = people(talkers.map((who) => data.speakers[who]), 2, (name, colour) => person(name, colour));
    return listedRow(playback, from, names);
  });
}

function sharedWords({ topics }, one, other) {
  const theirs = new Map(topics.minutes[other]);
  const shared = topics.minutes[one]
    .filter(([term]) => theirs.has(term))
    .sort(([a, aWeight], [b, bWeight]) => bWeight * theirs.get(b) - aWeight * theirs.get(a));
  const words = shared.slice(0, 6).map(([term]) => topics.words[term]).join(", ");
  return [words ? `${one === other ? "Main" : "Shared"} words: ${words}` : "No telling words in common"];
}

function whoTalked({ turns, speakers }, one, other) {
  const talkers = (minute) => turns.minutes[minute].map(([who, share]) => `${speakers[who][0]} ${share}%`).join(", ");
  return [...new Set([one, other])].map((minute) => `${clock(minute * 60)} · ${talkers(minute)}`);
}
