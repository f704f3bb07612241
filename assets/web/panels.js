// The tabs of a meeting's page, and what stands beside them. On a phone the transcript is a tab too.
import { h, iconButton } from "./dom.js";
import { matrixTabs } from "./matrices.js";
import { recapTabs } from "./recap.js";
import { speakerTable } from "./speakers.js";

const PHONE = matchMedia("(max-width: 860px)");
const NO_TAB = { key: "", name: "", content: [] };

export function panels(page, transcript) {
  const { data, playback, view, signal } = page;
  const picture = playback.media && videoFrame(page);
  const { recap, chapters, moments, ...written } = recapTabs(page);
  const table = speakerTable(data, playback);
  const speakers = table && { name: "Talk time", content: table };
  const every = Object.entries({
    recap,
    transcript: { name: "Transcript", content: transcript, isOffered: () => PHONE.matches },
    ...(!data.isReel && matrixTabs(page)),
    video: data.hasVideo && { name: "Video", content: picture, isOffered: () => !PHONE.matches },
    chapters, moments, speakers, ...written,
  }).flatMap(([key, tab]) => (tab ? [{ key, ...tab }] : []));
  const buttons = every.map(({ key, name }) => h("button", { role: "tab", onclick: () => view.set("view", key) }, name));
  const strip = h(".tabs", { role: "tablist" }, buttons);
  const panel = h(".panel", { role: "tabpanel", tabindex: 0 });
  const [above, side] = [h(".above"), h(".side")];

  const show = () => {
    const offered = every.filter(({ isOffered }) => isOffered?.() ?? true);
    const chosen = offered.find(({ key }) => key === view.view) ?? offered[0] ?? NO_TAB;
    every.forEach((tab, n) => {
      buttons[n].hidden = !offered.includes(tab);
      buttons[n].setAttribute("aria-selected", tab === chosen);
    });
    // The strip has no width before it is on the page.
    requestAnimationFrame(() => centreChosen(strip));
    panel.setAttribute("aria-label", chosen.name);
    panel.dataset.view = chosen.key;
    panel.replaceChildren(...[chosen.content].flat(2).filter(Boolean));
    // Moving an element loses its scroll, so each is moved only if it is elsewhere.
    const pictureHome = PHONE.matches ? above : chosen.key === "video" ? panel : side;
    if (!PHONE.matches && transcript.parentNode !== side) side.append(transcript);
    if (picture && picture.parentNode !== pictureHome) pictureHome.prepend(picture);
  };
  if (PHONE.matches && view.opensAtTheWords) view.view = "transcript";
  view.opensAtTheWords = false;
  view.watch("view", show, signal);
  PHONE.addEventListener("change", show, { signal });
  // With no sound to start and no transcript in sight, a tap would seem to do nothing.
  playback.addEventListener("jump", () => PHONE.matches && !playback.media && view.view !== "transcript" && view.set("view", "transcript"), { signal });
  return { tabs: h("section.views", {}, above, strip, panel), side };
}

// Where the tabs do not all fit, the open one is in sight, and so are its neighbours.
function centreChosen(strip) {
  const chosen = strip.querySelector('[aria-selected="true"]');
  if (chosen) strip.scrollLeft = chosen.offsetLeft - (strip.clientWidth - chosen.offsetWidth) / 2;
}

function videoFrame({ data, playback: { media }, view, signal }) {
  // An iPhone has only a full screen of its own.
  const fillScreen = () => (media.requestFullscreen ? media.requestFullscreen() : media.webkitEnterFullscreen());
  media.addEventListener("fullscreenchange", () => (media.controls = media.matches(":fullscreen")), { signal });
  media.addEventListener("dblclick", () => media.controls || fillScreen(), { signal });
  const larger = iconButton("larger", "Larger picture", () => view.set("view", "video"));
  larger.classList.add("larger");
  return h(".picture", { hidden: !data.hasVideo }, media, h(".row", {}, larger, iconButton("screen", "Full screen", fillScreen)));
}
