// What the timeline and the matrices share: crisp canvases, the theme's colours, and a tooltip.
import { h } from "./dom.js";

const TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];

// Round times between two others, and no more of them than there is room for.
export function timeTicks(from, to, room) {
  const step = TICKS.find((tick) => (to - from) / tick < room) ?? TICKS.at(-1);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, n) => (first + n) * step);
}

export function contextOf(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  context.font = `12px ${style.fontFamily}`;
  context.textBaseline = "middle";
  const isDark = Number(style.color.match(/\d+/)[0]) > 128;
  return { context, width, height, ink: style.color, isDark };
}

// Draw now, and again whenever the size or the theme changes.
export function keepDrawn(canvas, draw, signal) {
  const sizes = new ResizeObserver(() => canvas.clientWidth && draw());
  sizes.observe(canvas);
  // The canvas has a transition on its colour only so that a change of theme raises this event.
  canvas.addEventListener("transitionend", draw, { signal });
  signal.addEventListener("abort", () => sizes.disconnect());
}

// `describe(x, y)` gives the tooltip's lines for a point of the canvas, or nothing.
export function withTooltip(canvas, describe) {
  const tip = h(".tooltip", { hidden: true });
  canvas.addEventListener("pointermove", (event) => {
    const lines = describe(event.offsetX, event.offsetY)?.filter((line) => line);
    tip.hidden = !lines?.length;
    if (tip.hidden) return;
    tip.replaceChildren(...lines.map((line) => h("div", {}, line)));
    const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8);
    const top = Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8);
    Object.assign(tip.style, { left: `${left}px`, top: `${top}px` });
  });
  canvas.addEventListener("pointerleave", () => (tip.hidden = true));
  return tip;
}
