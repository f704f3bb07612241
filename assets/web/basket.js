// What someone has ticked for a briefing. Their browser keeps it, as ids and times, for all of its tabs.
import { h, inApp, link } from "./dom.js";

const BASKET_CHANGED = "meetscope-basket";
const basketName = () => `meetscope-briefing ${inApp("/")}`;
const nameOfPick = (pick) => JSON.stringify(pick, Object.keys(pick).sort());

export const basket = {
  picks: () => JSON.parse(localStorage.getItem(basketName())) ?? [],
  has: (pick) => basket.picks().map(nameOfPick).includes(nameOfPick(pick)),

  set(picks, areIn) {
    const named = new Set(picks.map(nameOfPick));
    const others = basket.picks().filter((pick) => !named.has(nameOfPick(pick)));
    localStorage.setItem(basketName(), JSON.stringify(areIn ? [...others, ...picks] : others));
    dispatchEvent(new Event(BASKET_CHANGED));
  },

  // Calls `show` now, and at each change here or in another tab, until the element is gone.
  watch(element, show) {
    const [watching, alive] = [new AbortController(), new WeakRef(element)];
    element.showBasket = show;
    const changed = () => (alive.deref() ? alive.deref().showBasket() : watching.abort());
    for (const name of [BASKET_CHANGED, "storage"]) addEventListener(name, changed, { signal: watching.signal });
    show();
    return element;
  },
};

// A box that puts these picks in the briefing. The one that was ticked last offers the way there.
export function tick(picks, label = "Briefing") {
  const box = h("input", { type: "checkbox" });
  const way = link(".out", "/briefing", "");
  let wasTickedLast = false;
  box.addEventListener("change", () => {
    wasTickedLast = box.checked;
    basket.set(picks, box.checked);
    wasTickedLast = false;
  });
  return basket.watch(h("span.tick", {}, way, h("label", { title: "Put this in your briefing" }, box, label)), () => {
    box.checked = picks.every(basket.has);
    way.hidden = !wasTickedLast;
    way.textContent = `Open the briefing (${basket.picks().length})`;
  });
}
