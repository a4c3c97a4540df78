import { fill, h, newId, type Child } from "./dom.js";

/** The core puts options' names in backticks. */
export const withCode = (message: string): Child[] =>
  message.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** A place for an error, which takes no room until there is one. */
export class Problem {
  readonly element = h("p", { class: "problem", role: "alert", id: newId() });
  #shown = "";

  show(message: string): void {
    // Screen readers would repeat it at every keystroke.
    if (message === this.#shown) return;
    this.#shown = message;
    fill(this.element, ...(message ? withCode(message.slice(0, 600)) : []));
  }

  clear(): void {
    this.show("");
  }
}
