import { h, newId, type Child } from "./dom.js";

export interface Tab<Name> {
  name: Name;
  title: Child[];
  panel: HTMLElement;
}

/** Tabs that the arrow keys move through. `onChoose` decides whether to `open` the one asked for. */
export function tabs<Name>(label: string, items: Tab<Name>[], onChoose: (name: Name) => void) {
  const buttons = items.map(({ name, title, panel }, index) => {
    const keydown = (event: KeyboardEvent) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      const next = buttons.at(target % items.length)!;
      next.focus();
      next.click();
    };
    const id = newId();
    Object.assign(panel, { id: newId(), role: "tabpanel" }).setAttribute("aria-labelledby", id);
    const click = () => onChoose(name);
    return h(
      "button",
      { id, type: "button", role: "tab", "aria-controls": panel.id, click, keydown },
      ...title,
    );
  });
  const open = (chosen: Name) => {
    items.forEach(({ name, panel }, index) => {
      panel.hidden = name !== chosen;
      Object.assign(buttons[index]!, {
        ariaSelected: String(name === chosen),
        tabIndex: name === chosen ? 0 : -1,
      });
    });
  };
  return { list: h("div", { role: "tablist", "aria-label": label }, ...buttons), open };
}
