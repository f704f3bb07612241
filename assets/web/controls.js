// The bar that stays in sight: playing, where in the meeting, and taking a moment away.
import { here } from "./address.js";
import { clock, copyButton, h, icon, iconButton } from "./dom.js";
import { RATES } from "./playback.js";

export function controls(page, share) {
  const { data, playback, drafts, signal } = page;
  const skip = (seconds) => playback.seek(playback.time + seconds);
  const bookmark = () => {
    const { time } = playback;
    bar.append(drafts.oneLine("bookmark", `Note for ${clock(time)}`, "", (note) => ({ action: "bookmark", time, note })));
  };
  const linkToHere = () => here.with({ t: playback.time.toFixed(2) }).href;

  const play = h("button.icon.primary.play", { onclick: () => playback.toggle() });
  const now = h("span");
  const rate = h("select", { "aria-label": "Speed", onchange: () => (playback.rate = Number(rate.value)) }, RATES.map((value) => h("option", { value }, `${value}×`)));
  const elsewhere = data.link && h("a.button", { target: "_blank", rel: "noopener noreferrer", title: "Open the recording at this moment" }, "Recording ↗");
  const bar = h(
    ".controls", {},
    h(
      ".row.transport", {},
      play, iconButton("back", "Back 10 seconds", () => skip(-10)), iconButton("forward", "Forward 10 seconds", () => skip(10)),
      h("span.position", {}, now, h("span.muted", {}, ` / ${clock(data.duration)}`)), scrubber(page),
    ),
    h(
      ".row.extras", {},
      rate, playback.media && volume(playback.media, signal), h("span.spacer"), elsewhere,
      drafts && iconButton("bookmark", "Bookmark this moment (B)", bookmark),
      data.isInApp && [copyButton("Copy link", linkToHere), h("button.labelled", { onclick: share }, icon("share"), "Share")],
    ),
    drafts?.get("bookmark"),
  );

  const showTime = () => {
    if (now.textContent === clock(playback.time)) return;
    now.textContent = clock(playback.time);
    if (elsewhere) elsewhere.href = linkElsewhere(data, playback.time);
  };
  const showState = () => {
    const label = playback.isPlaying ? "Pause" : playback.media ? "Play" : "Read along, without sound";
    play.classList.toggle("waiting", playback.isWaiting);
    rate.value = playback.rate;
    // Replacing the icon between a press and its release would swallow the click.
    if (play.title !== label) play.replaceChildren(icon(playback.isPlaying ? "pause" : "play"));
    play.title = label;
    play.setAttribute("aria-label", label);
  };
  playback.addEventListener("time", showTime, { signal });
  playback.addEventListener("state", showState, { signal });
  showTime();
  showState();
  return { bar, bookmark };
}

export const linkElsewhere = ({ link }, time) => link && link.before + Math.max(Math.floor(time + link.offset), 0) + link.after;

function volume(media, signal) {
  const oninput = () => Object.assign(media, { volume: Number(level.value), muted: false });
  const level = h("input", { type: "range", min: 0, max: 1, step: 0.05, "aria-label": "Volume", oninput });
  const mute = iconButton("sound", "Mute (M)", () => (media.muted = !media.muted));
  const show = () => {
    level.value = media.muted ? 0 : media.volume;
    mute.setAttribute("aria-pressed", media.muted);
    mute.replaceChildren(icon(Number(level.value) ? "sound" : "silence"));
  };
  media.addEventListener("volumechange", show, { signal });
  show();
  return h("span.row.volume", {}, mute, level);
}

// The whole meeting in one line. The timeline is its accessible twin.
function scrubber({ data, playback, view, signal }) {
  const length = data.duration - data.begin;
  const percent = (time) => `${100 * Math.min(Math.max((time - data.begin) / length, 0), 1)}%`;
  const [played, matches] = [h(".played"), h("div")];
  const timeAt = ({ clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    return data.begin + (length * (clientX - left)) / width;
  };
  const onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    playback.seek(timeAt(event));
  };
  const onpointermove = (event) => element.hasPointerCapture(event.pointerId) && playback.seek(timeAt(event));
  const gaps = data.chapters.slice(1).map(({ start }) => h("i.gap", { style: { left: percent(start) } }));
  const element = h(".scrubber", { "aria-hidden": "true", onpointerdown, onpointermove }, h(".rail", {}, played, gaps, matches));
  const move = () => (played.style.width = percent(playback.time));
  playback.addEventListener("time", move, { signal });
  move();
  view.watch("found", ({ stops }) => {
    const places = new Set(stops.map(({ start }) => `${parseFloat(percent(start)).toFixed(1)}%`));
    matches.replaceChildren(...[...places].map((left) => h("i.match", { style: { left } })));
  }, signal);
  return element;
}
