// Trains a vocabulary on the pasted text, and reads its merges back.
import { runInMemory, Tokenizer } from "tokenloom/edge";

import type { Options } from "../options.js";
import { textFile } from "../text-file.js";
import { labelsOf, type Label } from "./labels.js";
import { turnTo, type Paged } from "./paging.js";

export interface Merge {
  /** From 1, in the order of learning. */
  rank: number;
  left: Label;
  right: Label;
  joined: Label;
}

interface Outcome {
  files: File[];
  size: number;
  mergeCount: number;
  byteCount: number;
  tokenCount: number;
}

export interface MergePage extends Paged, Outcome {
  merges: Merge[];
}

interface Trained extends Outcome {
  tokenizer: Tokenizer;
  lines: string[];
}

export async function trainOn(text: string, options: Options): Promise<Trained> {
  const input = textFile(text);
  const { files: written } = await runInMemory("train", { ...options, inputs: [input] });
  const files = written.filter(({ name }) => name !== "manifest.json");
  const tokenizer = await Tokenizer.load(files);
  const lines = (await files.find(({ name }) => name === "merges.txt")!.text()).split("\n").slice(1, -1);
  const counts = { mergeCount: lines.length, byteCount: input.size, tokenCount: tokenizer.count(text) };
  return { ...counts, size: tokenizer.size, files, tokenizer, lines };
}

export function pageOfMerges({ tokenizer, lines, ...outcome }: Trained, wanted: number): MergePage {
  const read = (spelling: string) => labelsOf(tokenizer, [tokenizer.idOf(spelling)!])[0]!;
  const { indices, ...paged } = turnTo(wanted, lines.length, 36);
  const merges = indices.map((index) => {
    const [left = "", right = ""] = lines[index]!.split(" ");
    return { rank: index + 1, left: read(left), right: read(right), joined: read(left + right) };
  });
  return { ...paged, ...outcome, merges };
}
