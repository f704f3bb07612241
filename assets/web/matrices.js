// The two self-similarity matrices: every minute of the meeting against every other.
import { contextOf, keepDrawn, withTooltip } from "./canvas.js";
import { clock, h } from "./dom.js";

const RAMPS = {
  light: [[244, 245, 253], [150, 156, 240], [42, 36, 130]],
  dark: [[28, 30, 46], [88, 88, 210], [232, 234, 255]],
};

export function matrices(data, playback, signal) {
  const figure = (title, help, matrix, explain) =>
    h(
      "figure.matrix", {}, h("figcaption", { title: help }, title),
      matrix.why ? h("p.muted.empty", {}, matrix.why) : drawn(title, matrix, explain, data, playback, signal),
    );
  const key = h(
    "p.key", {},
    h("span", {}, "Each square compares two minutes:"), h("span", {}, "unlike", h("i.ramp"), "alike"),
    data.turnBoundaries.length > 0 && h("span", {}, h("i.dashed"), "turns change"),
    data.chapters.length > 1 && h("span", {}, h("i.diamond"), "new chapter"),
  );
  return [
    h(
      ".matrices", {},
      figure("Topics over time", "tf.idf self-similarity matrix (Renals and Ellis 2003)", data.topics, sharedWords),
      figure("Who talks with whom", "Symmetric KL divergence between speaker transition matrices, with BIC boundaries", data.turns, whoTalked),
    ),
    !(data.topics.why && data.turns.why) && key,
  ];
}

function sharedWords({ topics }, one, other) {
  const theirs = new Map(topics.minutes[other]);
  const shared = topics.minutes[one]
    .filter(([term]) => theirs.has(term))
    .sort(([a, aWeight], [b, bWeight]) => bWeight * theirs.get(b) - aWeight * theirs.get(a));
  const words = shared.slice(0, 6).map(([term]) => topics.words[term]).join(", ");
  return [words ? `${one === other ? "Main" : "Shared"} words: ${words}` : "No telling words in common"];
}

function whoTalked({ turns, speakers }, one, other) {
  const talkers = (minute) => turns.minutes[minute].map(([who, share]) => `${speakers[who][0]} ${share}%`).join(", ");
  return [...new Set([one, other])].map((minute) => `${clock(minute * 60)} · ${talkers(minute)}`);
}

function drawn(title, matrix, explain, data, playback, signal) {
  // One byte a cell: 0 for silence, then 1 (unlike) to 255 (alike).
  const cells = Uint8Array.from(atob(matrix.cells), (byte) => byte.charCodeAt(0));
  const size = Math.sqrt(cells.length);
  const canvas = h("canvas", { role: "img", "aria-label": `${title}: a grid that compares every two minutes` });
  const playhead = h(".playhead");
  const minuteAt = (offset) => matrix.first + Math.min(Math.max(Math.floor((offset / canvas.clientWidth) * size), 0), size - 1);
  const share = (time) => (time / 60 - matrix.first) / size;

  const tooltip = withTooltip(canvas, (x, y) => {
    const [column, row] = [minuteAt(x), minuteAt(y)];
    const heading = h("b", {}, [...new Set([column, row])].map((minute) => clock(minute * 60)).join(" and "));
    const isSilent = cells[(row - matrix.first) * size + column - matrix.first] === 0;
    return [heading, ...(isSilent ? ["Nothing is said to compare"] : explain(data, column, row))];
  });
  canvas.addEventListener("click", (event) => playback.playFrom(minuteAt(event.offsetX) * 60));
  const movePlayhead = () => (playhead.style.transform = `translateX(${share(playback.time) * canvas.side}px)`);
  playback.addEventListener("time", movePlayhead, { signal });
  keepDrawn(canvas, () => {
    paint(canvas, cells, size, data.turnBoundaries.map(share), data.chapters.slice(1).map(({ start }) => share(start)));
    movePlayhead();
  }, signal);

  const axis = [0, Math.round(size / 2), size].map((minute) => h("span", {}, clock((matrix.first + minute) * 60)));
  return [h(".square", {}, canvas, playhead), h(".axis", {}, axis), tooltip];
}

function paint(canvas, cells, size, boundaries, chapters) {
  const { context, width, ink, isDark } = contextOf(canvas);
  canvas.side = width;
  const ramp = RAMPS[isDark ? "dark" : "light"];
  const image = new ImageData(size, size);
  cells.forEach((cell, index) => {
    const place = ((cell - 1) / 254.01) * 2;
    const [low, high] = [ramp[Math.floor(place)], ramp[Math.floor(place) + 1]];
    for (let part = 0; cell && part < 3; part++) image.data[4 * index + part] = low[part] + (high[part] - low[part]) * (place % 1);
    image.data[4 * index + 3] = cell && 255;
  });
  const small = new OffscreenCanvas(size, size);
  small.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = size > width;
  context.drawImage(small, 0, 0, width, width);

  context.strokeStyle = ink;
  context.globalAlpha = 0.7;
  context.setLineDash([3, 3]);
  for (const at of boundaries) context.stroke(new Path2D(`M${Math.round(at * width) + 0.5} 0V${width}`));
  context.globalAlpha = 1;
  context.fillStyle = "#f0a500";
  for (const at of chapters) context.fill(new Path2D(`M${at * width} ${at * width - 5}l5 5-5 5-5-5z`));
}
