// A quotation in the app: a click plays it.
import { h, link } from "./dom.js";
import { startAhead } from "./playback.js";
import { quoted } from "./quoted.js";

export function moment(meeting, item) {
  const content = quoted(meeting.speakers, item, meeting.source || item.elsewhere);
  return !meeting.source && item.elsewhere
    ? h("a.moment", { href: item.elsewhere, target: "_blank", rel: "noopener noreferrer", title: "Opens the recording in a new tab" }, content)
    : link(".moment", item.href, content, () => meeting.source && item.start !== null && startAhead(meeting.source, item.start));
}
