// The tokens of an example.
import { h, spoken, type Child } from "../ui/dom.js";
import { counted } from "../ui/figures.js";
import { visibleText } from "../ui/visible-text.js";
import type { Cell, ExampleView, Prediction } from "../worker/examples.js";
import type { Label } from "../worker/labels.js";

/** Each kind also has its own outline, so that colour is never needed. */
export const signs: Record<Prediction, string> = { masked: "", replaced: "⇄", kept: "=" };

function textOf({ text, part }: Label): Child[] {
  return [...visibleText(text.replace(/^ (?=\S)/, "")), part && h("sub", {}, part)];
}

const startsWord = ({ text, special, part = "1/1" }: Label) =>
  special || (text.startsWith(" ") && part.startsWith("1/"));

function cellElement(cell: Cell, index: number, cells: Cell[]): HTMLElement {
  const { id, special, prediction } = cell;
  const next = cells[index + 1];
  const classes = special || (next && startsWord(next)) ? "cell ends-word" : "cell";
  if (!prediction) {
    return h("span", { class: classes + (special ? " special" : ""), title: `id ${id}` }, ...textOf(cell));
  }
  const { kind, seen } = prediction;
  return h(
    "span",
    { class: `${classes} predicted ${kind}`, title: `${kind}: id ${seen.id}, originally ${id}` },
    h("span", { class: "seen", "data-sign": signs[kind] }, ...textOf(seen)),
    spoken(` (${kind}, originally `),
    h("span", "original", ...textOf(cell)),
    spoken(") "),
  );
}

/** A line for each part, behind its name. */
export function partLines({ parts }: ExampleView, nameOf: (index: number) => string): HTMLElement[] {
  const lines = parts
    .filter(({ cells }) => cells.length > 0)
    .map(({ cells, learned }, index) =>
      h(
        "div",
        learned ? "part learned" : "part",
        h("span", "part-name", nameOf(index)),
        h("div", { class: "cells", dir: directionOf(cells) }, ...cells.map(cellElement)),
      ),
    );
  const left = parts.reduce((count, { length, cells }) => count + length - cells.length, 0);
  return left > 0 ? [...lines, h("p", "hint", `… and ${counted(left, "more token")}`)] : lines;
}

/** dir=auto would go by the letters of "[CLS]". */
function directionOf(cells: Cell[]): string {
  const word = cells.find(({ special, text }) => !special && /\p{L}/u.test(text))?.text ?? "";
  return /[\p{Script=Arabic}\p{Script=Hebrew}]/u.test(word) ? "rtl" : "ltr";
}
