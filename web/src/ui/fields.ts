// Controls drawn from the core's option table.
import type { OptionInfo } from "tokenloom/options";

import { setValue, valueOf } from "../options.js";
import { fill, h, newId } from "./dom.js";
import { Problem, withCode } from "./problem.js";

interface Field {
  element: HTMLElement;
  control: HTMLElement;
  problem: Problem;
}

const titleOf = ({ flag }: OptionInfo) =>
  flag.replaceAll("-", " ").replace(/\b(bos|eos|cls|sep|unk)\b|^./g, (letters) => letters.toUpperCase());

function controlFor(option: OptionInfo): HTMLInputElement | HTMLSelectElement {
  const { name, kind } = option;
  const input = () => setValue(name, control.value);
  const choices = kind === "flag" ? ["true", "false"] : option.choices;
  const words: Record<string, string> = { "": "default", true: "yes", false: "no" };
  const control = choices
    ? h(
        "select",
        { input },
        option.default === undefined && h("option", { value: "" }, words[""]),
        ...choices.map((value) => h("option", { value }, words[value] ?? value)),
      )
    : // Not type=number, which hides what it cannot parse and rounds large seeds.
      h("input", {
        input,
        inputmode: { integer: "numeric", number: "decimal" }[kind as string],
        placeholder: String(option.default ?? "default"),
        autocapitalize: "off",
        autocomplete: "off",
        spellcheck: "false",
      });
  control.value = valueOf(option);
  return control;
}

/** A slider to feel a probability with, or a way to draw another seed. */
function companionOf(option: OptionInfo, control: HTMLInputElement | HTMLSelectElement) {
  const set = (value: string) => setValue(option.name, (control.value = value));
  if (option.name === "seed") {
    const click = () => set(String(Math.floor(Math.random() * 100_000)));
    return h(
      "button",
      { type: "button", "aria-label": "Draw another seed", title: "Draw another seed", click },
      "↻",
    );
  }
  if (option.kind !== "number") return undefined;
  const { minimum: min, maximum: max } = option;
  const label = `${titleOf(option)} slider`;
  const slider = h("input", {
    type: "range",
    min,
    max,
    step: 0.01,
    value: control.value,
    "aria-label": label,
  });
  slider.oninput = () => set(slider.value);
  control.addEventListener("input", () => (slider.value = control.value));
  return slider;
}

function fieldFor(option: OptionInfo): Field {
  const control = controlFor(option);
  const problem = new Problem();
  const help = h("p", { class: "help", id: newId() }, ...withCode(option.help));
  control.id = newId();
  control.setAttribute("aria-describedby", `${problem.element.id} ${help.id}`);
  const element = h(
    "div",
    `field ${option.kind}`,
    h("label", { for: control.id }, titleOf(option)),
    h("div", "controls", control, companionOf(option, control)),
    problem.element,
    help,
  );
  return { element, control, problem };
}

export class Fields {
  readonly element = h("div", "fields");
  readonly #general = new Problem();
  #fields = new Map<string, Field>();

  /** The options named in `main` are in view, in that order, and the rest are folded away. */
  draw(options: OptionInfo[], main: string[]): void {
    this.#fields = new Map(options.map((option) => [option.name, fieldFor(option)]));
    const grid = (names: string[]) =>
      h("div", "grid", ...names.map((name) => this.#fields.get(name)?.element));
    const rest = [...this.#fields.keys()].filter((name) => !main.includes(name));
    fill(
      this.element,
      grid(main),
      rest.length > 0 && h("details", "more", h("summary", {}, "More options"), grid(rest)),
      this.#general.element,
    );
  }

  /** Puts an error under the option that it is about, or else under them all. Without one, clears it. */
  report(error?: Error): void {
    const named = error?.name === "bad_option" ? /`(\w+)/.exec(error.message)?.[1] : undefined;
    const cause = this.#fields.get(named ?? "");
    for (const field of this.#fields.values()) {
      field.problem.show(field === cause ? error!.message : "");
      field.control.ariaInvalid = String(field === cause);
    }
    cause?.element.closest("details")?.setAttribute("open", "");
    this.#general.show(error && !cause ? error.message : "");
  }
}
