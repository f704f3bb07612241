// The meeting's chat as threads: a message, its reactions in counts, and its replies under it.
import { clock, counted, h, marked, person, speakerCalled } from "./dom.js";

const REPLIES_IN_SIGHT = 2;
const ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/;

export class Threads {
  #messages = [];
  #drawn = new Map();

  constructor({ chat, speakers }, view) {
    Object.assign(this, { chat, speakers, view });
    this.replies = new Map();
    chat.forEach(({ thread }, index) => (thread === index ? this.replies.set(index, []) : this.replies.get(thread).push(index)));
    this.firsts = [...this.replies.keys()];
    this.starts = this.firsts.map((index) => chat[index].start);
  }

  thread(first) {
    if (!this.#drawn.has(first)) {
      const replies = this.replies.get(first).map((index) => this.#message(index));
      const rest = replies.splice(replies.length > REPLIES_IN_SIGHT + 1 ? REPLIES_IN_SIGHT : Infinity);
      const folded = rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more replies`), rest);
      this.#drawn.set(first, h(".thread", {}, this.#message(first), replies.length > 0 && h(".replies", {}, replies, folded)));
    }
    return this.#drawn.get(first);
  }

  // The message, taken out of its fold.
  unfolded(index) {
    this.thread(this.chat[index].thread);
    this.#messages[index].closest("details")?.setAttribute("open", "");
    return this.#messages[index];
  }

  mark(index) {
    this.#messages[index]?.querySelector(".said").replaceChildren(...withLinks(this.chat[index].text, this.view.found.chat[index]));
  }

  #message(index) {
    const { start, author, text, reactions } = this.chat[index];
    const reaction = ([sign, people]) =>
      h("span.reaction", { title: people.join(", "), role: "img", "aria-label": `${sign}, ${counted(people.length, "reaction")}` }, `${sign} ${people.length}`);
    return (this.#messages[index] = h(
      ".message", {},
      h("span.author", {}, person(...speakerCalled(this.speakers, author))), h("button.plain.time", { "data-time": start }, clock(start)), " ",
      h("span.said", { dir: "auto" }, withLinks(text, this.view.found.chat[index])),
      reactions.map(reaction),
    ));
  }
}

export function withLinks(text, marks = []) {
  let at = 0;
  return text.split(ADDRESS).flatMap((piece, index) => {
    const content = markedPart(piece, at, marks);
    at += [...piece].length;
    return index % 2 ? h("a.out", { href: piece, target: "_blank", rel: "noopener noreferrer" }, content) : content;
  });
}

// A piece of a text, which starts `at` code points into it, with those of the text's marks that touch it.
export function markedPart(piece, at, marks) {
  const end = at + [...piece].length;
  return marked(piece, marks.filter(([from, to]) => from < end && to > at).map(([from, to]) => [Math.max(from - at, 0), to - at]));
}
