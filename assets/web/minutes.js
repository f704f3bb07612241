// The summary, and the decisions and actions with the forms that change them.
import { counted, h, iconButton, person, speakerCalled } from "./dom.js";

const OUTCOME_KINDS = { decision: "Decision", action: "Action" };

export function minutes(data, playable, drafts, view) {
  const quoted = (speaker, text) => h("span.quote", {}, h("bdi", {}, `“${text}”`), " ", speaker && h("span.muted.by", {}, person(...speakerCalled(data.speakers, speaker))));
  const point = ({ start, speaker, subject, quote }, n) => [
    subject !== data.summary[n - 1]?.subject && h("h4", { dir: "auto" }, subject),
    playable(start, quoted(speaker, quote)),
  ];
  const outcome = (one) => {
    const about = h(
      "span.about", {},
      h(`span.badge.${one.kind}`, {}, OUTCOME_KINDS[one.kind]), one.state === "done" && h("span.badge", {}, "Done"),
      one.owner && h("b", {}, person(...speakerCalled(data.speakers, one.owner))), one.due && h("span.due", {}, one.due),
      h("span.muted", { dir: "auto" }, !one.quotes.length ? "added" : one.is_reworded ? "reworded" : one.subject),
    );
    const words = one.is_reworded ? h("bdi", {}, one.text) : one.quotes.map(({ speaker, text }) => quoted(speaker !== one.owner || one.quotes.length > 1 ? speaker : null, text));
    const tools = drafts && h(
      ".tools", {},
      !one.is_sure && drafts.button("check", `Keep this ${one.kind}`, { action: "edit outcome", seen: one, details: {} }),
      one.is_sure && one.state === "open" && drafts.button("check", "Tick this action off", { action: "edit outcome", seen: one, details: { state: "done" } }),
      iconButton("pencil", `Change this ${one.kind}`, () => row.after(outcomeForm(one, drafts))),
      drafts.button("close", `Dismiss this ${one.kind}`, { action: "dismiss outcome", id: one.id }),
    );
    const added = () => h(".item", {}, h("span.time"), h("span.body", {}, about, words));
    const row = h(".row", {}, one.quotes.length ? playable(one.start, about, words) : added(), tools);
    return h(".entry.outcome", {}, row, drafts?.get(one.id));
  };

  const sure = data.outcomes.filter((one) => one.is_sure);
  const possible = data.outcomes.filter((one) => !one.is_sure);
  const folded = possible.length > 0 && h(
    "details", { open: Boolean(view.showsPossible), ontoggle: () => (view.showsPossible = folded.open) },
    h("summary", {}, `${possible.length} possible`), possible.map(outcome),
  );
  const nothing = (text) => h("p.muted.empty", {}, text);
  // Saving an edit draws the page again, and the reader should stay where they were.
  const column = (name, count, ...content) => {
    const scroller = h(".column", { tabindex: 0, role: "group", "aria-label": name, onscroll: () => (view[name] = scroller.scrollTop) }, ...content);
    requestAnimationFrame(() => (scroller.scrollTop = view[name] ?? 0));
    return h("div", {}, h("h3", {}, name, count && h("span.count", {}, ` · ${count}`)), scroller);
  };
  return h(
    ".minutes", {},
    column("Summary", data.summary.length && counted(data.summary.length, "point"), data.summary.length ? data.summary.map(point) : nothing("Too little is said to sum up.")),
    column("Decisions and actions", sure.length, sure.length ? sure.map(outcome) : nothing(data.noOutcomes), folded),
  );
}

// Only what is changed is sent, so that another tab's change to another field stays.
export function outcomeForm(one, drafts) {
  const seen = {
    text: one.is_reworded ? one.text : one.quotes.map(({ text }) => text).join(" "),
    kind: one.kind, owner: one.owner ?? "", due: one.due ?? "",
  };
  const fields = detailFields(seen);
  const changed = () => Object.entries(fields).filter(([name, field]) => !field.hidden && field.value !== seen[name]);
  const details = () => Object.fromEntries(changed().map(([name, field]) => [name, field.value]));
  return drafts.open(one.id, Object.values(fields), () => ({ action: "edit outcome", seen: one, details: details() }));
}

export function detailFields({ text, kind, owner, due }) {
  const showFields = () => (fields.owner.hidden = fields.due.hidden = fields.kind.value === "decision");
  const fields = {
    text: h("textarea", { rows: 4, "aria-label": "Wording", dir: "auto", placeholder: "Empty brings the quotation back" }, text),
    kind: kindChoice(kind, showFields),
    owner: h("input", { value: owner, list: "speakers", "aria-label": "Owner", placeholder: "Owner" }),
    due: h("input", { value: due, "aria-label": "Due", placeholder: "Due" }),
  };
  showFields();
  return fields;
}

export const kindChoice = (chosen, onchange) =>
  h("select", { "aria-label": "Kind", onchange }, Object.entries(OUTCOME_KINDS).map(([value, name]) => h("option", { value, selected: value === chosen }, name)));
