// The position in a meeting: the recording's if there is one, else a silent clock for reading along.
import { h, inApp } from "./dom.js";

// A click on a search hit starts the sound at once. The meeting's page then takes the element over.
export function startAhead(source, time) {
  const media = h("video", { src: inApp(source), playsinline: true });
  media.currentTime = time;
  media.addEventListener("seeked", () => media.play().catch(() => {}), { once: true });
  if (!time) media.play().catch(() => {});
  globalThis.meetscopeAhead?.pause();
  globalThis.meetscopeAhead = media;
  setTimeout(() => media.isConnected || media.pause(), 10_000);
}

function takeOver(source) {
  const ahead = globalThis.meetscopeAhead;
  globalThis.meetscopeAhead = null;
  if (ahead?.getAttribute("src") === inApp(source)) return ahead;
  ahead?.pause();
  return null;
}

export class Playback extends EventTarget {
  #silentTime = 0;
  #silentSince = null;
  #rate = 1;
  #spans = [];
  #frame = 0;

  // `soundStart` is the meeting's time at the start of the sound, which an export may have trimmed.
  constructor({ source, duration, soundStart = 0 }, time) {
    super();
    this.soundStart = soundStart;
    this.source = source;
    this.duration = duration;
    const running = source && takeOver(source);
    this.media = running || (source && h("video", { src: inApp(source), preload: "metadata", playsinline: true }));
    if (this.media) {
      for (const name of ["play", "pause", "ended"]) this.media.addEventListener(name, () => this.#changed());
      // Animation frames stop in a hidden tab, and highlights must still move on.
      this.media.addEventListener("timeupdate", () => this.#followSpans());
      this.media.addEventListener("error", () => this.dispatchEvent(new Event("failed")));
      this.media.addEventListener("click", () => this.toggle());
    }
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
  }

  playSpans(spans) {
    if (!spans.length) return;
    this.seek(spans[0][0]);
    this.#spans = [...spans];
    this.play();
  }

  play() {
    if (this.media) this.media.play().catch(() => {});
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

  #moveClock(time) {
    this.#silentTime = time;
    if (this.#silentSince !== null) this.#silentSince = performance.now();
  }

  #moveTo(time) {
    const within = Math.min(Math.max(time, 0), this.duration);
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
