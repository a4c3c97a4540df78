import { jobArguments } from "./arguments.js";
import { checked, core, init } from "./core.js";
import { openDocuments, withDocuments, type Document } from "./documents.js";
import { lend } from "./file-system.js";
import type { JobOptions } from "./generated/options.js";
import { driveInMemory, type MemoryReport, type RunControls } from "./run-in-memory.js";

/** The options of `tokenloom train`, less those about files and threads. */
export type TrainOptions = RunControls &
  Omit<JobOptions["train"], "inputs" | "inputFormat" | "output" | "overwrite" | "threads" | "quiet">;

/** `files` are vocab.json, merges.txt, tokenizer.json and manifest.json, and `Tokenizer.load` takes them. */
export type TrainReport = Omit<MemoryReport, "printed">;

/** Trains a byte-level BPE tokenizer on this thread. Each document is counted as a whole, and none is kept. */
export async function train(documents: Iterable<Document>, options: TrainOptions = {}): Promise<TrainReport> {
  const { signal, onProgress, ...rest } = { ...options };
  await init();
  const all = jobArguments("train", withDocuments(rest));
  const { stream, files } = openDocuments("train", all, documents);
  try {
    const handle = checked(core.createJob("train", all, 0, lend(files)));
    return await driveInMemory(handle, files, { signal, onProgress });
  } catch (error) {
    throw stream.thrown ? stream.thrown.error : error;
  }
}
