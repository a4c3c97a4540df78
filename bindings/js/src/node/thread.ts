// The program of each thread of a run. The build bundles it apart from the rest.
import { setImmediate } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";

import { isForTokenizer } from "../arguments.js";
import type { JobHandle, TokenizerAddress } from "../bindings.js";
import { checked, core, init, withJobs } from "../core.js";
import { factsOf } from "../errors.js";
import { lend } from "../file-system.js";
import { loadRecipe } from "../recipe.js";
import { checkStop, Disk } from "./disk.js";
import { Helpers, type Pending } from "./helpers.js";
import type { Assignment, FromHelper, FromLeader } from "./messages.js";

const assignment = workerData as Assignment;
const port = parentPort!;
const millisecondsBetweenReports = 50;

function tell(message: FromLeader | FromHelper, transfer: ArrayBuffer[] = []): void {
  port.postMessage(message, transfer);
}

function help(tokenizer: TokenizerAddress): void {
  const worker = checked(core.createWorker(assignment.job, assignment.options, tokenizer));
  port.on("message", (task: Uint8Array) => {
    try {
      const result = checked(worker.run(task)).slice();
      tell({ result }, [result.buffer]);
    } catch (error) {
      tell({ error: factsOf(error) });
    }
  });
  tell("ready");
}

/** Gives each task to a helper that has room, or else does it here. Results are committed in order. */
async function runStage(job: JobHandle, helpers: Helpers, advanced: () => void): Promise<void> {
  // A result that was made here stays in the module's memory, and is null in this queue.
  const queue: (Pending | null)[] = [];
  for (let more = true; more || queue.length > 0; advanced()) {
    const [oldest] = queue;
    if (oldest === null || oldest?.done) {
      queue.shift();
      checked(oldest ? job.commit(oldest.take()) : job.commitOwn());
    } else if (!more || queue.length >= helpers.capacity) {
      await oldest?.finished;
    } else {
      const send = helpers.free();
      if (send) {
        const task = checked(job.nextTask());
        if ((more = task !== undefined)) queue.push(send(task));
      } else if ((more = checked(job.runOwn()))) {
        queue.push(null);
        await setImmediate();
      }
    }
  }
  const closing = checked(job.closingTask());
  const answers = closing ? helpers.sendToAll(closing) : [];
  checked(job.closeOwn());
  for (const answer of answers) {
    await answer.finished;
    checked(job.commit(answer.take()));
  }
}

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function lead(tokenizer: TokenizerAddress): Promise<void> {
  const job = checked(
    core.createJobOnDisk(assignment.job, assignment.options, tokenizer, lend(new Disk(assignment.stop)), {
      threads: assignment.threads,
      processorSeconds,
    }),
  );
  const helpers = new Helpers(import.meta.url, assignment);
  let reportedAt = 0;
  const report = () => {
    checkStop(assignment.stop);
    reportedAt = performance.now();
    tell({ progress: checked(job.progress()) });
  };
  try {
    // Threads that were asked for by number are used, however small the job.
    if (assignment.threads > 1 && new Map(assignment.options).has("threads")) await helpers.start();
    while (checked(job.nextStage())) {
      report();
      await runStage(job, helpers, () => {
        if (performance.now() - reportedAt >= millisecondsBetweenReports) report();
      });
      report();
    }
    tell({ report: checked(job.report()) });
  } finally {
    job.delete();
    await helpers.stop();
  }
}

try {
  await init({ module: assignment.module });
  withJobs(core);
  const tokenizer = assignment.tokenizer
    ? loadRecipe(core, { files: assignment.tokenizer, options: assignment.options.filter(isForTokenizer) })
    : 0;
  if (assignment.role === "helper") help(tokenizer);
  else await lead(tokenizer);
} catch (error) {
  tell({ error: factsOf(error) });
}
