// The Share dialog. A click sends its form as it stands, so the file is always what is on screen.
import { clock, copyButton, h, iconButton, lengthText, post, save } from "./dom.js";
import { quotation, stretchBar } from "./stretch.js";

const USUAL_SECONDS = 45;

export function sharing(page) {
  const dialog = h("dialog.share", { "aria-label": "Share" });
  const open = () => {
    const { data, playback, view } = page;
    const start = Math.max(Math.floor(Math.min(playback.time, data.duration - 5)), data.begin);
    const stretch = view.stretch ?? [start, Math.min(start + USUAL_SECONDS, data.duration)];
    const close = iconButton("close", "Close", () => dialog.close());
    dialog.replaceChildren(h("header.row", {}, h("h2", {}, "Share"), close), shareForm(data, stretch, Boolean(view.stretch)));
    dialog.showModal();
  };
  // Only the backdrop is the dialog itself.
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  return { open, elements: [stretchBar(page, open), dialog] };
}

function shareForm(data, offered, isSelected) {
  const hasWords = data.lines.text.some((text) => text);
  const choice = (value, label) => h("label", {}, h("input", { type: "radio", name: "part", value, checked: value === (isSelected ? "stretch" : "whole") }), label);
  const times = offered.map((time, n) =>
    h("input", { value: clock(time), "aria-label": ["From", "To"][n], size: 7, autocomplete: "off", oninput: () => (form.elements.part.value = "stretch") }));
  const [length, status] = [h("span.muted"), h("p.status", { role: "status" })];
  const preview = h("blockquote", { tabindex: 0, dir: "auto" });
  const button = (label, value, isMain) => h(isMain ? "button.primary" : "button", { type: "button", onclick: () => download(value) }, label);
  const way = (title, about, ...actions) => h("section", {}, h("div", {}, h("h3", {}, title), h("p.muted", {}, about)), h(".row", {}, actions));
  const bookmarks = h("input", { type: "checkbox" });

  const quoted = way("A quotation", "To paste into a message.", copyButton("Copy quotation", () => preview.textContent));
  quoted.append(preview);
  const written = way(
    "Notes and transcript", data.chat.length + data.notes.length ? "JSON holds chat and notes too." : "For a document, or another program.",
    button("Notes", "md"), [...(hasWords ? ["vtt", "srt", "csv"] : []), "rttm", "json"].map((format) => button(format.toUpperCase(), format)),
  );
  if (data.bookmarks.length) written.append(h("label", {}, bookmarks, "Include the bookmarks and their notes, in notes and JSON"));
  const form = h(
    "form", { oninput: () => show(), onsubmit: (event) => event.preventDefault() },
    h(
      ".parts", { role: "radiogroup", "aria-label": "What to share" },
      h(".row", {}, choice("whole", "The whole meeting"), Object.keys(data.highlights).map((minutes) => choice(minutes, `Best ${minutes} min`))),
      h(".row", {}, choice("stretch", "A stretch, from"), times[0], "to", times[1], length),
    ),
    way("An offline page", `One file with the timeline${data.source ? ", the transcript and the sound" : " and the transcript"}. No chat, notes or bookmarks.`, button("Download page", "html", true)),
    data.source && way("A clip", "Cut from the recording.", button("Download audio", "m4a"), data.hasVideo && button("Download video", "mp4")),
    quoted, written, status,
  );

  // A time that was left as it is offered keeps its fraction of a second.
  const stretch = () => {
    const [start, end] = times.map((box, n) => (box.value === clock(offered[n]) ? offered[n] : typedTime(box.value)));
    if (!(start < end)) throw new Error("A stretch must end after it starts.");
    if (start >= data.duration || end <= data.begin) throw new Error(`The meeting runs from ${clock(data.begin)} to ${clock(data.duration)}.`);
    return [Math.max(start, data.begin), Math.min(end, data.duration)];
  };
  const show = () => {
    const part = form.elements.part.value;
    status.textContent = preview.textContent = length.textContent = "";
    try {
      length.textContent = lengthText(stretch()[1] - stretch()[0]);
      preview.textContent = quotation(data, stretch());
    } catch {
      // Half typed. A download says what is wrong.
    }
    quoted.hidden = part !== "stretch" || !preview.textContent;
    written.hidden = part !== "stretch" && part !== "whole";
  };
  const download = async (format) => {
    status.textContent = "Making the file…";
    try {
      const part = form.elements.part.value;
      const [start, end] = part === "stretch" ? stretch() : [];
      await save(await post(`/downloads/${data.id}`, { format, start, end, offset: data.offset, highlights: Number(part) || null, bookmarks: bookmarks.checked }));
      status.textContent = "";
    } catch (error) {
      status.textContent = error.message;
    }
  };
  show();
  return form;
}

// As people write a time: 3:00, 1:02:05.5, or with full stops, as 3.00. A number alone is seconds.
function typedTime(typed) {
  const text = /^\d+([.,]\d\d){1,2}$/.test(typed.trim()) ? typed.trim().replace(/[.,]/g, ":") : typed.trim();
  if (!/^\d+((:\d\d?){1,2}([.,]\d+)?)?$/.test(text)) throw new Error(`“${typed}” is not a time. Write it as 12:30 or 1:02:05.`);
  return text.replace(",", ".").split(":").reduce((total, part) => 60 * total + Number(part), 0);
}
