// How each objective's examples are drawn.
import type { Manifest } from "tokenloom/edge";
import type { DatasetName } from "tokenloom/options";

import { h, spoken, type Child } from "../ui/dom.js";
import { counted, grouped } from "../ui/figures.js";
import type { ExampleView, Prediction } from "../worker/examples.js";
import { partLines, signs } from "./cells.js";

interface Drawing {
  lead: string;
  /** The options that are always in view. */
  main: string[];
  /** A well-known tokenizer with the special tokens that it needs. */
  suited: string;
  legend: () => HTMLElement[];
  example: (example: ExampleView, options: Manifest["options"]) => HTMLElement;
}

const key = (sample: HTMLElement, meaning: string) => h("li", {}, sample, meaning);

function card(
  { number, length }: ExampleView,
  note: string,
  badge: Child,
  lines: HTMLElement[],
): HTMLElement {
  const facts = h("span", "hint", `${counted(length, "token")}, ${note}`);
  return h(
    "li",
    "example",
    h("div", "example-head", h("h3", {}, `Example ${grouped(number)}`), facts, badge),
    ...lines,
  );
}

const meanings: Record<Prediction, string> = {
  masked: "hidden",
  replaced: "a random token",
  kept: "unchanged",
};
const labels: Record<string, string[]> = {
  next: ["B follows A", "B is from another document"],
  order: ["A and B are in order", "A and B are exchanged"],
};

const mlm: Drawing = {
  lead: "The model must guess the marked tokens. The right answer stands under each.",
  main: ["pairs", "mask", "maskProbability", "maxLength", "seed"],
  suited: "google-bert/bert-base-uncased",
  legend: () =>
    (["masked", "replaced", "kept"] as const).map((kind) =>
      key(h("span", kind, h("span", { class: "seen", "data-sign": signs[kind] }, kind)), meanings[kind]),
    ),
  example(example, { pairs }) {
    const { label, predictionCount } = example;
    const badge =
      label !== undefined &&
      h("span", `badge label-${label}`, h("b", {}, `Label ${label}`), ` ${labels[String(pairs)]![label]!}`);
    const lines = partLines(example, (index) => "AB"[index] ?? "");
    return card(example, `${grouped(predictionCount)} to guess`, badge, lines);
  },
};

const dialogue: Drawing = {
  lead: "Each line is a turn. The model learns every turn but a dialogue's first.",
  main: ["reverse", "twoTurn", "maxLength", "seed"],
  suited: "openai-community/gpt2",
  legend: () => [
    key(h("span", "cell", "context"), "only read"),
    key(h("span", "learned", h("span", "cell", "learned")), "in the loss"),
  ],
  example(example) {
    const learned = example.parts.reduce((count, part) => count + (part.learned ? part.length : 0), 0);
    const lines = partLines(example, (index) => (example.parts[index]!.learned ? "learned" : "context"));
    return card(example, `${grouped(learned)} in the loss`, false, lines);
  },
};

const mostBlocks = 40;

function packedRow(example: ExampleView, maxLength: number): HTMLElement {
  const { number, length, offset, parts } = example;
  const block = (kind: string, tokens: number, text = "") =>
    tokens > 0 && h("span", { class: `block ${kind}`, style: `flex-grow: ${tokens}` }, h("span", {}, text));
  const blocks = parts.slice(0, mostBlocks).map(({ length, cells, ended }, index) => {
    const words = cells.filter(({ special, part }) => !special && (!part || part.startsWith("1/")));
    return block(
      `hue-${index % 6}${ended ? " ends" : ""}`,
      length,
      words
        .slice(0, 60)
        .map(({ text }) => text)
        .join("")
        .slice(0, 300),
    );
  });
  const rest = parts.slice(mostBlocks).reduce((count, part) => count + part.length, 0);
  const summary = h(
    "summary",
    {},
    h("span", "row-name", `Row ${grouped(number)}`),
    h(
      "span",
      { class: "row", "aria-hidden": "true" },
      block("padding", offset),
      ...blocks,
      block("hue-5", rest, counted(parts.length - mostBlocks, "more document")),
      block("padding", maxLength - length - offset),
    ),
    spoken(`${counted(parts.length, "document")}, tokens:`),
    h("span", "hint", `${grouped(length)}/${grouped(maxLength)}`),
  );
  const details = h("details", {}, summary);
  const open = () => details.append(h("div", "example", ...partLines(example, (index) => String(index + 1))));
  details.addEventListener("toggle", open, { once: true });
  return h("li", "packed", details);
}

const causal: Drawing = {
  lead: "Documents are packed into rows, and the model predicts each next token.",
  main: ["packing", "appendEos", "shuffle", "maxLength", "seed"],
  suited: "openai-community/gpt2",
  legend: () => [
    key(h("span", "block hue-0"), "a document's tokens"),
    key(h("span", "block hue-0 ends"), "up to its end token"),
    key(h("span", "block padding"), "padding"),
  ],
  example: (example, options) => packedRow(example, Number(options.max_length)),
};

export const drawings: Record<DatasetName, Drawing> = { mlm, causal, dialogue };
