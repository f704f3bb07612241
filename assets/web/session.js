// A restart signs everyone out. An open tab then goes to the sign-in page, which leads back to it.
import { inApp } from "./dom.js";

const EVERY_MS = 3000;

export function watchSession() {
  const hasUnsavedWords = () => [...document.querySelectorAll("*")].some((one) => one.shadowRoot?.querySelector("form.draft"));
  setInterval(async () => {
    const response = !document.hidden && (await fetch(inApp("/_stcore/health")).catch(() => null));
    if (response?.status === 401 && !hasUnsavedWords()) location.reload();
  }, EVERY_MS);
}
