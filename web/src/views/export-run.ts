// One export, in a worker of its own: stopping it is immediate, and gives all its memory back.
import { proxy } from "comlink";
import type { Progress } from "tokenloom/edge";
import type { DatasetName } from "tokenloom/options";

import { startEngine } from "../engine.js";
import type { Options } from "../options.js";
import type { Source } from "../sources.js";
import type { Shards } from "../worker/shards.js";

export interface Order {
  job: DatasetName;
  inputs: File[];
  tokenizer: Source;
  options: Options;
}

/** Resolves to undefined if it is cancelled. */
export async function runExport(
  { job, inputs, tokenizer, options }: Order,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Shards | undefined> {
  const { engine, failure, stop } = startEngine();
  let running = true;
  // Reports have a channel of their own, and may arrive after the result.
  const report = (progress: Progress) => {
    if (running) onProgress(progress);
  };
  const work = async () => {
    await engine.load("tokenizer", tokenizer);
    return engine.shards(job, inputs, options, proxy(report));
  };
  const cancelled = new Promise<undefined>((resolve) => (signal.onabort = () => resolve(undefined)));
  try {
    return await Promise.race([work(), cancelled, failure]);
  } finally {
    running = false;
    stop();
  }
}
