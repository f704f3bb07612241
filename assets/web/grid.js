// A matrix of every minute against every other, with its axes, its chapters and the turn boundaries.
import { contextOf, keepDrawn, timeTicks, withTooltip } from "./canvas.js";
import { clock, h } from "./dom.js";
import { boundariesAt } from "./view.js";

const RAMPS = {
  light: [[244, 245, 253], [150, 156, 240], [42, 36, 130]],
  dark: [[28, 30, 46], [88, 88, 210], [232, 234, 255]],
};
const BOUNDARY = "#f27200";
const NAME_HEIGHT = 19;
const NUMBER_WIDTH = 18;
const SMALLEST_WITH_NAMES = 380;

export function grid({ data, playback, view, signal }, name, matrix, { explain, framesReturns, onPaint }) {
  // One byte a cell: 0 for silence, then 1 (unlike) to 255 (alike).
  const cells = Uint8Array.from(atob(matrix.cells), (byte) => byte.charCodeAt(0));
  const size = Math.sqrt(cells.length);
  const canvas = h("canvas", { role: "img", "aria-label": `${name}: a grid that compares every two minutes` });
  const [across, down, names, now] = [h(".axis.across"), h(".axis.down"), h(".names"), h(".spot")];
  const numbered = h("p.numbered");
  const minuteAt = (offset) => matrix.first + Math.min(Math.max(Math.floor((offset / canvas.clientWidth) * size), 0), size - 1);
  const share = (time) => Math.min(Math.max((time / 60 - matrix.first) / size, 0), 1);
  const chapters = data.chapters.length > 1 ? data.chapters.map((one, n) => ({ ...one, number: n + 1, from: share(one.start), to: share(one.end) })) : [];

  const tooltip = withTooltip(canvas, (x, y) => {
    const [column, row] = [minuteAt(x), minuteAt(y)];
    const heading = h("b", {}, [...new Set([column, row])].map((minute) => clock(minute * 60)).join(" and "));
    const isSilent = cells[(row - matrix.first) * size + column - matrix.first] === 0;
    return [heading, ...(isSilent ? ["Nothing is said to compare"] : explain(data, column, row))];
  });
  canvas.addEventListener("click", (event) => playback.playFrom(minuteAt(event.offsetX) * 60));

  let side = 0;
  const movePlayhead = () => (now.style.translate = `${share(playback.time) * side}px ${share(playback.time) * side}px`);
  const draw = () => {
    if (!canvas.clientWidth) return;
    const { context, width, ink, isDark } = contextOf(canvas);
    side = width;
    paintCells(context, side, cells, RAMPS[isDark ? "dark" : "light"]);
    const outline = (path, colour, thickness) => {
      // A rim in the paper's colour keeps a line in sight on any cell.
      for (const [strokeStyle, lineWidth] of [[isDark ? "#000a" : "#fffb", thickness + 2], [colour, thickness]]) {
        Object.assign(context, { strokeStyle, lineWidth }).stroke(new Path2D(path));
      }
    };
    const at = (part) => Math.round(part * side);
    const frame = (column, row) => `M${at(column.from) + 0.5} ${at(row.from) + 0.5}H${at(column.to) + 0.5}V${at(row.to) + 0.5}H${at(column.from) + 0.5}z`;
    outline(chapters.map((one) => frame(one, one)).join(""), ink, 1);
    const returning = framesReturns ? chapters.filter(({ returnsTo }) => returnsTo !== null) : [];
    context.setLineDash([4, 3]);
    outline(returning.map((one) => frame(one, chapters[one.returnsTo]) + frame(chapters[one.returnsTo], one)).join(""), ink, 1);
    context.setLineDash([]);
    outline(boundariesAt(data, view.sensitivity).map((time) => `M${at(share(time))} 0V${side}`).join(""), BOUNDARY, 2);
    const ticks = timeTicks(matrix.first * 60, (matrix.first + size) * 60, side / 60).filter((time) => time <= data.duration);
    across.replaceChildren(...ticks.map((time) => h("span", { style: { left: `${100 * share(time)}%` } }, clock(time))));
    down.replaceChildren(...ticks.map((time) => h("span", { style: { top: `${100 * share(time)}%` } }, clock(time))));
    // Names would hide a small matrix, so its blocks have numbers, which are explained below it.
    const isSmall = side < SMALLEST_WITH_NAMES;
    names.replaceChildren(...(isSmall ? numbersOf : namesOf)(chapters, side));
    numbered.replaceChildren(...(isSmall ? chapters : []).map(({ title, number }) => h("span", {}, h("b", {}, String(number)), " ", h("bdi", {}, title))));
    movePlayhead();
    onPaint(isDark);
  };
  playback.addEventListener("time", movePlayhead, { signal });
  view.addEventListener("sensitivity", draw, { signal });
  keepDrawn(canvas, draw, signal);
  return [h(".plot", {}, across, down, h(".square", {}, canvas, names, now), tooltip), numbered];
}

function paintCells(context, side, cells, ramp) {
  const size = Math.sqrt(cells.length);
  const image = new ImageData(size, size);
  cells.forEach((cell, index) => {
    const place = ((cell - 1) / 254.01) * 2;
    const [low, high] = [ramp[Math.floor(place)], ramp[Math.floor(place) + 1]];
    for (let part = 0; cell && part < 3; part++) image.data[4 * index + part] = low[part] + (high[part] - low[part]) * (place % 1);
    image.data[4 * index + 3] = cell && 255;
  });
  const small = new OffscreenCanvas(size, size);
  small.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = size > side;
  context.drawImage(small, 0, 0, side, side);
}

// Each name touches its block on the side with more room. The matrix is symmetric, so what a name
// covers shows across the diagonal. Where names would overlap, the longer chapter keeps its own.
function namesOf(chapters, side) {
  const placed = [];
  for (const chapter of [...chapters].sort((a, b) => b.to - b.from - (a.to - a.from))) {
    const top = Math.min(Math.max(((chapter.from + chapter.to) / 2) * side - NAME_HEIGHT / 2, 0), side - NAME_HEIGHT);
    const places = [{ edge: "left", room: 1 - chapter.to }, { edge: "right", room: chapter.from }].sort((a, b) => b.room - a.room);
    const isFree = ({ edge, room }) => room * side > 50 && !placed.some((other) => other.edge === edge && Math.abs(other.top - top) < NAME_HEIGHT);
    const place = places.find(isFree) ?? (places[0].room * side <= 50 && { edge: "left", room: 1 - chapter.from });
    if (place) placed.push({ ...chapter, ...place, top });
  }
  return placed.map(({ title, edge, room, top }) => {
    const style = { top: `${top}px`, [edge]: `calc(${100 * (1 - room)}% + 3px)`, maxWidth: `calc(${100 * room}% - 5px)` };
    return h("bdi", { style }, title);
  });
}

// Each number lies on an outer corner of its block or, if both are taken, farther out from the diagonal.
function numbersOf(chapters, side) {
  const within = (place) => Math.min(Math.max(place, NUMBER_WIDTH / 2), side - NUMBER_WIDTH / 2);
  const taken = [];
  const isFree = ([x, y]) => taken.every((other) => Math.hypot(other[0] - x, other[1] - y) >= NUMBER_WIDTH);
  return chapters.map(({ from, to, number }) => {
    const [middle, corner] = [((from + to) / 2) * side, Math.max(((to - from) / 2) * side, NUMBER_WIDTH * 0.6)];
    const offsets = Array.from({ length: side / 4 }, (_, step) => [corner + 2 * step, -corner - 2 * step]).flat();
    const places = offsets.map((offset) => [within(middle + offset), within(middle - offset)]);
    const [x, y] = places.find(isFree) ?? places[0];
    taken.push([x, y]);
    return h("b", { style: { left: `${x}px`, top: `${y}px` } }, String(number));
  });
}
