// A meeting's page. It owns the recording, so that a click seeks without a trip to the server.
import { here } from "./address.js";
import { controls } from "./controls.js";
import { h, mount } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Finder } from "./finder.js";
import { shortcuts } from "./keys.js";
import { panels } from "./panels.js";
import { Playback } from "./playback.js";
import { sharing } from "./share.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";
import { USUAL, View } from "./view.js";

export default function player({ parentElement: parent, data, setTriggerValue }) {
  const earlier = parent.player;
  // After an upgrade, an open tab holds what the earlier code made.
  const isSameMeeting = earlier?.id === data.id && earlier.view instanceof View;
  const isSameRecording = isSameMeeting && earlier.playback.source === data.source;
  const view = isSameMeeting ? earlier.view : askedView();
  if (!isSameRecording) earlier?.playback.pause();
  const playback = isSameRecording ? earlier.playback : new Playback(data, askedTime() ?? data.firstTime);
  Object.assign(playback, { begin: data.begin, duration: data.duration });

  if (earlier?.version !== data.version || earlier.drawing.signal.aborted) {
    earlier?.drawing.abort();
    const drawing = new AbortController();
    const span = `${data.begin} ${data.duration}`;
    if (earlier?.span !== span) view.range = view.stretch = null;
    const drafts = data.canEdit ? (isSameMeeting && earlier.drafts) || new Drafts(data.id) : null;
    const page = { data, playback, view, drafts, signal: drawing.signal };
    const draw = () => mount(parent, layout(page, !isSameMeeting && askedTime() === null));
    if (drafts) drafts.keepingFocus(parent, draw);
    else draw();
    if (data.isInApp) keepInAddress(page);
    parent.player = { id: data.id, version: data.version, span, playback, view, drafts, drawing };
  }
  if (parent.player.drafts) parent.player.drafts.onSaved = () => setTriggerValue("edited", true);
  return () => {
    parent.player.drawing.abort();
    parent.player.playback.pause();
  };
}

function layout(page, startsAtAMatch) {
  const { data, playback, view, signal } = page;
  const timeline = new Timeline(page);
  const finder = new Finder(page, startsAtAMatch);
  const transcript = (view.transcript = new Transcript(page, finder, view.transcript));
  const share = sharing(page);
  const { bar, bookmark } = controls(page, share.open);
  const { tabs, side } = panels(page, transcript.element);
  const trouble = h("p.problem", { role: "alert" });
  const showTrouble = () => (trouble.textContent = playback.trouble);
  playback.addEventListener("state", showTrouble, { signal });
  showTrouble();
  bar.append(trouble);

  const timed = h("section.timed", {}, timeline.element, h("p.muted.notice", { role: "status" }, data.notices.join(" ")));
  const keys = shortcuts(page, { timeline, transcript, finder, bookmark, share: share.open });
  const names = h("datalist", { id: "speakers" }, data.speakers.map(([name]) => h("option", { value: name })));
  // A search or a shared stretch is about where things lie. Anyone else has come to catch up.
  return h(".player", {}, h(".main", {}, bar, view.isFromASearch || data.isStretch ? [timed, tabs] : [tabs, timed], keys), side, share.elements, names);
}

function askedTime() {
  const time = Number(here.get("t") || NaN);
  return Number.isFinite(time) ? time : null;
}

function askedView() {
  const view = new View();
  for (const [name, usual] of Object.entries(USUAL)) view[name] = here.get(name) ?? usual;
  // The address follows what is typed and chosen here, and a reload must not rearrange the page for that.
  const wasFromASearch = here.recall("isFromASearch");
  view.isFromASearch = wasFromASearch ?? (Boolean(view.find) && !here.get("view"));
  view.opensAtTheWords = wasFromASearch === undefined && Boolean(view.find || here.get("t")) && !here.get("view");
  return view;
}

// So that reloading, or coming back, finds the same moment and the same view of it.
function keepInAddress({ data, playback, view, signal }) {
  let [timer, noted] = [0, askedTime()];
  const note = () => {
    if (here.get("id") !== data.id) return;
    const chosen = Object.entries(USUAL).map(([name, usual]) => [name, view[name] !== usual && view[name]]);
    here.remember("isFromASearch", view.isFromASearch);
    here.note({ t: playback.time.toFixed(2), ...Object.fromEntries(chosen) });
    noted = askedTime();
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(note, 150);
  };
  for (const name of ["seek", "state"]) playback.addEventListener(name, soon, { signal });
  for (const name of Object.keys(USUAL)) view.addEventListener(name, soon, { signal });
  // Back, or a link, can lead to another moment of this same meeting.
  addEventListener("popstate", () => here.get("id") === data.id && askedTime() !== noted && playback.seek(askedTime() ?? data.firstTime), { signal });
  const regularly = setInterval(() => playback.isPlaying && note(), 3000);
  signal.addEventListener("abort", () => [regularly, timer].forEach(clearInterval));
}
