import type { JobHandle, TokenizerAddress } from "./bindings.js";
import { checked, core, init, onEitherCore, withJobs } from "./core.js";
import { TokenloomError, requireIterable, wrongType } from "./errors.js";
import { lend } from "./file-system.js";
import { datasetNames, type JobName, type JobOptions } from "./generated/options.js";
import { MemoryFile, MemoryFiles, type Input } from "./memory-files.js";
import { parseReport, type Progress, type Report } from "./report.js";
import { argumentsWith, withTokenizer, type WithTokenizer } from "./setup.js";
import type { Tokenizer } from "./tokenizer.js";

/** The options that only `run` takes. */
export type DiskOption =
  "output" | "overwrite" | "threads" | "quiet" | "dryRun" | "stage" | "task" | "lotBytes";

export interface RunControls {
  /** Stops the job, which publishes nothing. The promise is rejected with the signal's reason. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export type MemoryRunOptions<Job extends JobName> = RunControls &
  Omit<JobOptions[Job], "inputs" | "tokenizer" | DiskOption> &
  WithTokenizer<Job, Tokenizer> & {
    /** As with the CLI, a file's name gives its format. */
    inputs: Iterable<File>;
    /** For `encode`: the prefix of a token store's files. Without it the ids are `printed`. */
    output?: string | undefined;
  };

export interface MemoryReport extends Report {
  /** What the CLI would write, the manifest last. */
  files: File[];
  /** What the CLI would print. */
  printed: Blob;
}

declare const FileReaderSync: (new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }) | undefined;

const readAheadBytes = 8 << 20;
const millisecondsBetweenPauses = 15;

/** The core reads synchronously. Only a web worker can do that with a file; elsewhere it is read first. */
async function openInput(file: File, signal: AbortSignal | undefined): Promise<Input> {
  if (typeof FileReaderSync === "undefined") {
    const copy = new MemoryFile();
    while (copy.size < file.size) {
      signal?.throwIfAborted();
      copy.write(
        copy.size,
        new Uint8Array(await file.slice(copy.size, copy.size + readAheadBytes).arrayBuffer()),
      );
    }
    return copy;
  }
  const reader = new FileReaderSync();
  let start = 0;
  let ahead = new Uint8Array(0);
  return {
    size: file.size,
    read(offset, into) {
      const target = into();
      const end = Math.min(offset + target.length, file.size);
      if (offset < start || end > start + ahead.length) {
        start = offset;
        ahead = new Uint8Array(
          reader.readAsArrayBuffer(file.slice(start, Math.max(end, start + readAheadBytes))),
        );
      }
      target.set(ahead.subarray(offset - start, end - start));
      return Math.max(0, end - offset);
    },
    release() {
      ahead = new Uint8Array(0);
    },
  };
}

async function openInputs(
  files: Iterable<File>,
  signal: AbortSignal | undefined,
): Promise<Map<string, Input>> {
  requireIterable("bad_option", "an array of Files for `inputs`", files);
  const inputs = new Map<string, Input>();
  for (const file of Array.from(files)) {
    if (!(file instanceof File)) throw wrongType("bad_option", "a File in `inputs`", file);
    if (inputs.has(file.name) || file.name.includes("/")) {
      throw new TokenloomError(
        "bad_option",
        "each input needs a name of its own, without a slash",
        file.name,
      );
    }
    inputs.set(file.name, await openInput(file, signal));
  }
  return inputs;
}

/** Lets waiting messages in. A timer would be slowed to one a second in a hidden tab. */
function pause(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

/**
 * Runs one of the CLI's jobs on `File`s, on this thread, and returns its files. Call it in a web worker:
 * there the inputs are streamed, and no step holds up the page.
 */
export async function runInMemory<Job extends JobName>(
  job: Job,
  options: MemoryRunOptions<Job>,
): Promise<MemoryReport> {
  const { inputs, tokenizer, output, signal, onProgress, ...rest } = { ...options };
  await init();
  const opened = await openInputs(inputs, signal);
  const toFolder = (datasetNames as readonly string[]).includes(job) || job === "train";
  const all = argumentsWith(tokenizer, job, {
    ...rest,
    inputs: [...opened.keys()],
    output: toFolder ? MemoryFiles.folder : output && `${MemoryFiles.folder}/${output.replace(/.*\//, "")}`,
  });
  const files = new MemoryFiles(opened);
  const handle = await onEitherCore(tokenizer?.core ?? core, (instance) => {
    const create = (loaded: TokenizerAddress) =>
      withJobs(instance).createJob(job, all, loaded, lend(files, instance));
    return tokenizer ? withTokenizer(instance, tokenizer, all, create) : checked(create(0));
  });
  return driveInMemory(handle, files, { signal, onProgress });
}

/** Takes a job to its end, pausing now and then, and deletes it. */
export async function driveInMemory(
  handle: JobHandle,
  files: MemoryFiles,
  { signal, onProgress }: RunControls,
): Promise<MemoryReport> {
  try {
    let pausedAt = performance.now();
    const check = () => {
      signal?.throwIfAborted();
      onProgress?.(checked(handle.progress()));
    };
    while (checked(handle.nextStage())) {
      check();
      while (checked(handle.runOwn())) {
        checked(handle.commitOwn());
        if (performance.now() - pausedAt < millisecondsBetweenPauses) continue;
        await pause();
        pausedAt = performance.now();
        check();
      }
      checked(handle.closeOwn());
      check();
    }
    const printed = files.written.get("-")?.blob() ?? new Blob();
    files.written.delete("-");
    const written = Array.from(files.written, ([name, file]) => new File([file.blob()], name));
    return { ...parseReport(checked(handle.report())), files: written, printed };
  } finally {
    handle.delete();
  }
}
