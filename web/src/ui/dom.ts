export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

export const present = (children: Child[]): (Node | string)[] =>
  children.filter((child) => child !== false && child !== undefined);

/**
 * Makes an element. Strings become text nodes, and the page has no other way to make content, so no text is ever
 * read as markup. A function is a listener, named by its event.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

export const button = (text: string, click: () => void, kind = ""): HTMLButtonElement =>
  h("button", { type: "button", class: kind, click }, text);

/** For screen readers alone. */
export const spoken = (text: string): HTMLElement => h("span", "spoken", text);

let idCount = 0;
export const newId = (): string => `id-${++idCount}`;
