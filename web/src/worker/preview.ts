// Runs the real job on the pasted text, so that what is shown is what would be written.
import { runInMemory, TokenloomError, type Progress, type Report, type Tokenizer } from "tokenloom/edge";
import { jobOptions, type DatasetName } from "tokenloom/options";

import type { Options } from "../options.js";
import { textFile } from "../text-file.js";

export interface Preview extends Report {
  job: DatasetName;
  tokenizer: Tokenizer;
  /** Options that had to change, for a text too short for the chosen ones. */
  adapted: Options;
  /** One field of one example. Undefined if the job has no such field. */
  read: (field: string, index: number) => Int32Array | undefined;
}

/** Every example is held, padded, at up to 16 bytes a position. */
const mostPositions = 16_000_000;

async function arrayIn(npy: File): Promise<Int32Array> {
  const buffer = await npy.arrayBuffer();
  return new Int32Array(buffer, 10 + new DataView(buffer).getUint16(8, true));
}

async function runJob(job: DatasetName, text: string, tokenizer: Tokenizer, options: Options) {
  const length = Number(
    options.maxLength ?? jobOptions[job].find(({ name }) => name === "maxLength")?.default,
  );
  const onProgress = ({ unit, total }: Progress) => {
    if (unit !== "examples" || total * length <= mostPositions) return;
    throw new TokenloomError(
      "limit",
      "these examples are too large to preview; lower `maxLength` or shorten the text",
    );
  };
  const { files, manifest, summary, alreadyDone } = await runInMemory(job, {
    ...options,
    ...(job === "causal" && { documentIds: true }),
    inputs: [textFile(text)],
    format: "npy",
    shards: 1,
    tokenizer,
    onProgress,
  });
  const arrays = new Map<string | undefined, Int32Array>();
  for (const file of files) {
    const [, field, extension] = file.name.split(".");
    if (extension === "npy") arrays.set(field, await arrayIn(file));
  }
  const read: Preview["read"] = (field, index) => {
    const values = arrays.get(field);
    const width = (values?.length ?? 0) / manifest.statistics.examples!;
    return values?.subarray(index * width, (index + 1) * width);
  };
  return { job, tokenizer, manifest, summary, alreadyDone, read };
}

/** Next-sentence pairs need two documents, and any pair two sentences. Masks need neither. */
function fallbacksFor(job: DatasetName, { pairs }: Options): Options[] {
  if (job !== "mlm" || pairs === "none") return [];
  return pairs === "order" ? [{ pairs: "none" }] : [{ pairs: "order" }, { pairs: "none" }];
}

export async function preview(
  job: DatasetName,
  text: string,
  tokenizer: Tokenizer,
  options: Options,
): Promise<Preview> {
  const fallbacks = fallbacksFor(job, options);
  for (let adapted: Options | undefined = {}; ;) {
    try {
      return { ...(await runJob(job, text, tokenizer, { ...options, ...adapted })), adapted };
    } catch (error) {
      adapted = fallbacks.shift();
      if (!adapted || !(error instanceof TokenloomError) || error.code !== "bad_input") throw error;
    }
  }
}
