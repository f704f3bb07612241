// Small forms that save an edit. What is typed into one outlives a redraw, and a save that fails.
import { h, iconButton, post } from "./dom.js";

export class Drafts {
  #open = new Map();

  constructor(meeting) {
    this.meeting = meeting;
  }

  async save(edit) {
    await post(`/edits/${this.meeting}`, edit);
    this.onSaved();
  }

  // A button that saves at once. If that fails, the reason is shown under its row.
  button(icon, label, edit) {
    const problem = h("p.problem", { role: "alert" });
    const onFailure = (error) => {
      problem.textContent = error.message;
      button.closest(".row").after(problem);
      problem.scrollIntoView({ block: "nearest" });
    };
    // The second click of a double click would land on the row that has moved up.
    const button = iconButton(icon, label, ({ detail }) => detail < 2 && this.save(edit).catch(onFailure));
    return button;
  }

  // The open form for this key, to put back after a redraw.
  get(key) {
    return this.#open.get(key);
  }

  // The form that has the focus, or else the latest. False if none is open.
  cancel() {
    const shown = [...this.#open.values()].filter((one) => one.isConnected);
    const form = shown.find((one) => one.matches(":focus-within")) ?? shown.at(-1);
    form?.reset();
    return Boolean(form);
  }

  // `edit` gives what to save. Opening the same key again keeps what has been typed.
  open(key, fields, edit) {
    if (!this.#open.has(key)) {
      const problem = h("p.problem", { role: "alert" });
      const close = () => {
        this.#open.delete(key);
        form.remove();
      };
      const onsubmit = (event) => {
        event.preventDefault();
        if (form.inert) return;
        form.inert = true;
        this.save(edit()).then(close, (error) => (problem.textContent = error.message)).finally(() => (form.inert = false));
      };
      const form = h(
        "form.draft", { onsubmit, onreset: close },
        fields, h("button.primary", {}, "Save"), h("button", { type: "reset" }, "Cancel"), problem,
      );
      this.#open.set(key, form);
    }
    const first = this.get(key).querySelector("textarea, input, select");
    queueMicrotask(() => {
      if (first.matches("input")) first.select();
      first.focus();
      first.form.scrollIntoView({ block: "nearest" });
    });
    return this.get(key);
  }

  oneLine(key, label, value, edit) {
    const input = h("input", { value, "aria-label": label, placeholder: label });
    return this.open(key, input, () => edit(input.value));
  }

  // Moving a form takes its focus away.
  keepingFocus(root, redraw) {
    const focused = root.getRootNode().activeElement;
    const isTyping = [...this.#open.values()].some((form) => form.contains(focused));
    redraw();
    if (isTyping) focused.focus();
  }
}
