import { Worker } from "node:worker_threads";

import type { Arguments } from "../arguments.js";
import type { TokenizerFiles } from "../bindings.js";
import type { ErrorFacts } from "../errors.js";
import type { Progress } from "../report.js";
import type { StopFlag } from "./disk.js";

/** What a thread starts with. The leader drives the job and owns its files, and helpers do its tasks. */
export interface Assignment {
  role: "leader" | "helper";
  module: WebAssembly.Module;
  job: string;
  options: Arguments;
  tokenizer: TokenizerFiles | undefined;
  threads: number;
  stop: StopFlag;
}

export type FromLeader = { progress: Progress } | { report: string } | { error: ErrorFacts };
export type FromHelper = "ready" | { result: Uint8Array } | { error: ErrorFacts };

/** `program` is thread.ts as a data URL, which no bundler can lose as it could a file. */
export function startThread(program: string, assignment: Assignment): Worker {
  // The process's own flags, such as --input-type, need not suit a thread.
  return new Worker(new URL(program), { workerData: assignment, execArgv: [] });
}
