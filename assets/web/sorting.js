// A table's order, kept in the address: a column's name in small letters, with a minus if it runs downwards.
import { here } from "./address.js";
import { h } from "./dom.js";

// `columns` has a comparison for each heading. The first is of names, which start upwards.
export function sorting(columns, otherwise, onSorted) {
  const names = Object.keys(columns);
  const named = (word) => names.find((name) => name.toLowerCase() === word.replace(/^-/, ""));
  const word = named(here.get("sort") ?? "") ? here.get("sort") : otherwise;
  const [column, direction] = [named(word), word.startsWith("-") ? -1 : 1];

  const heading = (name) => {
    const isSorted = name === column;
    const onclick = ({ target }) => {
      const root = target.getRootNode();
      const isDownwards = isSorted ? direction > 0 : name !== names[0];
      here.step({ sort: `${isDownwards ? "-" : ""}${name.toLowerCase()}` });
      onSorted();
      root.querySelector("[aria-sort] button").focus();
    };
    const order = isSorted && (direction > 0 ? "ascending" : "descending");
    return h("th", { "aria-sort": order }, h("button.plain", { onclick }, name, isSorted && (direction > 0 ? " ↑" : " ↓")));
  };
  return { heading, sorted: (rows) => rows.toSorted((a, b) => direction * columns[column](a, b)) };
}

export const byText = (a, b) => a.localeCompare(b, undefined, { numeric: true });

// The first rows, as many as the address says under `name`, and the button that shows more.
export function paged(rows, atFirst, onMore, name = "shown") {
  const shown = Math.max(Number(here.get(name)) || 0, atFirst);
  const onclick = () => {
    here.note({ [name]: shown + 5 * atFirst });
    onMore();
  };
  return [rows.slice(0, shown), rows.length > shown && h("button.more", { onclick }, `Show more (${(rows.length - shown).toLocaleString("en")} left)`)];
}
