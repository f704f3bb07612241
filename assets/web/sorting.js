// A table's order, kept in the address: a column's name in small letters, with a minus if it runs downwards.
import { here } from "./address.js";
import { h, mount } from "./dom.js";

export const byText = (a, b) => a.localeCompare(b, undefined, { numeric: true });

// The first column is of names, which start upwards.
export function sortableHeadings(names, order, onSorted) {
  const heading = (name) => {
    const word = name.toLowerCase();
    const direction = { [word]: "ascending", [`-${word}`]: "descending" }[order];
    const onclick = () => {
      const isDownwards = direction ? order === word : name !== names[0];
      here.step({ sort: isDownwards ? `-${word}` : word });
      onSorted();
    };
    const arrow = { ascending: " ↑", descending: " ↓" }[direction];
    return h("th", { "aria-sort": direction }, h("button.plain", { onclick }, name, arrow));
  };
  return names.map(heading);
}

// For a table that has all of its rows. `columns` has a comparison for each heading.
export function sortedHere(rows, columns, otherwise, onSorted) {
  const names = Object.keys(columns);
  const named = (order) => names.find((name) => name.toLowerCase() === order?.replace(/^-/, ""));
  const order = named(here.get("sort")) ? here.get("sort") : otherwise;
  const [compare, direction] = [columns[named(order)], order.startsWith("-") ? -1 : 1];
  return { headings: sortableHeadings(names, order, onSorted), sorted: rows.toSorted((a, b) => direction * compare(a, b)) };
}

// The first rows, as many as the address says under `name`, and the button that shows more.
export function paged(rows, atFirst, onMore, name = "shown") {
  const shown = Math.max(Number(here.get(name)) || 0, atFirst);
  const onclick = () => {
    here.note({ [name]: shown + 5 * atFirst });
    onMore();
  };
  return [rows.slice(0, shown), rows.length > shown && h("button.more", { onclick }, `Show more (${(rows.length - shown).toLocaleString("en")} left)`)];
}

// Drawing a table again would take the focus from the button that asked for it, whose arrow or count may change.
export function mountKeepingFocus(parent, content) {
  const buttons = () => [...parent.querySelectorAll("button")];
  const place = buttons().indexOf(parent.activeElement);
  mount(parent, content);
  buttons()[place]?.focus({ preventScroll: true });
}
