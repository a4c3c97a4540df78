import os from "node:os";

import { jobArguments } from "../arguments.js";
import { checked, compiledFull, core, init, withJobs } from "../core.js";
import type { DownloadOptions } from "../download.js";
import { errorFrom, TokenloomError } from "../errors.js";
import type { JobName, JobOptions } from "../generated/options.js";
import { parseReport, type Report } from "../report.js";
import type { RunControls } from "../run-in-memory.js";
import { argumentsWith, type WithTokenizer } from "../setup.js";
import { readSource, type TokenizerSource } from "../sources.js";
import { Tokenizer } from "../tokenizer.js";
import { startThread, type Assignment, type FromLeader } from "./messages.js";

export type RunOptions<Job extends JobName> = Omit<JobOptions[Job], "tokenizer"> &
  RunControls &
  DownloadOptions &
  WithTokenizer<Job, Tokenizer | TokenizerSource>;

/** Settles only once the thread has ended, so that by then its unfinished files are gone. */
function lead(
  threadSource: string,
  assignment: Assignment,
  { signal, onProgress }: RunControls,
): Promise<Report> {
  const leader = startThread(`data:text/javascript;base64,${threadSource}`, assignment);
  let report: Report | undefined;
  let failure: { error: unknown } | undefined;
  const fail = (error: unknown) => {
    failure ??= { error };
    Atomics.store(assignment.stop, 0, 1);
  };
  const abort = () => fail(signal?.reason);
  signal?.addEventListener("abort", abort);
  leader.on("error", fail);
  leader.on("message", (message: FromLeader) => {
    try {
      if ("error" in message) throw errorFrom(message.error);
      if ("report" in message) report = parseReport(message.report);
      else if (!failure) onProgress?.(message.progress);
    } catch (error) {
      fail(error);
    }
  });
  return new Promise((resolve) => leader.on("exit", resolve)).then(() => {
    signal?.removeEventListener("abort", abort);
    // A stop that came too late has stopped nothing, and the output is there.
    if (report) return report;
    throw failure ? failure.error : new TokenloomError("internal", "the job's thread ended early");
  });
}

/** Runs one of the CLI's jobs on worker threads, and writes the very files that the CLI would. */
export async function run<Job extends JobName>(job: Job, options: RunOptions<Job>): Promise<Report> {
  const { tokenizer, signal, onProgress, endpoint, token, onDownload, ...rest } = { ...options };
  await init();
  const all =
    tokenizer instanceof Tokenizer
      ? argumentsWith(tokenizer, job, rest)
      : jobArguments(job, { ...rest, tokenizer: tokenizer ? "given" : undefined });
  checked(withJobs(core).checkOptions(job, all));
  signal?.throwIfAborted();
  const files =
    tokenizer instanceof Tokenizer
      ? tokenizer.recipe.files
      : tokenizer === undefined
        ? undefined
        : await readSource(tokenizer, { endpoint, token, signal, onDownload });
  const module = await compiledFull();
  const { default: threadSource } = await import("../generated/thread.js");
  signal?.throwIfAborted();
  const threads = Number(new Map(all).get("threads") ?? os.availableParallelism());
  const stop = new Int32Array(new SharedArrayBuffer(4));
  return lead(
    threadSource,
    { role: "leader", module, job, options: all, tokenizer: files, threads, stop },
    { signal, onProgress },
  );
}
