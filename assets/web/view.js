// What the reader has chosen on a meeting's page. It outlives a redraw, and tells the parts when it changes.
export const USUAL = { view: "recap", sensitivity: "5", chat: "beside", find: "", similar: "" };
export const NOTHING_FOUND = { stops: [], lines: {}, chat: {} };

export class View extends EventTarget {
  found = NOTHING_FOUND;
  stretch = null;

  constructor() {
    super();
    Object.assign(this, USUAL);
  }

  set(name, value) {
    this[name] = value;
    this.dispatchEvent(new Event(name));
  }

  // Calls `show` now, and after each change.
  watch(name, show, signal) {
    this.addEventListener(name, () => show(this[name]), { signal });
    show(this[name]);
  }
}

// The times at which the pattern of turns changes clearly enough for this sensitivity.
export function boundariesAt({ turnBoundaries, penalties }, sensitivity) {
  const penalty = penaltyAt(penalties, sensitivity);
  return turnBoundaries.filter(([, clarity]) => clarity > penalty).map(([time]) => time);
}

export const penaltyAt = (penalties, sensitivity) => penalties[sensitivity - 1] ?? penalties[USUAL.sensitivity - 1];
