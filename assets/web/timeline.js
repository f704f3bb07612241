// One zoomable time axis for all of the tracks. A click plays, and a drag selects a stretch.
import { contextOf, keepDrawn, withTooltip } from "./canvas.js";
import { clock, h, iconButton } from "./dom.js";
import { snapped } from "./stretch.js";
import { drawAxis, trackRows } from "./tracks.js";
import { boundariesAt } from "./view.js";

const SHORTEST_VIEW = 20;
const SNAP_PIXELS = 6;

export class Timeline {
  constructor({ data, playback, view, signal }) {
    Object.assign(this, { data, playback, view });
    this.whole = [data.begin, data.duration];
    view.range ??= [...this.whole];
    this.canvas = h("canvas", {
      tabindex: 0, role: "slider", "aria-label": "Timeline",
      "aria-valuemin": Math.floor(data.begin), "aria-valuemax": Math.ceil(data.duration), "aria-valuenow": 0,
    });
    [this.labels, this.playhead, this.selection] = [h(".labels"), h(".playhead"), h(".selection")];
    const zooming = [iconButton("minus", "Zoom out (−)", () => this.zoom(0.5)), iconButton("plus", "Zoom in (+), then drag the times to move", () => this.zoom(2))];
    this.axis = { kind: "axis", label: zooming, height: 26, draw: drawAxis };
    const tooltip = withTooltip(this.canvas, (x, y) => this.#describe(x, y));
    this.element = h(".timeline", {}, this.labels, h(".tracks", {}, this.canvas, this.selection, this.playhead), tooltip);

    this.#layOut();
    for (const name of ["found", "showsEveryone"]) view.addEventListener(name, () => this.#layOut(), { signal });
    view.addEventListener("sensitivity", () => this.#draw(), { signal });
    view.addEventListener("stretch", () => this.#showSelection(view.stretch), { signal });
    keepDrawn(this.canvas, () => this.#draw(), signal);
    playback.addEventListener("time", () => this.#movePlayhead(), { signal });
    playback.addEventListener("seek", () => this.#reveal(), { signal });
    this.#listen();
  }

  zoom(factor, around = this.playback.time) {
    const [from, to] = this.view.range;
    const length = Math.min(Math.max((to - from) / factor, SHORTEST_VIEW), this.whole[1] - this.whole[0]);
    const share = Math.min(Math.max((around - from) / (to - from), 0), 1);
    this.#show(around - share * length, length);
  }

  #layOut() {
    this.rows = [...trackRows(this.data, this.view), this.axis];
    let top = 0;
    for (const row of this.rows) [row.top, top] = [top, top + row.height];
    this.canvas.style.height = `${top}px`;
    this.labels.replaceChildren(...this.rows.map((row) =>
      h(".label", { style: { height: `${row.height}px` }, title: row.help, "data-row": row.kind }, row.label)));
    if (this.canvas.clientWidth) this.#draw();
  }

  #draw() {
    const { context, width, ink } = contextOf(this.canvas);
    const [from, to] = this.view.range;
    this.width = width;
    this.scale = { from, to, width, ink, x: (time) => this.#x(time) };
    for (const row of this.rows) {
      context.save();
      context.translate(0, row.top);
      context.fillStyle = ink;
      row.draw(context, this.scale, row.height);
      context.restore();
    }
    const lanes = this.rows.filter((row) => row.kind === "speaker");
    context.strokeStyle = ink;
    context.globalAlpha = 0.6;
    context.setLineDash([3, 3]);
    this.boundaries = boundariesAt(this.data, this.view.sensitivity);
    for (const time of this.boundaries) {
      context.stroke(new Path2D(`M${Math.round(this.#x(time)) + 0.5} ${lanes[0].top}V${lanes.at(-1).top + lanes.at(-1).height}`));
    }
    this.#showSelection(this.view.stretch);
    this.#movePlayhead();
  }

  #rowAt(y) {
    return this.rows.findLast(({ top }) => top <= y) ?? this.rows[0];
  }

  #describe(x, y) {
    const [time, row] = [this.#time(x), this.#rowAt(y)];
    const isAtBoundary = row.kind === "speaker" && this.boundaries.some((boundary) => Math.abs(this.#x(boundary) - x) < 4);
    return [h("b", {}, clock(time)), ...(row.describe?.(time, this.scale) ?? []), isAtBoundary && "The pattern of turns changes here"];
  }

  #listen() {
    const { canvas, view } = this;
    const length = () => view.range[1] - view.range[0];
    const isZoomed = () => length() < this.whole[1] - this.whole[0] - 0.01;
    // A pixel can be many seconds, and what is shared should not start with the tail of someone's sentence.
    const dragged = (x) => {
      const ends = [grip.time, Math.min(Math.max(this.#time(x), view.range[0]), view.range[1])].sort((a, b) => a - b);
      return snapped(this.data, ends, (SNAP_PIXELS * length()) / this.width);
    };
    let grip = null;
    canvas.addEventListener("pointerdown", ({ offsetX: x, offsetY: y, pointerId, pointerType }) => {
      const pans = isZoomed() && (this.#rowAt(y) === this.axis || pointerType === "touch");
      grip = { x, time: this.#time(x), from: view.range[0], pans, hasMoved: false };
      canvas.setPointerCapture(pointerId);
    });
    canvas.addEventListener("pointermove", ({ offsetX: x, pointerId }) => {
      if (!canvas.hasPointerCapture(pointerId) || !(grip.hasMoved ||= Math.abs(x - grip.x) > 5)) return;
      if (grip.pans) this.#show(grip.from - ((x - grip.x) / this.width) * length(), length());
      else this.#showSelection(dragged(x));
    });
    canvas.addEventListener("pointerup", ({ offsetX: x }) => {
      if (!grip?.hasMoved || grip.pans) return;
      const [start, end] = dragged(x);
      view.set("stretch", end - start >= 1 ? [start, end] : null);
      if (!this.playback.isPlaying) this.playback.seek(start);
    });
    canvas.addEventListener("pointercancel", () => this.#showSelection(view.stretch));
    canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
      if (!grip?.hasMoved) this.playback.playFrom(this.#rowAt(y).target?.(this.#time(x), this.scale)?.start ?? this.#time(x));
    });
    canvas.addEventListener("wheel", (event) => {
      const zooms = event.ctrlKey || event.metaKey;
      if (!zooms && !(isZoomed() && Math.abs(event.deltaX) > Math.abs(event.deltaY))) return;
      event.preventDefault();
      if (zooms) this.zoom(Math.exp(-event.deltaY / 200), this.#time(event.offsetX));
      else this.#show(view.range[0] + (event.deltaX / this.width) * length(), length());
    });
  }

  #show(from, length) {
    const start = Math.min(Math.max(from, this.whole[0]), this.whole[1] - length);
    this.view.range = [start, start + length];
    this.#draw();
  }

  #showSelection(stretch) {
    this.selection.hidden = !stretch;
    if (stretch) Object.assign(this.selection.style, { left: `${this.#x(stretch[0])}px`, width: `${this.#x(stretch[1]) - this.#x(stretch[0])}px` });
  }

  #reveal() {
    const [from, to] = this.view.range;
    const { time } = this.playback;
    if (time < from || time > to) this.#show(time - (to - from) / 4, to - from);
  }

  #movePlayhead() {
    const { time, isPlaying } = this.playback;
    const [, to] = this.view.range;
    if (isPlaying && time > to && time < to + 1 && to < this.whole[1] - 0.01) this.#reveal();
    this.playhead.style.transform = `translateX(${this.#x(time)}px)`;
    if (Math.floor(time) === this.second) return;
    this.second = Math.floor(time);
    this.canvas.setAttribute("aria-valuenow", this.second);
    this.canvas.setAttribute("aria-valuetext", clock(time));
  }

  #x(time) {
    const [from, to] = this.view.range;
    return ((time - from) / (to - from)) * this.width;
  }

  #time(x) {
    const [from, to] = this.view.range;
    return from + (x / this.width) * (to - from);
  }
}
