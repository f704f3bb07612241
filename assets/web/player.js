// A meeting's page. It owns the recording, so that a click seeks without a trip to the server.
import { here } from "./address.js";
import { controls } from "./controls.js";
import { h, mount } from "./dom.js";
import { Drafts } from "./drafts.js";
import { matrices } from "./matrices.js";
import { Playback } from "./playback.js";
import { recap } from "./recap.js";
import { speakerTable } from "./speakers.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";

export default function player({ parentElement: parent, data, setTriggerValue }) {
  const earlier = parent.player;
  const isSameRecording = earlier?.id === data.id && earlier.playback.source === data.source;
  const time = Number(here.get("t") ?? NaN);
  if (!isSameRecording) earlier?.playback.pause();
  const playback = isSameRecording
    ? earlier.playback
    : new Playback(data, Number.isFinite(time) ? time : data.firstTime);
  playback.duration = data.duration;

  if (earlier?.version !== data.version || earlier.drawing.signal.aborted) {
    earlier?.drawing.abort();
    const drawing = new AbortController();
    const view = isSameRecording ? earlier.view : {};
    if (earlier?.span !== `${data.begin} ${data.duration}`) view.range = null;
    const drafts = data.canEdit ? (earlier?.id === data.id && earlier.drafts) || new Drafts(data.id) : null;
    const draw = () => mount(parent, layout(data, playback, view, drafts, drawing.signal));
    if (drafts) drafts.keepingFocus(parent, draw);
    else draw();
    if (data.isInApp) keepPlaceInAddress(playback, data.id, drawing.signal);
    if (isSameRecording && data.query && data.query !== earlier.query) playback.seek(data.firstTime);
    parent.player = { id: data.id, version: data.version, query: data.query, span: `${data.begin} ${data.duration}`, playback, view, drafts, drawing };
  }
  if (parent.player.drafts) parent.player.drafts.onSaved = () => setTriggerValue("edited", true);
  return () => {
    parent.player.drawing.abort();
    parent.player.playback.pause();
  };
}

function layout(data, playback, view, drafts, signal) {
  const timeline = new Timeline(data, playback, view, signal);
  const transcript = (view.transcript = new Transcript(data, playback, drafts, signal, view.transcript));
  const { bar, keys } = controls({ data, playback, timeline, transcript, drafts, signal });
  const notice = h("p.muted.notice", { role: "status" }, data.notices.join(" "));
  playback.addEventListener("failed", () => (notice.textContent = "This browser could not play the recording."), { signal });
  if (playback.media) playback.media.hidden = !data.hasVideo;
  // Someone who has searched wants to see where the matches lie; anyone else, to catch up.
  const [summed, timed] = [recap(data, playback, drafts, view), [timeline.element, notice]];
  const parts = data.query ? [timed, summed] : [summed, timed];
  return h(
    ".player", {},
    h(".main", {}, bar, parts, !data.isReel && matrices(data, playback, signal), speakerTable(data, playback), keys),
    h(".side", {}, playback.media, transcript.element),
  );
}

// So that reloading, or coming back, finds the same moment.
function keepPlaceInAddress(playback, id, signal) {
  let timer = 0;
  const keep = () => {
    if (here.get("id") === id) here.note({ t: playback.time.toFixed(1) });
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(keep, 150);
  };
  playback.addEventListener("seek", soon, { signal });
  playback.addEventListener("state", soon, { signal });
  const regularly = setInterval(() => playback.isPlaying && keep(), 3000);
  signal.addEventListener("abort", () => clearInterval(regularly));
}
