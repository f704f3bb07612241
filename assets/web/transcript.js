// The transcript, which follows the playhead word by word until the reader scrolls away.
import { clock, h, iconButton, lastAtOrBefore, marked, person } from "./dom.js";
import { kindChoice } from "./minutes.js";

const LINES_PER_BLOCK = 40;
const BLOCKS_AT_ONCE = 4;

export class Transcript {
  constructor(data, playback, drafts, signal, earlier) {
    Object.assign(this, { data, playback, drafts, current: -1, isFollowing: true });
    this.lines = [];
    this.resume = h("button.resume", { hidden: true, onclick: () => this.#follow(true) }, "Back to the playhead");
    this.blocks = this.#emptyBlocks();
    const content = this.blocks.length ? this.blocks : h("p.muted.empty", {}, "This file tells who spoke when, but has no words.");
    this.scroller = h(".scroller", { tabindex: 0, role: "region", "aria-label": "Transcript" }, content);
    this.#fillFrom(0, signal);
    this.element = h(".transcript", {}, this.scroller, this.resume, h("datalist", { id: "speakers" }, data.speakers.map(([name]) => h("option", { value: name }))));
    this.tools = drafts && h(
      "span.tools", {},
      iconButton("check", "Mark as a decision or an action", () => this.#mark(this.hovered)),
      iconButton("pencil", "Correct this line", () => this.edit(this.hovered)),
    );

    const stopFollowing = () => this.#follow(false);
    this.scroller.addEventListener("wheel", stopFollowing, { passive: true });
    this.scroller.addEventListener("touchmove", stopFollowing, { passive: true });
    this.scroller.addEventListener("pointerdown", ({ target }) => target === this.scroller && stopFollowing());
    this.scroller.addEventListener("pointerover", ({ target }) => this.#hover(target));
    this.scroller.addEventListener("click", ({ target }) => this.#click(target));
    playback.addEventListener("time", () => this.#update(), { signal });
    playback.addEventListener("seek", () => this.#follow(true), { signal });
    // Where the reader was before a redraw is not where the playhead is, if they were correcting.
    const place = earlier?.isFollowing === false && earlier.#place();
    const index = place ? data.lineIds?.indexOf(place.id) ?? -1 : -1;
    for (const step of index < 0 ? [] : [-1, 0, 1, 2]) this.#fill(Math.floor(index / LINES_PER_BLOCK) + step);
    this.isFollowing = index < 0;
    requestAnimationFrame(() => (index < 0 ? this.#follow(true) : this.#returnTo(index, place.offset)));
  }

  edit(index = this.current) {
    if (!this.drafts || index < 0) return;
    const { lines, lineIds, speakers } = this.data;
    const seen = { id: lineIds[index], speaker: speakers[lines.speaker[index]]?.[0] ?? null, start: lines.start[index], end: lines.end[index], text: lines.text[index] };
    const text = h("textarea", { rows: 3, "aria-label": "What was said", dir: "auto" }, seen.text);
    const speaker = h("input", { value: seen.speaker ?? "", list: "speakers", "aria-label": "Who said it", placeholder: "Who said it" });
    const edit = () => ({ action: "correct", seen, text: text.value, speaker: speaker.value });
    this.lines[index].after(this.drafts.open(seen.id, [text, speaker], edit));
    this.#follow(false);
  }

  #mark(index) {
    const line = this.data.lineIds[index];
    const kind = kindChoice("action");
    this.lines[index].after(this.drafts.open(`mark ${line}`, ["Mark this line as", kind], () => ({ action: "mark outcome", line, kind: kind.value })));
    this.#follow(false);
  }

  // Blocks are filled when needed or in spare time, and those out of sight are not laid out,
  // which keeps an eight-hour meeting quick.
  #emptyBlocks() {
    const { lines, chapters } = this.data;
    this.openers = new Map(chapters.length > 1 ? chapters.map((c) => [lastAtOrBefore(lines.start, c.start - 0.001) + 1, c]) : []);
    const count = lines.text.some((text) => text) ? Math.ceil(lines.text.length / LINES_PER_BLOCK) : 0;
    return Array.from({ length: count }, () => h(".block"));
  }

  #fillFrom(first, signal) {
    const last = Math.min(first + BLOCKS_AT_ONCE, this.blocks.length);
    for (let block = first; block < last; block++) this.#fill(block);
    if (last < this.blocks.length && !signal.aborted) setTimeout(() => this.#fillFrom(last, signal), 30);
  }

  #fill(block) {
    if (this.blocks[block]?.firstChild !== null) return;
    const { lines, speakers, isApproximate } = this.data;
    const last = Math.min((block + 1) * LINES_PER_BLOCK, lines.text.length);
    for (let index = block * LINES_PER_BLOCK; index < last; index++) {
      const speaker = speakers[lines.speaker[index]];
      const chapter = this.openers.get(index);
      const isAfterPause = lines.start[index] - (lines.end[index - 1] ?? -Infinity) > 10;
      if (chapter) this.blocks[block].append(h(".chapter", {}, chapter.title));
      if (chapter || isAfterPause || lines.speaker[index] !== lines.speaker[index - 1] || (!speaker && index % 4 === 0)) {
        const time = `${isApproximate ? "≈ " : ""}${clock(lines.start[index])}`;
        this.blocks[block].append(h(".turn", { "data-line": index }, speaker && person(...speaker), h("span.time", {}, time)));
      }
      this.lines[index] = h("p.line", { "data-line": index, dir: "auto" }, marked(lines.text[index], this.data.marks[index]));
      this.blocks[block].append(this.lines[index], ...["", "mark "].map((form) => this.drafts?.get(form + this.data.lineIds[index]) ?? ""));
    }
  }

  // Only a line that is playing or pointed at gets an element for each word.
  #words(index) {
    const line = this.lines[index];
    if (line.words) return line.words;
    const marks = this.data.marks[index] ?? [];
    let at = 0;
    line.words = this.data.lines.text[index].split(" ").map((word, place) => {
      const length = [...word].length;
      const own = marks.filter(([from, to]) => from < at + length && to > at).map(([from, to]) => [Math.max(from - at, 0), to - at]);
      at += length + 1;
      return h("span", { "data-word": place }, marked(word, own));
    });
    line.replaceChildren(...line.words.flatMap((word) => [word, " "]));
    return line.words;
  }

  #hover(target) {
    const line = target.closest(".line");
    if (!line || this.hovered === Number(line.dataset.line)) return;
    this.hovered = Number(line.dataset.line);
    this.#words(this.hovered);
    if (this.tools) line.append(this.tools);
  }

  #click(target) {
    const index = target.closest("[data-line]")?.dataset.line;
    if (index === undefined || target.closest("button") || String(getSelection())) return;
    const { start, wordStarts } = this.data.lines;
    const word = this.data.hasWordTimes ? target.closest("[data-word]")?.dataset.word : 0;
    this.chosen = Number(index);
    this.playback.playFrom(start[index] + wordStarts[index][word ?? 0] / 100);
  }

  #follow(isFollowing) {
    this.isFollowing = isFollowing;
    this.resume.hidden = isFollowing;
    if (!isFollowing || !this.lines.length) return;
    this.#update();
    this.#scroll("instant");
    // Blocks take their true height only once they are in sight.
    requestAnimationFrame(() => requestAnimationFrame(() => this.#scroll("instant")));
  }

  #update() {
    if (!this.lines.length) return;
    const { start, end, wordStarts } = this.data.lines;
    const time = this.playback.time + 0.02;
    const latest = Math.max(lastAtOrBefore(start, time), 0);
    // Of people talking at once, follow the line that was clicked, else the longest: not an "mm-hm".
    const isSounding = (n) => start[n] <= time && time < end[n];
    const sounding = Array.from({ length: 20 }, (_, back) => latest - back).filter(isSounding);
    const [longest] = sounding.sort((a, b) => end[b] - start[b] - (end[a] - start[a]));
    const index = isSounding(this.chosen) ? this.chosen : (sounding.find((n) => this.data.marks[n]) ?? longest ?? latest);
    if (index !== this.current) {
      for (const step of [-1, 0, 1]) this.#fill(Math.floor(index / LINES_PER_BLOCK) + step);
      this.lines[this.current]?.classList.remove("current");
      this.lines[index].classList.add("current");
      this.current = index;
      if (this.isFollowing) this.#scroll("smooth");
    }
    const word = this.data.hasWordTimes && this.#words(index)[lastAtOrBefore(wordStarts[index], (time - start[index]) * 100)];
    if (word === this.word) return;
    if (this.word) this.word.classList.remove("now");
    if (word) word.classList.add("now");
    this.word = word;
  }

  #place() {
    const { top } = this.scroller.getBoundingClientRect();
    const index = this.lines.findIndex((line) => line?.getBoundingClientRect().top >= top);
    return index >= 0 && { id: this.data.lineIds?.[index], offset: this.lines[index].getBoundingClientRect().top - top };
  }

  #returnTo(index, offset, tries = 3) {
    this.#follow(false);
    this.#update();
    this.scroller.scrollBy({ top: this.lines[index].getBoundingClientRect().top - this.scroller.getBoundingClientRect().top - offset });
    if (tries > 1) requestAnimationFrame(() => this.#returnTo(index, offset, tries - 1));
  }

  #scroll(behavior) {
    const box = this.scroller.getBoundingClientRect();
    const offset = this.lines[this.current].getBoundingClientRect().top - box.top;
    const isComfortable = offset > box.height * 0.08 && offset < box.height * 0.6;
    if (!isComfortable) this.scroller.scrollBy({ top: offset - box.height * 0.25, behavior });
  }
}
