// A restart signs everyone out. An open tab then goes to the sign-in page, which leads back to it.
// A tab with an open form stays, and asks for the password in another.
import { h, inApp, mount } from "./dom.js";

const EVERY_MS = 3000;

export function watchSession(parent) {
  const hasUnsavedWords = () => [...document.querySelectorAll("*")].some((one) => one.shadowRoot?.querySelector("form.draft"));
  const dialog = h(
    "dialog.signed-out", { "aria-label": "Signed out" },
    h("p", {}, "Meetscope was restarted. What you have typed stays here, and can be saved once you are signed in."),
    h("a.button", { href: inApp("/"), target: "_blank" }, "Sign in again, in a new tab"),
  );
  // Streamlit's own dialog lies beneath, and would go on saying "status 401" for up to a minute.
  dialog.addEventListener("close", () => document.querySelector('[role="dialog"] button[aria-label="Close"]')?.click());
  mount(parent, dialog);
  clearInterval(parent.watching);
  parent.watching = setInterval(async () => {
    const response = !document.hidden && (await fetch(inApp("/_stcore/health")).catch(() => null));
    if (response?.status !== 401) dialog.close();
    else if (hasUnsavedWords()) dialog.showModal();
    else location.reload();
  }, EVERY_MS);
  return () => clearInterval(parent.watching);
}
