// One zoomable time axis: chapters, involvement, debate, who speaks, turn boundaries, matches and the playhead.
import { contextOf, keepDrawn, withTooltip } from "./canvas.js";
import { clock, colourOf, h, lastAtOrBefore, person } from "./dom.js";

const MOST_LANES = 10;
const SHORTEST_VIEW = 20;
const TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];
const HOT = "#e4572e";
const DEBATE = "#0f8b8d";
const MATCH = "#d99a00";

export class Timeline {
  constructor(data, playback, view, signal) {
    Object.assign(this, { data, playback, view });
    this.whole = [data.begin, data.duration];
    view.range ??= [...this.whole];
    this.rows = this.#layOut();
    const height = this.rows.at(-1).top + this.rows.at(-1).height;
    this.canvas = h("canvas", {
      style: { height: `${height}px` }, tabindex: 0, role: "slider", "aria-label": "Timeline",
      "aria-valuemin": Math.floor(data.begin), "aria-valuemax": Math.ceil(data.duration), "aria-valuenow": 0,
    });
    this.playhead = h(".playhead");
    const labels = this.rows.map((row) =>
      h(".label", { style: { height: `${row.height}px` }, title: row.help, "data-row": row.kind }, row.label));
    const tooltip = withTooltip(this.canvas, (x, y) => this.#describe(x, y));
    this.element = h(".timeline", {}, h(".labels", {}, labels), h(".tracks", {}, this.canvas, this.playhead), tooltip);

    keepDrawn(this.canvas, () => this.draw(), signal);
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

  draw() {
    const { context, width, height, ink } = contextOf(this.canvas);
    this.width = width;
    for (const row of this.rows) {
      context.save();
      context.translate(0, row.top);
      context.fillStyle = ink;
      row.draw(context, row.height, ink);
      context.restore();
    }
    const lanes = this.rows.filter((row) => row.kind === "speaker");
    context.strokeStyle = ink;
    context.globalAlpha = 0.6;
    context.setLineDash([3, 3]);
    for (const time of this.data.turnBoundaries) {
      const x = Math.round(this.#x(time)) + 0.5;
      context.beginPath();
      context.moveTo(x, lanes[0].top);
      context.lineTo(x, height - this.rows.at(-1).height);
      context.stroke();
    }
    this.#movePlayhead();
  }

  #layOut() {
    const { data } = this;
    const marks = [...data.bookmarks, ...data.chat];
    const curve = (kind, label, help, values, colour) => {
      const moments = data.moments.filter(({ reasons }) => reasons.includes("debate") === (kind === "debate"));
      return { kind, label, help, values, height: 30, draw: (c, tall) => this.#drawCurve(c, tall, values, colour, moments) };
    };
    const rows = [
      data.chapters.length > 1 && { kind: "chapters", label: "Chapters", height: 26, draw: (...all) => this.#drawChapters(...all) },
      data.hotSpots && curve("hot", "Involvement", "How likely it is that someone is amused, disagreeing or keen", data.hotSpots.probabilities, HOT),
      data.hotSpots && curve("debate", "Debate", "How likely it is that people are weighing one another's positions", data.hotSpots.debates, DEBATE),
      ...this.#lanes(),
      data.matches.length > 0 && { kind: "matches", label: "Matches", height: 18, draw: (c, tall) => this.#drawMarks(c, tall, data.matches, MATCH) },
      marks.length > 0 && { kind: "marks", label: data.chat.length ? "Chat, bookmarks" : "Bookmarks", height: 18, draw: (c, tall) => this.#drawMarks(c, tall, marks, "#7c7ff0") },
      { kind: "axis", label: "", height: 22, draw: (...all) => this.#drawAxis(...all) },
    ].filter(Boolean);
    let top = 0;
    for (const row of rows) [row.top, top] = [top, top + row.height];
    return rows;
  }

  #lanes() {
    const { speakers, talk } = this.data;
    const order = this.data.talkOrder;
    const shown = order.length > MOST_LANES ? order.slice(0, MOST_LANES - 1) : order;
    const others = talk.filter(([, , speaker]) => !shown.includes(speaker));
    const lane = (label, spans) => ({ kind: "speaker", label, spans, height: 19, draw: (c, tall) => this.#drawTalk(c, tall, spans) });
    const rest = order.length > shown.length ? `${order.length - shown.length} others` : order.length ? "Unnamed" : "Speech";
    return [
      ...shown.map((speaker) => lane(person(...speakers[speaker]), talk.filter((span) => span[2] === speaker))),
      ...(others.length || !shown.length ? [lane(rest, others)] : []),
    ];
  }

  #drawChapters(context, height, ink) {
    this.data.chapters.forEach((chapter, index) => {
      const [left, right] = [Math.max(this.#x(chapter.start), 0), Math.min(this.#x(chapter.end), this.width)];
      if (right - left < 2) return;
      context.fillStyle = index % 2 ? "#6366f124" : "#6366f13d";
      context.fillRect(left, 1, right - left - 1, height - 4);
      let title = chapter.title;
      while (title && context.measureText(`${title}…`).width > right - left - 8) title = title.slice(0, -1);
      context.fillStyle = ink;
      const text = title === chapter.title ? title : title.length > 4 ? `${title.trimEnd()}…` : String(index + 1);
      if (right - left > 16) context.fillText(text, left + 5, height / 2 - 1);
    });
  }

  #drawCurve(context, height, probabilities, colour, moments) {
    const { starts } = this.data.hotSpots;
    const floor = height - 3;
    const outline = new Path2D();
    outline.moveTo(this.#x(this.whole[0]), floor);
    outline.lineTo(this.#x(this.whole[0]), floor - probabilities[0] * (floor - 2));
    starts.forEach((start, index) => outline.lineTo(this.#x(start + 30), floor - probabilities[index] * (floor - 2)));
    outline.lineTo(this.#x(this.whole[1]), floor - probabilities.at(-1) * (floor - 2));
    outline.lineTo(this.#x(this.whole[1]), floor);
    context.fillStyle = `${colour}45`;
    context.fill(outline);
    context.clip(outline);
    context.fillStyle = colour;
    for (const { start, end } of moments) {
      context.fillRect(this.#x(start), 0, Math.max(this.#x(end) - this.#x(start), 2), height);
    }
  }

  #drawTalk(context, height, spans) {
    context.globalAlpha = 0.05;
    context.fillRect(0, 2, this.width, height - 4);
    context.globalAlpha = this.data.isApproximate ? 0.6 : 1;
    const [from, to] = this.view.range;
    for (const [start, end, speaker] of spans) {
      if (end < from || start > to) continue;
      context.fillStyle = colourOf(this.data.speakers[speaker]?.[1]);
      context.fillRect(this.#x(start), 2, Math.max(this.#x(end) - this.#x(start), 0.4), height - 4);
    }
  }

  #drawMarks(context, height, marks, colour) {
    context.fillStyle = colour;
    for (const { start } of marks) context.fillRect(this.#x(start) - 1.5, 3, 3, height - 6);
  }

  #drawAxis(context) {
    const [from, to] = this.view.range;
    const step = TICKS.find((tick) => (tick / (to - from)) * this.width > 70) ?? TICKS.at(-1);
    context.globalAlpha = 0.75;
    for (let time = Math.ceil(from / step) * step; time <= to; time += step) {
      const [x, half] = [this.#x(time), context.measureText(clock(time)).width / 2];
      context.fillRect(x, 0, 1, 4);
      context.fillText(clock(time), Math.min(Math.max(x - half, 0), this.width - 2 * half), 14);
    }
  }

  #describe(x, y) {
    const time = this.#time(x);
    const row = this.rows.findLast(({ top }) => top <= y) ?? this.rows[0];
    const { chapters, hotSpots, moments, lines, turnBoundaries } = this.data;
    const within = ({ start, end }) => start <= time && time <= end;
    const chance = (what) => {
      const probability = row.values[Math.max(lastAtOrBefore(hotSpots.starts, time - 22.5), 0)];
      return [`${Math.round(100 * probability)}% likely to be ${what}`, moments.find(within)?.subject];
    };
    const details = {
      chapters: () => [chapters.find(within)?.title],
      hot: () => chance("a hot spot"),
      debate: () => chance("a debate"),
      speaker: () => {
        const speaker = row.spans.find(([start, end]) => start <= time && time <= end)?.[2];
        const line = lines.speaker.findIndex((who, n) => who === speaker && lines.start[n] <= time && time <= lines.end[n]);
        const isAtBoundary = turnBoundaries.some((boundary) => Math.abs(this.#x(boundary) - x) < 4);
        return [lines.text[line]?.slice(0, 160), isAtBoundary && "The pattern of turns changes here"];
      },
      marks: () => [this.#markAt(row, x)?.text.slice(0, 160)],
    };
    return [h("b", {}, clock(time)), ...(details[row.kind]?.() ?? [])];
  }

  #markAt(row, x) {
    const marks = { matches: this.data.matches, marks: [...this.data.bookmarks, ...this.data.chat] }[row.kind] ?? [];
    const distance = (mark) => Math.abs(this.#x(mark.start) - x);
    return marks.filter((mark) => distance(mark) < 6).sort((a, b) => distance(a) - distance(b))[0];
  }

  #listen() {
    const { canvas } = this;
    let grip = null;
    canvas.addEventListener("pointerdown", (event) => {
      grip = { x: event.clientX, from: this.view.range[0], hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!grip || !event.buttons || !(grip.hasMoved ||= Math.abs(event.clientX - grip.x) > 5)) return;
      const length = this.view.range[1] - this.view.range[0];
      this.#show(grip.from - ((event.clientX - grip.x) / this.width) * length, length);
    });
    canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
      const row = this.rows.findLast(({ top }) => top <= y) ?? this.rows[0];
      const time = this.#time(x);
      const chapter = row.kind === "chapters" && this.data.chapters.findLast(({ start }) => start <= time);
      if (!grip?.hasMoved) this.playback.playFrom((chapter || this.#markAt(row, x))?.start ?? time);
      grip = null;
    });
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 200), this.#time(event.offsetX));
    });
  }

  #show(from, length) {
    const start = Math.min(Math.max(from, this.whole[0]), this.whole[1] - length);
    this.view.range = [start, start + length];
    this.draw();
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
