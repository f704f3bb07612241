// Decisions and actions under their meetings. A row that is edited stays where it is, whatever the filters.
import { here } from "./address.js";
import { counted, dateOf, h, iconButton, link, mount, person, personLink, post, speakerCalled } from "./dom.js";
import { Drafts } from "./drafts.js";
import { placeRow } from "./hits.js";
import { detailFields, outcomeForm } from "./minutes.js";

export default function register({ parentElement: parent, data, setTriggerValue }) {
  const [counts, openIds] = [{ ...data.counts }, new Set(data.openIds)];
  const summary = h("span.muted", {}, countsText(counts, data.title));
  const onChange = (before, after) => {
    if (before) counts[before.state] -= 1;
    if (after) counts[after.state] += 1;
    if (before) openIds.delete(before.id);
    if (after?.state === "open" && (data.owner === null || data.owner === (after.owner ?? ""))) openIds.add(after.id);
    summary.textContent = countsText(counts, data.title);
  };
  // After an edit of more than one row the server draws the list again, and the way back stays on offer.
  const bulk = (parent.bulk ??= new BulkEdits());
  bulk.onSaved = () => setTriggerValue("edited", true);
  if (bulk.address !== location.href) bulk.forget();

  const owners = data.canEdit && h("datalist", { id: "speakers" }, data.owners.map((value) => h("option", { value })));
  const waiting = data.waiting > 0 && h("p.muted", {}, `${counted(data.waiting, "meeting")} ${data.waiting > 1 ? "are" : "is"} left out until analysed.`);
  const bar = h("header.row.bar", {}, data.title && h("h2", {}, data.title), summary, h("span.tools", {}, barTools(data, openIds, bulk)));
  bulk.keepingFocus(parent, () => mount(parent, h(
    data.owner ? "section.register.of-one" : "section.register", { onkeydown: ({ key, target }) => key === "Escape" && target.form?.reset() },
    bar, bulk.get("new"), bulk.status, waiting, owners,
    data.meetings.length ? data.meetings.map((meeting) => meetingGroup(meeting, { canEdit: data.canEdit, whose: data.owner, onChange })) : h("p.muted.empty", {}, data.otherwise),
  )));
}

function countsText({ open, done, decided, dismissed }, title) {
  const [opened, ticked] = [open, done].map((count) => count.toLocaleString("en"));
  const parts = [decided && !title && counted(decided, "decision"), open && (title ? `${opened} open` : counted(open, "open action")), done && `${ticked} done`, dismissed && `${dismissed.toLocaleString("en")} dismissed`];
  return parts.filter(Boolean).join(" · ");
}

function barTools({ canEdit, addsTo, prepares, owner }, openIds, bulk) {
  const tickOff = (ids) => ids.length && bulk.tryTo({ meeting: ids[0].split("-")[0], action: "tick off", ids });
  const tickAll = h("button", { type: "button", onclick: () => tickOff([...openIds]) }, "Tick off all");
  const add = h("button", { type: "button", onclick: () => add.closest("header").after(additionForm(addsTo, owner, bulk)) }, "Add one");
  return [
    canEdit && openIds.size > 1 && tickAll,
    canEdit && addsTo?.length > 0 && add,
    prepares && link(".button", `/prepare${here.with(prepares, "?").search}`, "Prepare the next meeting"),
  ];
}

function additionForm(meetings, owner, bulk) {
  const fields = detailFields({ text: "", kind: "action", owner: owner ?? "", due: "" });
  Object.assign(fields.text, { required: true, placeholder: "What is to be done, or was decided" });
  const meeting = h("select", { "aria-label": "Meeting" }, meetings.map(([value, label]) => h("option", { value }, label)));
  const details = () => Object.fromEntries(Object.entries(fields).filter(([, field]) => !field.hidden).map(([name, field]) => [name, field.value]));
  return bulk.open("new", [...Object.values(fields), meeting], () => ({ meeting: meeting.value, action: "add outcome", details: details() }));
}

const saved = (meeting, edit) => post(`/edits/${meeting}`, edit).then((response) => response.json());
const undoButton = (undo) => h("button.plain.undo", { type: "button", onclick: undo }, "Undo");

class BulkEdits extends Drafts {
  status = h("p.status", { role: "status" });

  async save({ meeting, ...edit }) {
    const made = await saved(meeting, edit);
    const undo = () => this.tryTo({ meeting, action: "undo", id: made.id });
    if (made?.is_undone === false) this.tell(`${made.description}. `, undoButton(undo));
    else this.forget();
    this.onSaved();
  }

  tryTo(edit) {
    this.tell("Saving…");
    this.save(edit).catch((error) => this.tell(error.message));
  }

  tell(...content) {
    this.address = location.href;
    this.status.replaceChildren(...content);
  }

  forget() {
    this.tell();
  }
}

function meetingGroup(meeting, list) {
  return h(
    "article.group", {},
    h("header", {}, h("h3", {}, link("", meeting.href, h("bdi", {}, meeting.title))), h(".facts", {}, dateOf(meeting))),
    meeting.rows.map((row) => new RegisterRow(meeting, row, list).element),
  );
}

class RegisterRow extends Drafts {
  element = h(".outcome");
  #problem = h("p.problem", { role: "alert" });
  #isGone = false;

  constructor(meeting, row, list) {
    super(meeting.id);
    Object.assign(this, { about: meeting, row, list });
    this.#draw();
  }

  // Saved or not, the row then shows what the archive has. A form stays open if it was not.
  async save(edit) {
    const made = await saved(this.meeting, edit).catch((error) => error);
    const { rows } = await post(`/outcomes/${this.meeting}`, {}).then((response) => response.json());
    const now = rows.find(({ outcome }) => outcome.id === this.row.outcome.id);
    this.list.onChange(!this.#isGone && this.row.outcome, now?.outcome);
    [this.row, this.#isGone] = [now ?? this.row, !now];
    this.#draw(made?.is_undone === false && !edit.details?.state && made);
    if (made instanceof Error) throw made;
  }

  #tryTo(edit) {
    if (this.element.ariaBusy) return;
    [this.element.ariaBusy, this.#problem.textContent] = [true, ""];
    const onFailure = (error) => {
      this.#problem.textContent = error.message;
      this.#draw();
    };
    this.save(edit).catch(onFailure).finally(() => (this.element.ariaBusy = null));
  }

  #draw(undoable) {
    const { outcome, owner } = this.row;
    const isDismissed = outcome.state === "dismissed";
    const [isAction, canChange] = [outcome.kind === "action", this.list.canEdit && !this.#isGone && !isDismissed];
    const change = (details) => this.#tryTo({ action: "edit outcome", seen: outcome, details });
    const tick = isAction && h("input", {
      type: "checkbox", "aria-label": "Done", checked: outcome.state === "done", disabled: !canChange,
      onchange: () => change({ state: tick.checked ? "done" : "open" }),
    });
    const name = owner ? personLink(...owner) : h("span.muted", {}, "No owner");
    const whose = isAction ? [outcome.owner !== this.list.whose || !owner ? name : null, outcome.due && h("span.due", {}, outcome.due)] : [h("span.badge.decision", {}, "Decision")];
    const labels = [
      ...(this.list.whose ? whose : []),
      outcome.subject && h("span.muted", { dir: "auto" }, outcome.subject),
      !outcome.is_sure && h("span.badge.doubt", {}, "Possible"),
      outcome.is_reworded && h("span.muted", {}, outcome.quotes.length ? "· reworded" : "Added"),
    ];
    const tools = [
      canChange && !outcome.is_sure && iconButton("check", `Keep this ${outcome.kind}`, () => change({})),
      canChange && iconButton("pencil", `Change this ${outcome.kind}`, () => this.element.append(outcomeForm(outcome, this))),
      canChange && iconButton("close", `Dismiss this ${outcome.kind}`, () => this.#tryTo({ action: "dismiss outcome", id: outcome.id })),
      this.list.canEdit && isDismissed && !undoable && h("button.plain.undo", { type: "button", onclick: () => this.#tryTo({ action: "restore outcome", id: outcome.id }) }, "Restore"),
      undoable && undoButton(() => this.#tryTo({ action: "undo", id: undoable.id })),
    ];
    const pick = !this.#isGone && !isDismissed && { meeting: this.meeting, outcome: outcome.id };
    const focused = this.element.querySelector(":focus");
    this.element.className = `outcome ${this.#isGone || isDismissed ? "gone" : outcome.state}`;
    this.element.replaceChildren(
      h("label.box", {}, tick), this.list.whose ? "" : h(".whose", {}, whose),
      placeRow(this.about, this.row, { snippet: outcomeWords(outcome, this.about.speakers), labels, query: "", pick }),
      h(".tools", {}, tools), this.#problem, this.get(outcome.id) ?? "",
    );
    if (focused) this.element.querySelector(focused.type === "checkbox" ? "input" : ".tools > :last-child")?.focus();
  }
}

function outcomeWords({ is_reworded, text, quotes, owner }, speakers) {
  if (is_reworded) return h("bdi", {}, text);
  const isOwnWords = quotes.every(({ speaker }) => speaker === owner);
  return quotes.map(({ speaker, text }) => h("span.line", {}, speaker && !isOwnWords && person(...speakerCalled(speakers, speaker)), h("bdi", {}, `“${text}”`), " "));
}
