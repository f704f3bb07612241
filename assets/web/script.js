// The transcript's lines, with the chat between them. Blocks of lines are filled when needed or in
// spare time, and those out of sight are not laid out, which keeps an eight-hour meeting quick.
import { markedPart, Threads } from "./chat.js";
import { clock, h, lastAtOrBefore, marked, person } from "./dom.js";
import { linesWithin } from "./stretch.js";

const LINES_PER_BLOCK = 40;
const BLOCKS_AT_ONCE = 4;

export class Script {
  lines = [];
  #picked = new Set();

  constructor({ data, view, drafts, signal }) {
    Object.assign(this, { data, view, drafts });
    const { lines, chapters } = data;
    this.threads = new Threads(data, view);
    this.openers = new Map(chapters.length > 1 ? chapters.map((c) => [lastAtOrBefore(lines.start, c.start - 0.001) + 1, c]) : []);
    this.threadsAfter = new Map();
    for (const first of this.threads.firsts) {
      const line = this.#lineAt(data.chat[first].start);
      this.threadsAfter.set(line, [...(this.threadsAfter.get(line) ?? []), first]);
    }
    this.hasWords = lines.text.some((text) => text);
    this.blocks = Array.from({ length: this.hasWords ? Math.ceil(lines.text.length / LINES_PER_BLOCK) : 0 }, () => h(".block"));
    this.content = this.hasWords ? this.blocks : [h("p.muted.empty", {}, "This file tells who spoke when, but has no words."), this.#chat(this.threads.firsts)];
    view.watch("stretch", (stretch) => this.#pick(stretch), signal);
    this.#fillFrom(0, signal);

    let shown = view.found;
    view.addEventListener("found", () => {
      for (const index of Object.keys({ ...shown.lines, ...view.found.lines })) this.#write(index);
      for (const index of Object.keys({ ...shown.chat, ...view.found.chat })) this.threads.mark(index);
      shown = view.found;
    }, { signal });
  }

  line(index) {
    const block = Math.floor(index / LINES_PER_BLOCK);
    for (const step of [-1, 0, 1]) this.#fill(block + step);
    // A line can lie beyond its block's guessed height, and scrolling there would show the next block instead.
    this.blocks[block]?.classList.add("laid-out");
    return this.lines[index];
  }

  message(index) {
    this.line(Math.max(this.#lineAt(this.data.chat[this.data.chat[index].thread].start), 0));
    return this.threads.unfolded(index);
  }

  // The line that is said at this time or, where only chat is shown, the latest thread.
  at(time) {
    const { firsts, starts } = this.threads;
    if (this.view.chat === "only" && firsts.length) return this.message(firsts[Math.max(lastAtOrBefore(starts, time), 0)]);
    return this.line(Math.max(this.#lineAt(time), 0));
  }

  // The time of the first line or thread below this height on the screen.
  timeBelow(top) {
    const isBelow = (element) => element.getBoundingClientRect().bottom > top;
    const selector = this.view.chat === "only" ? ".thread > .message > .time" : ".line";
    for (const block of this.blocks.filter(isBelow)) {
      const first = [...block.querySelectorAll(selector)].find(isBelow);
      if (first) return Number(first.dataset.time ?? this.data.lines.start[first.dataset.line]);
    }
    return null;
  }

  // Only a line that is playing or pointed at gets an element for each word.
  words(index) {
    const line = this.lines[index];
    if (line.words) return line.words;
    let at = 0;
    line.words = this.data.lines.text[index].split(" ").map((word, place) => {
      const content = markedPart(word, at, this.view.found.lines[index] ?? []);
      at += [...word].length + 1;
      return h("span", { "data-word": place }, content);
    });
    line.replaceChildren(...line.words.flatMap((word) => [word, " "]));
    return line.words;
  }

  #lineAt(time) {
    return lastAtOrBefore(this.data.lines.start, time);
  }

  #fillFrom(first, signal) {
    const last = Math.min(first + BLOCKS_AT_ONCE, this.blocks.length);
    for (let block = first; block < last; block++) this.#fill(block);
    if (last < this.blocks.length && !signal.aborted) setTimeout(() => this.#fillFrom(last, signal), 30);
  }

  #fill(number) {
    const block = this.blocks[number];
    if (block?.firstChild !== null) return;
    const { lines, speakers, isApproximate } = this.data;
    const last = Math.min((number + 1) * LINES_PER_BLOCK, lines.text.length);
    if (number === 0) block.append(this.#chat(this.threadsAfter.get(-1)));
    for (let index = number * LINES_PER_BLOCK; index < last; index++) {
      const speaker = speakers[lines.speaker[index]];
      const chapter = this.openers.get(index);
      const isAfterPause = lines.start[index] - (lines.end[index - 1] ?? -Infinity) > 10;
      const isNewTurn = chapter || index % LINES_PER_BLOCK === 0 || isAfterPause || lines.speaker[index] !== lines.speaker[index - 1] || (!speaker && index % 4 === 0);
      if (chapter) block.append(h(".chapter", { dir: "auto" }, chapter.title));
      // After chat the reader is told again who is talking, and a name sticks only within its own block.
      if (isNewTurn || this.threadsAfter.has(index - 1)) {
        const time = `${isApproximate ? "≈ " : ""}${clock(lines.start[index])}`;
        block.append(h(isNewTurn ? ".turn" : ".turn.resumed", { "data-line": index }, speaker && person(...speaker), h("span.time", {}, time)));
      }
      this.lines[index] = h(this.#picked.has(index) ? "p.line.picked" : "p.line", { "data-line": index, dir: "auto" });
      this.#write(index);
      const forms = ["", "mark "].map((form) => this.drafts?.get(form + this.data.lineIds[index]) ?? "");
      block.append(this.lines[index], ...forms, this.#chat(this.threadsAfter.get(index)));
    }
  }

  #write(index) {
    if (!this.lines[index]) return;
    this.lines[index].words = null;
    this.lines[index].replaceChildren(...marked(this.data.lines.text[index], this.view.found.lines[index]));
  }

  #chat(firsts) {
    return firsts?.length ? h(".chat", { role: "group", "aria-label": "Chat" }, firsts.map((first) => this.threads.thread(first))) : "";
  }

  #pick(stretch) {
    const earlier = this.#picked;
    this.#picked = new Set(stretch ? linesWithin(this.data, stretch) : []);
    for (const index of [...earlier, ...this.#picked]) this.lines[index]?.classList.toggle("picked", this.#picked.has(index));
  }
}
