// The meeting in two minutes: its recap, chapters and hot moments, bookmarks and notes.
import { tick } from "./basket.js";
import { withLinks } from "./chat.js";
import { clock, h, iconButton, lengthText, link, people, person } from "./dom.js";
import { minutes } from "./minutes.js";
import { recurring } from "./recurring.js";

export function recapTabs({ data, playback, drafts, view }) {
  const playable = (start, ...content) =>
    h("button.item", { onclick: () => playback.playFrom(Math.max(start, data.lines.start[0])) }, h("span.time", {}, clock(start)), h("span.body", {}, content));
  const quote = ({ speaker, text }) =>
    h("span.quote", {}, data.speakers[speaker] && person(...data.speakers[speaker]), h("bdi", {}, text));

  const topicsOf = data.isInApp && recurring(data.id);
  const chapter = ({ id, start, end, title, returnsTo, keyLines }) => {
    const heading = playable(
      start, h("b", {}, title), h("span.muted", {}, ` · ${lengthText(end - start)}`),
      returnsTo !== null && h("span.badge", {}, `back to ${clock(data.chapters[returnsTo].start)}, ${data.chapters[returnsTo].title}`),
    );
    const rename = () => row.after(drafts.oneLine(id, "Chapter title", title, (text) => ({ action: "rename chapter", id, title: text })));
    const row = h(".row", {}, heading, drafts && iconButton("pencil", "Rename this chapter", rename));
    return h(
      ".entry", {}, row, drafts?.get(id),
      keyLines.map((line) => h("button.item.key-line", { onclick: () => playback.playFrom(line.start) }, quote(line))),
      topicsOf && topicsOf(id),
    );
  };
  const moment = ({ start, end, subject, speakers, reasons, keyLine }) =>
    playable(
      start,
      h("span.about", {}, h("b", { dir: "auto" }, subject), people(speakers.map((who) => data.speakers[who]), 4), h("span.muted", {}, [lengthText(end - start), ...reasons].join(", "))),
      keyLine.text && quote(keyLine),
    );
  const highlights = h(
    ".row.highlights", {}, "Play the highlights in",
    Object.entries(data.highlights).map(([minutes, spans]) => h("button", { onclick: () => playback.playSpans(spans) }, `${minutes} min`)),
  );
  const bookmark = ({ id, start, text }) =>
    h(
      ".row", {}, playable(start, text || "Bookmark"), tick([{ meeting: data.id, bookmark: id }]),
      drafts && drafts.button("close", "Remove this bookmark", { action: "remove bookmark", id }),
    );
  const related = (other) => link(".item", other.href, [h("b", {}, other.title), h("span.muted", {}, other.date)]);
  const nothing = (text) => [h("p.muted.empty", {}, text)];

  // That a stretch has none of the meeting's points or moments says nothing about it, so it gets no such tab.
  const isWorthATab = (found) => found.length > 0 || !data.isStretch;
  const hasRecap = data.chapters.length > 0 && !data.isReel;
  const moments = data.moments.length ? data.moments.slice(0, data.isReel ? Infinity : 8).map(moment) : nothing("No moment stands out: this was a calm meeting.");
  return {
    recap: hasRecap && isWorthATab([...data.summary, ...data.outcomes]) && { name: "Recap", content: minutes(data, playable, drafts, view) },
    chapters: hasRecap && isWorthATab(data.chapters.slice(1)) && { name: "Chapters", content: data.chapters.map(chapter) },
    moments: isWorthATab(data.moments) && { name: "Hot moments", content: [Object.keys(data.highlights).length > 0 && highlights, moments] },
    bookmarks: data.bookmarks.length > 0 && { name: "Bookmarks", content: data.bookmarks.map(bookmark) },
    notes: data.notes.length > 0 && { name: "Imported notes", content: data.notes.map((note) => h("p.note", { dir: "auto" }, withLinks(note))) },
    related: data.related?.length > 0 && { name: "Related", content: data.related.map(related) },
  };
}
