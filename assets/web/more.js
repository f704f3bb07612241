// The button under a list that the server draws a part of. How much is shown is in the address.
import { here } from "./address.js";
import { h, mount } from "./dom.js";

export default function more({ parentElement, data }) {
  const onclick = () => {
    here.note({ shown: data.shown });
    here.redraw();
  };
  const hadFocus = parentElement.activeElement;
  mount(parentElement, h("button.more", { onclick }, data.label));
  if (hadFocus) parentElement.querySelector("button").focus({ preventScroll: true });
}
