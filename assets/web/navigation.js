// Makes one step of the history out of each thing that someone does, and keeps their place in each.
// Left alone, Streamlit makes no step of a typed query or a filter, and two of a click on the menu.
import { here } from "./address.js";
import { watchSession } from "./session.js";

const ACTS = ["pointerdown", "click", "keydown", "input"];
const LONGEST_DRAWING_MS = 10_000;
const scroller = () => document.querySelector('[data-testid="stMain"]');

export default function navigation({ data, parentElement }) {
  if (!Object.hasOwn(history, "pushState")) keepSteps();
  if (data.hasPassword) return watchSession(parentElement);
}

function keepSteps() {
  const { pushState, replaceState } = History.prototype;
  const place = new Place();
  let [hasActed, hasArrived] = [false, false];

  // The first change of address after an act is the step. The rest only complete it.
  history.pushState = history.replaceState = (_state, _title, address) => {
    const url = new URL(address, location.href);
    if (url.href === location.href) return;
    const isAnotherPage = url.pathname !== location.pathname;
    if (hasActed) {
      place.save();
      // How much of one list was shown says nothing of the next.
      pushState.call(history, {}, "", here.with({ shown: null }, url));
    } else if (hasArrived && [...new URL(location).searchParams.keys()].some((name) => !url.searchParams.has(name))) {
      // Streamlit drops each parameter that the page before had a widget for, but only when first asked.
      setTimeout(() => {
        here.redraw();
        hasArrived = false;
      });
    } else {
      replaceState.call(history, history.state, "", url);
    }
    hasActed = false;
    if (isAnotherPage) scroller()?.scrollTo(0, 0);
  };

  const act = () => {
    [hasActed, hasArrived] = [true, false];
    place.release();
  };
  for (const name of ACTS) addEventListener(name, act, { capture: true });
  addEventListener("click", followTheMenu, { capture: true });
  addEventListener("wheel", () => place.release(), { capture: true, passive: true });
  addEventListener("scroll", ({ target }) => target === scroller() && place.saveSoon(), { capture: true });
  addEventListener("popstate", ({ isTrusted }) => {
    [hasActed, hasArrived] = [false, true];
    if (isTrusted) place.restore();
  });
  place.restore();
}

// Streamlit's menu does nothing for the page that is open, and on a phone it goes on covering the page.
function followTheMenu(event) {
  const link = event.target.closest?.('a[data-testid$="NavLink"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  setTimeout(() => document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click());
  if (link.getAttribute("aria-current") !== "page") return;
  // The series follows, as it does to other pages.
  history.pushState({}, "", here.with({ series: here.get("series") }, link.href));
  setTimeout(here.redraw);
}

// How far the page is scrolled. The browser would keep that only for the window, which never scrolls here.
class Place {
  #saving = 0;
  #restoring = 0;

  save() {
    clearTimeout(this.#saving);
    if (!this.#restoring) here.remember("scrolled", scroller()?.scrollTop);
  }

  saveSoon() {
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => this.save(), 200);
  }

  // A page arrives in pieces, so this goes on while it grows, until its reader takes over.
  restore() {
    clearTimeout(this.#saving);
    this.release();
    const [top, until] = [here.recall("scrolled") ?? 0, performance.now() + LONGEST_DRAWING_MS];
    let height = 0;
    const follow = (now) => {
      if (scroller() && scroller().scrollHeight !== height) {
        height = scroller().scrollHeight;
        scroller().scrollTo(0, top);
      }
      this.#restoring = top && now < until ? requestAnimationFrame(follow) : 0;
    };
    follow(0);
  }

  release() {
    cancelAnimationFrame(this.#restoring);
    this.#restoring = 0;
  }
}
