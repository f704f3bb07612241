// The button under a list that the server draws a part of. How much is shown is in the address.
import { here } from "./address.js";
import { h } from "./dom.js";
import { mountKeepingFocus } from "./sorting.js";

export default function more({ parentElement, data }) {
  const onclick = () => {
    here.note({ shown: data.shown });
    here.redraw();
  };
  mountKeepingFocus(parentElement, h("button.more", { onclick }, data.label));
}
