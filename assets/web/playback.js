// The position in a meeting: the recording's if there is one, else a silent clock for reading along.
import { h, inApp } from "./dom.js";

export const RATES = [0.75, 1, 1.25, 1.5, 1.75, 2, 2.5];
const REFUSED = "This browser would not start the sound by itself. Press Play.";
const FAILED = "The recording could not be played. Reload the page, or try another browser.";

// Safari before 18.4 cannot play Ogg, so the server sends that only to a browser that says it can.
function mediaFor(source, fragment = "") {
  const media = h("video", { preload: "metadata", playsinline: true, "data-source": source });
  const takesOgg = source.startsWith("/") && media.canPlayType("audio/ogg; codecs=opus");
  media.src = inApp(source) + (takesOgg ? "&ogg" : "") + fragment;
  return media;
}

// A click on a search hit starts the sound at once, and Safari allows that only within the click.
// The meeting's page then takes the element over.
export function startAhead(source, time) {
  const media = mediaFor(source, `#t=${time}`);
  globalThis.meetscopeAhead?.media.pause();
  globalThis.meetscopeAhead = { media, failure: media.play().catch((error) => error) };
  setTimeout(() => media.isConnected || media.pause(), 10_000);
}

function takeOver(source) {
  const ahead = globalThis.meetscopeAhead;
  globalThis.meetscopeAhead = null;
  if (ahead?.media.dataset.source === source) return ahead;
  ahead?.media.pause();
  return null;
}

export class Playback extends EventTarget {
  trouble = "";
  #silentTime = 0;
  #silentSince = null;
  #rate = 1;
  #spans = [];
  #frame = 0;

  // `soundStart` is the meeting's time at the start of the sound, which an export may have trimmed.
  constructor({ source, duration, soundStart = 0, begin = soundStart }, time) {
    super();
    this.soundStart = soundStart;
    this.source = source;
    this.begin = begin;
    this.duration = duration;
    const running = source && takeOver(source);
    this.media = running?.media ?? (source && mediaFor(source));
    if (this.media) {
      for (const name of ["play", "pause", "ended", "waiting", "playing"]) this.media.addEventListener(name, () => this.#changed());
      // Animation frames stop in a hidden tab, and highlights must still move on.
      this.media.addEventListener("timeupdate", () => this.#followSpans());
      this.media.addEventListener("error", () => this.#report(FAILED));
      this.media.addEventListener("click", () => this.media.controls || this.toggle());
    }
    running?.failure.then((error) => this.#explain(error));
    if (running) this.#changed();
    else this.#moveTo(time);
  }

  get time() {
    if (this.media) return this.media.currentTime + this.soundStart;
    const elapsed = this.#silentSince === null ? 0 : (performance.now() - this.#silentSince) / 1000;
    return Math.min(this.#silentTime + elapsed * this.#rate, this.duration);
  }

  get isPlaying() {
    return this.media ? !this.media.paused : this.#silentSince !== null;
  }

  get isWaiting() {
    return this.isPlaying && !this.trouble && this.media?.readyState < HTMLMediaElement.HAVE_FUTURE_DATA;
  }

  get rate() {
    return this.#rate;
  }

  set rate(rate) {
    this.#moveClock(this.time);
    this.#rate = rate;
    if (this.media) this.media.playbackRate = rate;
    this.#changed();
  }

  seek(time) {
    this.#spans = [];
    this.#moveTo(time);
  }

  // Go there and, if there is anything to hear, play.
  playFrom(time) {
    this.seek(time);
    if (this.media) this.play();
    this.dispatchEvent(new Event("jump"));
  }

  playSpans(spans) {
    if (!spans.length) return;
    this.seek(spans[0][0]);
    this.#spans = [...spans];
    this.play();
  }

  play() {
    this.trouble = "";
    if (this.media) this.media.play().catch((error) => this.#explain(error));
    else this.#silentSince ??= performance.now();
    this.#changed();
  }

  pause() {
    this.#silentTime = this.time;
    this.#silentSince = null;
    if (this.media) this.media.pause();
    this.#changed();
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  // A play that a pause cuts short fails too, and is no trouble.
  #explain(error) {
    if (!error || error.name === "AbortError") return;
    this.media.pause();
    this.#report(error.name === "NotAllowedError" ? REFUSED : FAILED);
  }

  #report(trouble) {
    this.trouble = trouble;
    this.#changed();
  }

  #moveClock(time) {
    this.#silentTime = time;
    if (this.#silentSince !== null) this.#silentSince = performance.now();
  }

  #moveTo(time) {
    const within = Math.min(Math.max(time, this.begin), this.duration);
    this.#moveClock(within);
    if (this.media) this.media.currentTime = within - this.soundStart;
    this.dispatchEvent(new Event("seek"));
    this.dispatchEvent(new Event("time"));
  }

  #followSpans() {
    if (!this.#spans.length || this.time < this.#spans[0][1]) return;
    this.#spans.shift();
    if (this.#spans.length) this.#moveTo(this.#spans[0][0]);
    else this.pause();
  }

  #changed() {
    this.dispatchEvent(new Event("state"));
    cancelAnimationFrame(this.#frame);
    const tick = () => {
      this.#followSpans();
      this.dispatchEvent(new Event("time"));
      if (!this.media && this.isPlaying && this.time >= this.duration) this.pause();
      else if (this.isPlaying) this.#frame = requestAnimationFrame(tick);
    };
    this.#frame = requestAnimationFrame(tick);
  }
}
