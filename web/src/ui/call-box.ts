import { spellings, type Call } from "../calls.js";
import { button, h } from "./dom.js";
import { tabs } from "./tabs.js";

/** A job as code to copy, in each language. */
export function callBox() {
  const items = Object.entries(spellings).map(([name, spell]) => ({
    name,
    spell,
    title: [name],
    panel: h("div", { class: "code", tabindex: 0 }),
  }));
  const languages = tabs("Language", items, (name) => languages.open(name));
  languages.open(items[0]!.name);

  const copyCode = async () => {
    const { panel } = items.find(({ panel }) => !panel.hidden)!;
    try {
      await navigator.clipboard.writeText(panel.textContent);
      copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(panel);
      copy.textContent = "Selected";
    }
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  };
  const copy = button("Copy", () => void copyCode(), "quiet");
  copy.ariaLive = "polite";

  const element = h(
    "div",
    "call",
    h("div", "call-head", languages.list, copy),
    ...items.map(({ panel }) => panel),
  );
  const show = (call: Call) => {
    for (const { panel, spell } of items) panel.textContent = spell(call);
  };
  return { element, show };
}
