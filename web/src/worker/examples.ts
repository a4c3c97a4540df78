// A page of examples, read from their fields into what the page draws.
import type { Report } from "tokenloom/edge";

import type { Options } from "../options.js";
import { labelsOf, type Label } from "./labels.js";
import { turnTo, type Paged } from "./paging.js";
import type { Preview } from "./preview.js";

export type Prediction = "masked" | "replaced" | "kept";

/** The text's own token at a position. Where the model must predict it, `seen` is what the model gets. */
export interface Cell extends Label {
  prediction?: { kind: Prediction; seen: Label };
}

/** A segment of a pair, a document in a packed row, or a turn. */
export interface Part {
  length: number;
  learned: boolean;
  /** Whether its last token is the end token. */
  ended: boolean;
  /** Only the first, in a very long example. */
  cells: Cell[];
}

export interface ExampleView {
  number: number;
  length: number;
  /** The padding that comes before the tokens. */
  offset: number;
  label: number | undefined;
  predictionCount: number;
  parts: Part[];
}

export interface ExamplePage extends Paged, Pick<Report, "manifest" | "summary"> {
  adapted: Options;
  examples: ExampleView[];
  /** How many examples have each length, in bins of `binWidth` tokens. */
  lengths: { binWidth: number; counts: number[] };
}

const mostCells = 512;
const mostBins = 16;

function extentOf({ read }: Preview, index: number): { offset: number; length: number } {
  const mask = read("attention_mask", index);
  if (!mask) return { offset: 0, length: read("valid_lengths", index)![0]! };
  const offset = mask.indexOf(1);
  return { offset, length: mask.lastIndexOf(1) + 1 - offset };
}

function viewOf(preview: Preview, index: number): ExampleView {
  const { tokenizer, manifest } = preview;
  const { mask, eos } = manifest.tokenizer!.special_ids;
  const { offset, length } = extentOf(preview, index);
  const whole = (field: string) => preview.read(field, index);
  const unpadded = (field: string) => whole(field)?.subarray(offset, offset + length);

  const seen = unpadded("input_ids")!;
  const positions =
    whole("masked_lm_positions")?.filter((_, at) => whole("masked_lm_weights")![at] !== 0) ?? [];
  const originals = new Map(
    Array.from(positions, (position, at) => [position, whole("masked_lm_ids")![at]!]),
  );
  const ids = Array.from(seen.subarray(0, mostCells), (id, position) => originals.get(position) ?? id);
  const cells = labelsOf(tokenizer, ids).map((label, position): Cell => {
    if (!originals.has(position)) return label;
    const id = seen[position]!;
    if (id === label.id) return { ...label, prediction: { kind: "kept", seen: label } };
    const kind = id === mask ? "masked" : "replaced";
    return { ...label, prediction: { kind, seen: labelsOf(tokenizer, [id])[0]! } };
  });

  const groups = unpadded("segment_ids") ?? unpadded("document_ids");
  const labels = unpadded("labels");
  const parts: Part[] = [];
  for (let start = 0, end = 1; end <= length; end++) {
    if (end < length && (groups ? groups[end] === groups[start] : seen[end - 1] !== eos)) continue;
    parts.push({
      length: end - start,
      ended: seen[end - 1] === eos,
      learned: (labels?.[start] ?? -1) >= 0,
      cells: cells.slice(start, end),
    });
    start = end;
  }
  const label = manifest.options.pairs === "none" ? undefined : whole("next_sentence_labels")?.[0];
  return { number: index + 1, length, offset, label, predictionCount: originals.size, parts };
}

export function pageOfExamples(preview: Preview, wanted: number): ExamplePage {
  const { job, manifest, summary, adapted } = preview;
  const count = manifest.statistics.examples!;
  const maxLength = Number(manifest.options.max_length);

  const binWidth = Math.ceil(maxLength / mostBins);
  const counts = new Array<number>(Math.ceil(maxLength / binWidth)).fill(0);
  for (let index = 0; index < count; index++) {
    counts[Math.floor((extentOf(preview, index).length - 1) / binWidth)]! += 1;
  }

  // A packed row's tokens are drawn only when it is opened.
  const perPage = job === "causal" ? 10 : Math.max(1, Math.min(4, Math.floor(256 / maxLength)));
  const { indices, ...paged } = turnTo(wanted, count, perPage);
  const examples = indices.map((index) => viewOf(preview, index));
  return { ...paged, manifest, summary, adapted, examples, lengths: { binWidth, counts } };
}
