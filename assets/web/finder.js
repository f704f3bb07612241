// Searching within a meeting. The letters are found here, at once and offline; the server adds
// what search knows: inflections, numbers, misheard names, and words that are said near each other.
import { h, icon, iconButton, lastAtOrBefore, post } from "./dom.js";
import { NOTHING_FOUND } from "./view.js";

const PAUSE_IN_TYPING = 200;
const SHORTEST_BEGINNING = 3;
const NO_ANSWER = { stops: [], lines: {}, chat: {}, similar: [] };

export class Finder {
  #timer = 0;
  #pending = null;
  #at = null;

  constructor({ data, playback, view, signal }, startsAtAMatch) {
    Object.assign(this, { data, playback, view, signal });
    const oninput = () => {
      view.set("find", this.box.value.trim());
      view.set("similar", "");
      this.#pending = null;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#search(), PAUSE_IN_TYPING);
    };
    const onkeydown = ({ key, shiftKey, isComposing }) => {
      if (key === "Enter" && !isComposing) this.step(shiftKey ? -1 : 1);
      if (key === "Escape") this.box.blur();
    };
    this.box = h("input", { value: view.find, placeholder: "Search this meeting", "aria-label": "Search this meeting", autocomplete: "off", enterkeyhint: "search", dir: "auto", oninput, onkeydown });
    this.count = h("span.muted", { role: "status" });
    this.arrows = h("span.row", {}, iconButton("up", "Previous match (P)", () => this.step(-1)), iconButton("down", "Next match (N)", () => this.step(1)));
    this.offer = h("button.plain", { hidden: true });
    this.element = h(".finder", {}, icon("search"), this.box, h("span.row.matches", {}, this.count, this.offer, this.arrows));

    playback.addEventListener("seek", () => (this.#at = null), { signal });
    playback.addEventListener("time", () => this.#showCount(), { signal });
    this.#showCount();
    this.#search().then(() => startsAtAMatch && view.found.stops.length && this.#goTo(0, "seek"));
  }

  async step(direction) {
    // Some browsers start sound only within the click or the key, so wait only if there is no answer yet.
    if (this.view.found.text !== this.view.find) await this.#search();
    const { stops } = this.view.found;
    if (!stops.length) return;
    const from = this.#at ?? this.#reached() + (direction < 0 ? 1 : 0);
    this.#goTo((from + direction + stops.length) % stops.length, "playFrom");
  }

  #goTo(index, how) {
    const stop = this.view.found.stops[index];
    this.playback[how](stop.start);
    this.#at = index;
    this.view.set("shown", stop);
    this.#showCount();
  }

  #reached() {
    return lastAtOrBefore(this.view.found.stops.map(({ start }) => start), this.playback.time + 0.05);
  }

  #search() {
    const { data, view } = this;
    const text = view.find;
    const asked = async () => (text && data.isInApp ? (await post(`/matches/${data.id}`, { text })).json() : NO_ANSWER);
    // Its places are of no use if lines have come or gone since this page was drawn.
    const ifCurrent = (answer) => (answer.lineCount === data.lines.text.length && answer.chatCount === data.chat.length ? answer : NO_ANSWER);
    return (this.#pending ??= asked().then(ifCurrent, () => NO_ANSWER).then((answer) => {
      if (text !== view.find || this.signal.aborted) return;
      const found = text ? withLetters(data, text, answer) : NOTHING_FOUND;
      const similar = !found.stops.length && answer.similar.length > 0 && wholeLines(data, answer.similar);
      const show = () => {
        const isSimilar = Boolean(similar && view.similar);
        this.offer.hidden = !similar || isSimilar;
        this.#show({ ...(isSimilar ? similar : found), text, isSimilar });
      };
      show();
      this.offer.textContent = `${answer.similar.length} similar`;
      this.offer.onclick = () => {
        view.set("similar", "1");
        show();
        this.step(1);
      };
    }));
  }

  #show(found) {
    this.#at = null;
    this.view.set("found", found);
    this.#showCount();
  }

  #showCount() {
    const { stops, text, isSimilar } = this.view.found;
    const place = `${(this.#at ?? this.#reached()) + 1 || "–"} of ${stops.length}${isSimilar ? " similar" : ""}`;
    const count = !text ? "" : stops.length ? place : "No matches";
    if (this.count.textContent !== count) this.count.textContent = count;
    this.arrows.hidden = !stops.length;
  }
}

function wholeLines({ lines }, indices) {
  const marks = indices.map((line) => [line, [[0, lines.text[line].length]]]);
  return { stops: indices.map((line) => ({ start: lines.start[line], line })), lines: Object.fromEntries(marks), chat: {} };
}

// Words that begin with the letters count too. Letters inside a word count if nothing else does.
function withLetters(data, text, answer) {
  const letters = folded(text).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const isShort = text.length < SHORTEST_BEGINNING;
  const words = matched(data, answer, `(?<![\\p{L}\\p{N}])${letters}${isShort ? "(?![\\p{L}\\p{N}])" : ""}`);
  return words.stops.length ? words : matched(data, answer, letters);
}

function matched({ lines, chat, hasWordTimes }, answer, pattern) {
  const expression = new RegExp(pattern, "gu");
  const [inTalk, inChat] = [marksIn(lines.text, expression), marksIn(chat.map(({ text }) => text), expression)];
  const found = { lines: joinedMarks(answer.lines, inTalk), chat: joinedMarks(answer.chat, inChat) };
  const lineStop = (line) => {
    const before = [...lines.text[line]].slice(0, found.lines[line][0][0]).join("").split(" ").length - 1;
    // A few words early, so that the word itself is heard whole.
    const lag = hasWordTimes || before > 12 ? lines.wordStarts[line][Math.max(before - (hasWordTimes ? 2 : 8), 0)] : 0;
    return { start: lines.start[line] + lag / 100, line };
  };
  const stops = [
    ...[...new Set([...answer.stops, ...Object.keys(inTalk).map(Number)])].map(lineStop),
    ...Object.keys(found.chat).map((message) => ({ start: chat[message].start, message: Number(message) })),
  ];
  return { ...found, stops: stops.sort((a, b) => a.start - b.start) };
}

// Without case or accents, and as long as it was, so that places in it are places in the text.
const folded = (text) =>
  text.replaceAll("’", "'").replace(/[A-Z\u00c0-\u052f\u1e00-\u1fff]/g, (letter) => letter.toLowerCase().normalize("NFD")[0]);

function marksIn(texts, expression) {
  const marks = {};
  texts.forEach((text, index) => {
    const points = (units) => [...text.slice(0, units)].length;
    for (const { index: at, 0: hit } of folded(text).matchAll(expression)) (marks[index] ??= []).push([points(at), points(at + hit.length)]);
  });
  return marks;
}

function joinedMarks(one, other) {
  const indices = Object.keys({ ...one, ...other });
  return Object.fromEntries(indices.map((n) => [n, [...(one[n] ?? []), ...(other[n] ?? [])].sort((a, b) => a[0] - b[0] || b[1] - a[1])]));
}
