// Building blocks for every component. People's text only ever becomes text nodes.
import { here } from "./address.js";

// Okabe and Ito's colours, then Paul Tol's: told apart under each kind of colour blindness.
const PALETTE = [
  "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
  "#d55e00", "#8f7ad6", "#999933", "#aa4499", "#44aa99",
];
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  back: "M11 18V6l-8.5 6zm.5-6 8.5 6V6z",
  forward: "M4 18l8.5-6L4 6zm9-12v12l8.5-6z",
  plus: "M19 13h-6v6h-2v-6H5v-2h6V5h2v6h6z",
  minus: "M19 13H5v-2h14z",
  up: "M12 8l-6 6 1.4 1.400L12 10.800l4.6 4.600L18 14z",
  down: "M12 16l6-6-1.4-1.400L12 13.2 7.4 8.6 6 10z",
  bookmark: "M6 3h12v18l-6-4-6 4z",
  pencil: "M4 17v3h3L18 9l-3-3zM16 5l3 3 2-2-3-3z",
  check: "M9 16.2 4.8 12l-1.4 1.400L9 19 21 7l-1.4-1.400z",
  close: "M6.4 5 5 6.400l5.6 5.600L5 17.6 6.4 19l5.6-5.6 5.6 5.6 1.4-1.4-5.6-5.600L19 6.4 17.6 5 12 10.600z",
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

export const colourOf = (index) => (index == null || index < 0 ? "#8a8f98" : PALETTE[index % PALETTE.length]);

export const person = (name, colour) =>
  h("span.person", { title: name }, h("i.dot", { style: { background: colourOf(colour) } }), h("bdi", {}, name));

export function people(speakers, room) {
  const most = speakers.length === room + 1 ? room + 1 : room;
  const rest = speakers.slice(most).map(([name]) => name);
  return h(
    "span.people", {},
    speakers.slice(0, most).map(([name, colour]) => person(name, colour)),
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
  const href = inApp(address);
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    beforeLeaving?.();
    history.pushState({}, "", href);
    here.redraw();
  };
  return h(`a${selector}`, { href, onclick }, children);
}

// Streamlit calls a component again on the same DOM whenever its data changes.
export function mount(parent, content) {
  parent.querySelector(".meetscope")?.remove();
  parent.append(h(".meetscope", {}, content));
}

export function tabbed(tabs, view) {
  const panel = h(".panel", { role: "tabpanel", tabindex: 0 });
  const show = (chosen) => {
    view.tab = tabs[chosen][0];
    panel.setAttribute("aria-label", view.tab);
    panel.replaceChildren(...tabs[chosen][1].flat().filter(Boolean));
    buttons.forEach((button, index) => button.setAttribute("aria-selected", index === chosen));
  };
  const buttons = tabs.map(([name], index) => h("button", { role: "tab", onclick: () => show(index) }, name));
  show(Math.max(tabs.findIndex(([name]) => name === view.tab), 0));
  return h(".tabbed", {}, h(".tabs", { role: "tablist" }, buttons), panel);
}

// Fails with the server's own words.
export async function post(address, body) {
  const response = await fetch(inApp(address), { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 401) throw new Error("You have been signed out. Sign in again in another tab, and then try again here.");
  throw new Error(response ? await response.text() : "Meetscope cannot be reached. Is it still running?");
}
