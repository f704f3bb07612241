// Building blocks for every component. People's text only ever becomes text nodes.
import { here } from "./address.js";

// Okabe and Ito's six, which are told apart under each kind of colour blindness, and four unlike them.
const PALETTE = [
  "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8f7ad6", "#999933", "#b02a4f", "#8d6e63",
  // For large calls. Each lies as far as it can, in Oklab, from all before it.
  "#28e898", "#8030a8", "#e0b8f8", "#007000", "#c8d0a0", "#f8a098", "#a8c800", "#60e0e8", "#b848b0", "#306860",
  "#884800", "#d880f8", "#0090f8", "#78b898", "#685078", "#6058d8", "#28c058", "#707818", "#e04868", "#0098b8",
  "#b0a0d8", "#c89070", "#209000", "#f87060", "#f890d0", "#e8c838", "#906098", "#a02080", "#a0c8f8", "#2050c0",
];
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  back: "M11 18V6l-8.5 6zm.5-6 8.5 6V6z",
  forward: "M4 18l8.5-6L4 6zm9-12v12l8.5-6z",
  plus: "M19 13h-6v6h-2v-6H5v-2h6V5h2v6h6z",
  minus: "M19 13H5v-2h14z",
  up: "M12 8l-6 6 1.4 1.4L12 10.8l4.6 4.6L18 14z",
  down: "M12 16l6-6-1.4-1.4L12 13.2 7.4 8.6 6 10z",
  bookmark: "M6 3h12v18l-6-4-6 4z",
  pencil: "M4 17v3h3L18 9l-3-3zM16 5l3 3 2-2-3-3z",
  check: "M9 16.2 4.8 12l-1.4 1.4L9 19 21 7l-1.4-1.4z",
  search: "M10 3a7 7 0 1 0 4.2 12.6l5.1 5.1 1.4-1.4-5.1-5.1A7 7 0 0 0 10 3zm0 2a5 5 0 1 1 0 10 5 5 0 0 1 0-10z",
  share: "M11 15V6.8L8.4 9.4 7 8l5-5 5 5-1.4 1.4L13 6.8V15zM4 13h2v6h12v-6h2v8H4z",
  quote: "M4 6h7v7l-3 5H5l2-5H4zm9 0h7v7l-3 5h-3l2-5h-3z",
  sound: "M3 9h4l5-4v14l-5-4H3zm11 0a3.5 3.5 0 0 1 0 6zm0-5a8.2 8.2 0 0 1 0 16v-2a6.2 6.2 0 0 0 0-12z",
  silence: "M3 9h4l5-4v14l-5-4H3zm12.4-.5L14 9.9l2.1 2.1-2.1 2.1 1.4 1.4 2.1-2.1 2.1 2.1 1.4-1.4-2.1-2.1L21 9.9l-1.4-1.4-2.1 2.1z",
  larger: "M2 5h20v14H2zm2 2v10h16V7z",
  screen: "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z",
  close: "M6.4 5 5 6.4l5.6 5.6L5 17.6 6.4 19l5.6-5.6 5.6 5.6 1.4-1.4-5.6-5.6L19 6.4 17.6 5 12 10.6z",
};

export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child));
  return element;
}

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS(svg.namespaceURI, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export const iconButton = (name, label, onclick) =>
  h("button.icon", { type: "button", title: label, "aria-label": label, onclick }, icon(name));

export function copyButton(label, textToCopy) {
  const onclick = async () => {
    // The clipboard is closed to pages that come from another machine without HTTPS.
    const isCopied = await navigator.clipboard?.writeText(textToCopy()).then(() => true, () => false);
    if (!isCopied) {
      const box = button.parentNode.appendChild(h("textarea", {}, textToCopy()));
      box.select();
      document.execCommand("copy");
      box.remove();
    }
    button.style.minWidth = `${button.offsetWidth}px`;
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1500);
  };
  const button = h("button", { type: "button", onclick }, label);
  return button;
}

export const colourOf = (index) => (index == null || index < 0 ? "#8a8f98" : PALETTE[index % PALETTE.length]);

const badgeOf = (name, colour) => [h("i.dot", { style: { background: colourOf(colour) } }), h("bdi", {}, name)];
const personAddress = (name) => `/person?${new URLSearchParams({ name })}`;
const isInApp = () => "meetscopeRoot" in globalThis;

// Within a button or a link, or on every line: a click opens their page, but the keyboard has no stop here.
export function person(name, colour, hasPage) {
  if (!hasPage || !isInApp()) return h("span.person", { title: name }, badgeOf(name, colour));
  const onclick = (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey) open(inApp(personAddress(name)));
    else go(personAddress(name));
  };
  return h("span.person.known", { title: `${name}: open their page`, onclick }, badgeOf(name, colour));
}

export const personLink = (name, colour, hasPage) =>
  hasPage && isInApp() ? Object.assign(link(".person.known", personAddress(name), badgeOf(name, colour)), { title: name }) : person(name, colour);

export const speakerCalled = (speakers, name) => speakers.find(([own]) => own === name) ?? [name];

export function people(speakers, room, shownAs = person) {
  const most = speakers.length === room + 1 ? room + 1 : room;
  const rest = speakers.slice(most).map(([name]) => name);
  return h(
    "span.people", {},
    speakers.slice(0, most).map((speaker) => shownAs(...speaker)),
    rest.length > 0 && h("span.muted", { title: rest.join(", ") }, `+${rest.length}`),
  );
}

export function clock(time) {
  const whole = Math.max(0, Math.floor(time));
  const two = (value) => String(value).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

export function lengthText(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  return [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 && `${minutes % 60} min`].filter(Boolean).join(" ");
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const dateOf = (meeting) =>
  meeting.dateIsGuess
    ? h("span", { title: "A guess, from when the file was last changed" }, `${meeting.date} (guessed)`)
    : h("span", {}, meeting.date);

// Marks count code points, as Python does; JavaScript's own indices count UTF-16 units.
export function marked(text, marks) {
  if (!marks?.length) return [text];
  const letters = [...text];
  const pieces = [];
  let at = 0;
  for (const [from, to] of marks) {
    if (to <= at) continue;
    const begin = Math.max(from, at);
    pieces.push(letters.slice(at, begin).join(""), h("mark", {}, letters.slice(begin, to).join("")));
    at = to;
  }
  return [...pieces, letters.slice(at).join("")];
}

// The index of the last of these ascending values that is not above `value`, or -1.
export function lastAtOrBefore(values, value) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// Addresses are written from the app's root, as "/meeting?id=…". Behind a proxy that root has a path of its own.
export const inApp = (address) => (address.startsWith("/") ? (globalThis.meetscopeRoot ?? "") + address : address);

// A link within the app, which does not load the page again.
export function link(selector, address, children, beforeLeaving) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    beforeLeaving?.();
    go(address);
  };
  return h(`a${selector}`, { href: inApp(address), onclick }, children);
}

function go(address) {
  history.pushState({}, "", inApp(address));
  here.redraw();
}

// Streamlit calls a component again on the same DOM whenever its data changes.
export function mount(parent, content) {
  parent.querySelector(".meetscope")?.remove();
  parent.append(h(".meetscope", {}, content));
}

// Fails with the server's own words.
export async function post(address, body) {
  const response = await fetch(inApp(address), { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (response?.ok) return response;
  throw new Error(response ? await response.text() : "Meetscope cannot be reached. Is it still running?");
}

// Hands a response to the browser as a download.
export async function save(response, name = decodeURIComponent(response.headers.get("File-Name"))) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
