import { button, h } from "./dom.js";

export function progressBar(label: string, onCancel: () => void) {
  const bar = h("progress", { "aria-label": label });
  const words = h("span");
  const element = h("div", { class: "progress", hidden: true }, words, button("Cancel", onCancel), bar);
  /** A total of 0 is unknown. */
  const show = (text: string, done = 0, total = 0) => {
    element.hidden = false;
    words.textContent = text;
    if (total > 0) bar.value = done / total;
    else bar.removeAttribute("value");
  };
  return { element, show, hide: () => (element.hidden = true) };
}
