// The transcript, which follows the playhead word by word until the reader scrolls away.
import { h, iconButton, lastAtOrBefore } from "./dom.js";
import { kindChoice } from "./minutes.js";
import { Script } from "./script.js";
import { stretchOfLines } from "./stretch.js";

const CHAT_CHOICES = { off: "Talk", beside: "Both", only: "Chat" };
const SETTLING_FRAMES = 4;

export class Transcript {
  current = -1;
  #holding = 0;

  constructor(page, finder, earlier) {
    const { data, playback, view, drafts, signal } = page;
    Object.assign(this, { data, playback, view, drafts });
    // A redraw leaves the reader where they were, which after a correction is not at the playhead.
    const place = earlier?.#place();
    this.script = new Script(page);
    this.resume = h("button.resume", { hidden: true, onclick: () => this.#follow() }, "Back to the playhead");
    this.scroller = h(".scroller", { tabindex: 0, role: "region", "aria-label": "Transcript" }, this.script.content);
    this.element = h(
      ".transcript", {},
      h("header", {}, finder.element, data.chat.length > 0 && this.#chatSwitch(signal)), this.scroller, this.resume,
    );
    this.tools = h(
      "span.tools", {},
      iconButton("quote", "Select this line, or up to it", () => this.#extendStretch(this.hovered, this.hovered)),
      drafts && iconButton("check", "Mark as a decision or an action", () => this.#mark(this.hovered)),
      drafts && iconButton("pencil", "Correct this line", () => this.edit(this.hovered)),
    );
    this.#setFollowing(place ? earlier.isFollowing : true);
    this.#listen(signal);
    this.#whenShown(signal, place);
  }

  edit(index = this.current) {
    if (!this.drafts || index < 0) return;
    const { lines, lineIds, speakers } = this.data;
    const seen = { id: lineIds[index], speaker: speakers[lines.speaker[index]]?.[0] ?? null, start: lines.start[index], end: lines.end[index], text: lines.text[index] };
    const text = h("textarea", { rows: 3, "aria-label": "What was said", dir: "auto" }, seen.text);
    const speaker = h("input", { value: seen.speaker ?? "", list: "speakers", "aria-label": "Who said it", placeholder: "Who said it" });
    const edit = () => ({ action: "correct", seen, text: text.value, speaker: speaker.value });
    this.script.line(index).after(this.drafts.open(seen.id, [text, speaker], edit));
  }

  #mark(index) {
    const line = this.data.lineIds[index];
    const kind = kindChoice("action");
    this.script.line(index).after(this.drafts.open(`mark ${line}`, ["Mark this line as", kind], () => ({ action: "mark outcome", line, kind: kind.value })));
  }

  #chatSwitch(signal) {
    const choose = (choice) => {
      const place = !this.isFollowing && this.#place();
      this.view.set("chat", choice);
      if (place) this.#hold(this.script.at(place.time), 0);
      else this.#follow();
    };
    const buttons = Object.entries(CHAT_CHOICES).map(([value, name]) => h("button", { value, onclick: () => choose(value) }, name));
    this.view.watch("chat", (chosen) => {
      this.scroller.dataset.chat = chosen;
      for (const button of buttons) button.setAttribute("aria-pressed", button.value === chosen);
    }, signal);
    return h(".switch", { role: "group", "aria-label": "Show the talk, the chat or both" }, buttons);
  }

  #listen(signal) {
    const { scroller, playback, view } = this;
    const stopFollowing = () => {
      cancelAnimationFrame(this.#holding);
      this.#setFollowing(false);
    };
    let press = null;
    scroller.addEventListener("wheel", stopFollowing, { passive: true });
    scroller.addEventListener("touchmove", stopFollowing, { passive: true });
    scroller.addEventListener("pointerover", ({ target }) => this.#hover(target));
    scroller.addEventListener("pointerdown", ({ target, x, y, pointerType, button }) => {
      if (target === scroller) stopFollowing();
      this.wasDragged = false;
      press = pointerType === "mouse" && !button && target.closest(".line") && { x, y, line: this.hovered };
      this.isPressed = Boolean(press);
    });
    addEventListener("pointerup", ({ x, y }) => {
      this.wasDragged = press && Math.hypot(x - press.x, y - press.y) > 8;
      if (this.wasDragged) view.set("stretch", stretchOfLines(this.data, press.line, this.hovered));
      press = this.isPressed = null;
    }, { signal });
    scroller.addEventListener("click", (event) => this.#click(event));
    playback.addEventListener("time", () => this.#update(), { signal });
    view.addEventListener("found", () => this.#update(), { signal });
    playback.addEventListener("seek", () => this.#follow(), { signal });
    view.addEventListener("shown", () => this.#showMatch(view.shown), { signal });
  }

  // It has no height before it is on the page, and on a phone while another tab is open.
  #whenShown(signal, place) {
    let wasShown = false;
    const sizes = new ResizeObserver(() => {
      const isShown = this.scroller.clientHeight > 0;
      if (isShown && !wasShown && place) this.#returnTo(place);
      else if (isShown && !wasShown) this.#follow();
      [wasShown, place] = [isShown, null];
    });
    sizes.observe(this.scroller);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  #hover(target) {
    const line = target.closest(".line");
    if (!line || (line.words && line.contains(this.tools))) return;
    this.hovered = Number(line.dataset.line);
    // New elements under a drag would cut its selection short.
    if (this.isPressed) return;
    this.script.words(this.hovered);
    line.append(this.tools);
  }

  #click({ target, shiftKey }) {
    const { time, line } = target.closest("[data-time], [data-line]")?.dataset ?? {};
    if (time) return this.playback.playFrom(Number(time));
    if (line === undefined || target.closest("button, a") || this.wasDragged) return;
    if (shiftKey) return this.#extendStretch(this.current, Number(line));
    const { start, wordStarts } = this.data.lines;
    const word = this.data.hasWordTimes ? target.closest("[data-word]")?.dataset.word : 0;
    this.chosen = Number(line);
    this.playback.playFrom(start[line] + wordStarts[line][word ?? 0] / 100);
  }

  // From the stretch that there is, or else from the first of these lines.
  #extendStretch(first, last) {
    const { stretch } = this.view;
    const [start, end] = stretchOfLines(this.data, stretch ? last : first, last);
    this.view.set("stretch", stretch ? [Math.min(start, stretch[0]), Math.max(end, stretch[1])] : [start, end]);
  }

  #showMatch({ line, message }) {
    const isChat = message !== undefined;
    if (this.view.chat === (isChat ? "off" : "only")) this.view.set("chat", "beside");
    this.chosen = line;
    this.#update();
    this.match?.classList.remove("shown");
    this.match = isChat ? this.script.message(message) : this.script.line(line);
    this.match.classList.add("shown");
    // A reply lies under its message, which may be far from the playhead.
    this.#setFollowing(!this.match.closest(".replies"));
    this.#hold(this.match, this.scroller.clientHeight * 0.25);
  }

  #setFollowing(isFollowing) {
    this.isFollowing = isFollowing;
    this.resume.hidden = isFollowing;
  }

  #follow() {
    this.#setFollowing(true);
    if (!this.script.hasWords) return;
    this.#update();
    if (!this.#isComfortable()) this.#hold(this.#followed(), this.scroller.clientHeight * 0.25);
  }

  #followed() {
    return this.view.chat === "only" ? this.script.at(this.playback.time) : this.script.line(this.current);
  }

  #update() {
    if (!this.script.hasWords) return;
    const { start, end, wordStarts } = this.data.lines;
    const time = this.playback.time + 0.02;
    const latest = Math.max(lastAtOrBefore(start, time), 0);
    // Of people talking at once, follow the line that was clicked, else the longest: not an "mm-hm".
    const isSounding = (n) => start[n] <= time && time < end[n];
    const sounding = Array.from({ length: 20 }, (_, back) => latest - back).filter(isSounding);
    const [longest] = sounding.sort((a, b) => end[b] - start[b] - (end[a] - start[a]));
    const index = isSounding(this.chosen) ? this.chosen : (sounding.find((n) => this.view.found.lines[n]) ?? longest ?? latest);
    if (index !== this.current) {
      const isFirst = this.current < 0;
      this.script.lines[this.current]?.classList.remove("current");
      this.script.line(index).classList.add("current");
      this.current = index;
      const isBusy = this.isPressed || this.scroller.querySelector("form");
      if (this.isFollowing && !isFirst && !isBusy && !this.#isComfortable()) {
        this.scroller.scrollBy({ top: this.#offsetOf(this.#followed()) - this.scroller.clientHeight * 0.25, behavior: "smooth" });
      }
    }
    const word = this.data.hasWordTimes && this.script.words(index)[lastAtOrBefore(wordStarts[index], (time - start[index]) * 100)];
    if (word === this.word) return;
    if (this.word) this.word.classList.remove("now");
    if (word) word.classList.add("now");
    this.word = word;
  }

  #offsetOf(element) {
    return element.getBoundingClientRect().top - this.scroller.getBoundingClientRect().top;
  }

  #isComfortable() {
    const share = this.#offsetOf(this.#followed()) / this.scroller.clientHeight;
    return share > 0.08 && share < 0.6;
  }

  #place() {
    const time = this.scroller.clientHeight ? this.script.timeBelow(this.scroller.getBoundingClientRect().top) : null;
    return time !== null && { time, offset: this.#offsetOf(this.script.at(time)) };
  }

  #returnTo({ time, offset }) {
    if (!this.script.hasWords) return;
    this.#update();
    this.#hold(this.script.at(time), offset, () => {
      const playhead = this.#offsetOf(this.#followed());
      if (playhead < 0 || playhead > this.scroller.clientHeight) this.#setFollowing(false);
    });
  }

  // Blocks take their true height only once they are in sight, so it takes a few frames to settle.
  #hold(element, offset, whenSettled, frames = SETTLING_FRAMES) {
    cancelAnimationFrame(this.#holding);
    this.scroller.scrollBy({ top: this.#offsetOf(element) - offset, behavior: "instant" });
    if (frames) this.#holding = requestAnimationFrame(() => this.#hold(element, offset, whenSettled, frames - 1));
    else whenSettled?.();
  }
}
