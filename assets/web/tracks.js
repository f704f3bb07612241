// The timeline's rows: chapters, involvement, debate, who speaks, chat, bookmarks, matches and the axis.
// Each can draw itself on a `scale`, and may say what lies at a time and where a click there goes.
import { timeTicks } from "./canvas.js";
import { clock, colourOf, counted, h, lastAtOrBefore, person } from "./dom.js";

const MOST_LANES = 10;
const CHAT_BAR_WIDTH = 6;
const [HOT, DEBATE, MATCH, WRITTEN] = ["#e4572e", "#0f8b8d", "#d99a00", "#7c7ff0"];

export function trackRows(data, view) {
  const hasCurves = data.hotSpots?.starts.length > 0;
  return [
    data.chapters.length > 1 && chapterRow(data.chapters),
    hasCurves && curveRow(data, "hot", HOT, data.hotSpots.probabilities, { label: "Involvement", help: "How likely it is that someone is amused, disagreeing or keen" }),
    hasCurves && curveRow(data, "debate", DEBATE, data.hotSpots.debates, { label: "Debate", help: "How likely it is that people are weighing one another's positions" }),
    ...lanes(data, view),
    data.chat.length > 0 && chatRow(data.chat),
    data.bookmarks.length > 0 && markRow("bookmarks", "Bookmarks", data.bookmarks, WRITTEN),
    view.found.stops.length > 0 && markRow("matches", view.found.isSimilar ? "Similar" : "Matches", view.found.stops, MATCH),
  ].filter(Boolean);
}

export function drawAxis(context, { x, from, to, width }) {
  context.globalAlpha = 0.75;
  for (const time of timeTicks(from, to, width / 70)) {
    const half = context.measureText(clock(time)).width / 2;
    context.fillRect(x(time), 0, 1, 4);
    context.fillText(clock(time), Math.min(Math.max(x(time) - half, 0), width - 2 * half), 14);
  }
}

const holding = (time) => ({ start, end }) => start <= time && time <= end;

function chapterRow(chapters) {
  const draw = (context, { x, width, ink }, height) => chapters.forEach((chapter, index) => {
    const [left, right] = [Math.max(x(chapter.start), 0), Math.min(x(chapter.end), width)];
    if (right - left < 2) return;
    context.fillStyle = index % 2 ? "#6366f124" : "#6366f13d";
    context.fillRect(left, 1, right - left - 1, height - 4);
    let title = chapter.title;
    const fits = (text) => context.measureText(text).width <= right - left - 8;
    if (!fits(title)) while (title && !fits(`${title}…`)) title = title.slice(0, -1);
    context.fillStyle = ink;
    if (title === chapter.title || title.length > 2) context.fillText(title === chapter.title ? title : `${title.trimEnd()}…`, left + 5, height / 2 - 1);
  });
  return { kind: "chapters", label: "Chapters", height: 26, draw, describe: (time) => [chapters.find(holding(time))?.title], target: (time) => chapters.findLast(({ start }) => start <= time) };
}

function curveRow({ hotSpots: { starts }, moments, talk }, kind, colour, values, texts) {
  const own = moments.filter(({ reasons }) => reasons.includes("debate") === (kind === "debate"));
  // The last window reaches past the last word, and the recording may run on for much longer.
  const [first, last] = [talk.reduce((least, [start]) => Math.min(least, start), Infinity), talk.reduce((most, [, end]) => Math.max(most, end), 0)];
  const draw = (context, { x }, height) => {
    const floor = height - 3;
    const y = (value) => floor - value * (floor - 2);
    const outline = new Path2D();
    outline.moveTo(x(first), floor);
    outline.lineTo(x(first), y(values[Math.max(lastAtOrBefore(starts, first - 22.5), 0)]));
    starts.forEach((start, index) => first < start + 30 && start + 30 < last && outline.lineTo(x(start + 30), y(values[index])));
    outline.lineTo(x(last), y(values[Math.max(lastAtOrBefore(starts, last - 22.5), 0)]));
    outline.lineTo(x(last), floor);
    context.fillStyle = `${colour}45`;
    context.fill(outline);
    context.clip(outline);
    context.fillStyle = colour;
    for (const { start, end } of own) context.fillRect(x(start), 0, Math.max(x(end) - x(start), 2), height);
  };
  const describe = (time) => {
    const percent = Math.round(100 * values[Math.max(lastAtOrBefore(starts, time - 22.5), 0)]);
    return first <= time && time <= last ? [`${percent}% likely to be ${kind === "hot" ? "a hot spot" : "a debate"}`, moments.find(holding(time))?.subject] : [];
  };
  return { kind, ...texts, height: 30, draw, describe };
}

function lanes({ speakers, talk, talkOrder, lines, isApproximate }, view) {
  const isCrowded = talkOrder.length > MOST_LANES;
  const shown = isCrowded && !view.showsEveryone ? talkOrder.slice(0, MOST_LANES - 1) : talkOrder;
  const lane = (label, spans) => ({
    kind: "speaker", label, height: 19,
    draw(context, { x, from, to, width }, height) {
      context.globalAlpha = 0.05;
      context.fillRect(0, 2, width, height - 4);
      context.globalAlpha = isApproximate ? 0.6 : 1;
      for (const [start, end, speaker] of spans) {
        if (end < from || start > to) continue;
        context.fillStyle = colourOf(speakers[speaker]?.[1]);
        context.fillRect(x(start), 2, Math.max(x(end) - x(start), 0.4), height - 4);
      }
    },
    describe(time) {
      const speaker = spans.find(([start, end]) => start <= time && time <= end)?.[2];
      const line = lines.speaker.findIndex((who, n) => who === speaker && lines.start[n] <= time && time <= lines.end[n]);
      return [speakers[speaker]?.[0], lines.text[line]?.slice(0, 160)];
    },
  });
  const toggle = (text) => h("button.plain", { "aria-expanded": String(Boolean(view.showsEveryone)), onclick: () => view.set("showsEveryone", !view.showsEveryone) }, text);
  const others = talk.filter(([, , speaker]) => !shown.includes(speaker));
  const rest = talkOrder.length > shown.length ? toggle(`${talkOrder.length - shown.length} others ▾`) : talkOrder.length ? "Unnamed" : "Speech";
  return [
    ...shown.map((speaker) => lane(person(...speakers[speaker]), talk.filter((span) => span[2] === speaker))),
    (others.length > 0 || !shown.length) && lane(rest, others),
    isCrowded && view.showsEveryone && { kind: "fewer", label: toggle("Fewer ▴"), height: 19, draw() {} },
  ];
}

function chatRow(chat) {
  const barOf = (time, { x }) => Math.floor(x(time) / CHAT_BAR_WIDTH);
  const near = (time, scale) => chat.filter(({ start }) => barOf(start, scale) === barOf(time, scale));
  const draw = (context, scale, height) => {
    const counts = new Map();
    for (const { start } of chat) counts.set(barOf(start, scale), (counts.get(barOf(start, scale)) ?? 0) + 1);
    const most = Math.max(...counts.values(), 2);
    context.fillStyle = WRITTEN;
    for (const [bar, count] of counts) {
      const tall = Math.max(((height - 5) * count) / most, 2);
      context.fillRect(bar * CHAT_BAR_WIDTH, height - 2 - tall, CHAT_BAR_WIDTH - 1, tall);
    }
  };
  const describe = (time, scale) => {
    const [first, ...more] = near(time, scale);
    return first ? [`${first.author}: ${first.text.slice(0, 160)}`, more.length > 0 && `and ${counted(more.length, "more message")}`] : [];
  };
  return { kind: "chat", label: "Chat", help: "How many messages were written", height: 28, draw, describe, target: (time, scale) => near(time, scale)[0] };
}

function markRow(kind, label, marks, colour) {
  const target = (time, { x }) => {
    const distance = (mark) => Math.abs(x(mark.start) - x(time));
    return marks.filter((mark) => distance(mark) < 6).sort((a, b) => distance(a) - distance(b))[0];
  };
  const draw = (context, { x }, height) => {
    context.fillStyle = colour;
    for (const { start } of marks) context.fillRect(x(start) - 1.5, 3, 3, height - 6);
  };
  return { kind, label, height: 18, draw, target, describe: (time, scale) => [target(time, scale)?.text?.slice(0, 160)] };
}
