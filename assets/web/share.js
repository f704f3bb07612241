// The Share dialog. A click sends its form as it stands, so the file is always what is on screen.
import { h, mount, post, tabbed } from "./dom.js";

export default function share({ parentElement, data }) {
  if (parentElement.querySelector(".meetscope")) return;
  const button = (label, format, isMain) => h(isMain ? "button.primary" : "button", { name: "format", value: format }, label);
  const panel = (...content) => {
    const status = h("p.status", { role: "status" });
    return [h("form.share", { onsubmit: (event) => download(event, data.id, status) }, content, status)];
  };
  const lengths = (otherwise, onchange) =>
    h(
      ".row", { role: "radiogroup", "aria-label": "What to include", onchange },
      [["", otherwise], ...data.highlights.map((minutes) => [minutes, `Best ${minutes} min`])].map(([value, label]) =>
        h("label", {}, h("input", { type: "radio", name: "highlights", value, checked: !value }), label)),
    );
  const time = (label, name) => h("label", {}, label, h("input", { name, value: data[name], size: 8, autocomplete: "off" }));
  const stretch = h("fieldset.row", {}, time("From", "start"), time("To", "end"));
  const showStretch = ({ target }) => (stretch.hidden = stretch.disabled = Boolean(target.value));

  mount(parentElement, tabbed([
    ["A page that plays offline", panel(
      h("p", {}, "One file with the player, the timeline and the transcript. It opens in any browser."),
      lengths("The whole meeting", () => {}), h(".row", {}, button("Download page", "html", true)),
    )],
    ["A clip", data.source
      ? panel(lengths("A stretch", showStretch), stretch, h(".row", {}, button("Download audio", "m4a", true), data.hasVideo && button("Download video", "mp4")))
      : [h("p", {}, "This meeting has no recording here to cut from.")]],
    ["Notes and transcript", panel(
      h(".row", {}, button("Notes", "md", true), data.formats.map((format) => button(format.toUpperCase(), format))),
      data.hasBookmarks && h("label", {}, h("input", { type: "checkbox", name: "bookmarks" }), "Include the bookmarks and their notes, in notes and JSON"),
      data.hasAsides && h("p.muted", {}, "JSON also holds the meeting's chat and imported notes."),
    )],
  ], {}));
}

async function download(event, id, status) {
  event.preventDefault();
  status.textContent = "Making the file…";
  try {
    const response = await post(`/downloads/${id}`, Object.fromEntries(new FormData(event.target, event.submitter)));
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: decodeURIComponent(response.headers.get("File-Name")) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    status.textContent = "";
  } catch (error) {
    status.textContent = error.message;
  }
}
