// Under a chapter: its topics, and where each came up before and next. Asked for when first seen.
import { h, link, post } from "./dom.js";

export function recurring(meeting) {
  let asked = null;
  const visit = (one, label) => one && link(".out", one.href, h("span", { title: one.title }, label(one.date)));
  const topic = ({ name, href, before, next }) =>
    h("span", {}, link(".badge", href, h("bdi", { title: "This topic's timeline" }, name)), visit(before, (date) => `‹ Before, ${date}`), visit(next, (date) => `Next, ${date} ›`));

  return (chapter) => {
    const element = h(".recurring");
    const seeing = new IntersectionObserver(async ([{ isIntersecting }]) => {
      if (!isIntersecting) return;
      seeing.disconnect();
      asked ??= post(`/recurrences/${meeting}`, {}).then((response) => response.json(), () => []);
      element.append(...(await asked).filter((one) => one.chapter === chapter).map(topic));
    });
    seeing.observe(element);
    return element;
  };
}
