import type { Arguments } from "./arguments.js";
import { checked, core, withJobs } from "./core.js";
import { TokenloomError, requireIterable } from "./errors.js";
import { jobOptions, type JobName } from "./generated/options.js";
import { MemoryFiles, type Input } from "./memory-files.js";
import { encoder } from "./memory.js";

/** A text, its ready-made sentences, or a record as in a JSON Lines file. */
export type Document = string | readonly unknown[] | object;

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** Documents as a stream of JSON Lines, one at a time, so that the core reads them as it would a file. */
export class DocumentStream implements Input {
  /** What the caller's iterator threw. The core can pass on only its message. */
  thrown: { error: unknown } | undefined;
  readonly #documents: Iterator<Document, unknown>;
  #split: Uint8Array = new Uint8Array(0);

  constructor(
    documents: Iterable<Document>,
    private readonly field: string,
  ) {
    requireIterable("bad_input", "an array of documents", documents);
    this.#documents = documents[Symbol.iterator]();
  }

  #nextLine(): string {
    try {
      const next = this.#documents.next();
      if (next.done) return "";
      const document = next.value;
      const isRecord = typeof document === "object" && !Array.isArray(document);
      return `${JSON.stringify(isRecord ? document : { [this.field]: (document as unknown) ?? null }, wellFormed)}\n`;
    } catch (error) {
      this.thrown = { error };
      throw error;
    }
  }

  read(_offset: number, into: () => Uint8Array): number {
    const { length } = into();
    let filled = 0;
    while (filled < length) {
      if (this.#split.length > 0) {
        const fitting = this.#split.subarray(0, length - filled);
        into().set(fitting, filled);
        filled += fitting.length;
        this.#split = this.#split.subarray(fitting.length);
        continue;
      }
      const line = this.#nextLine();
      if (!line) break;
      const { read, written } = encoder.encodeInto(line, into().subarray(filled));
      filled += written;
      if (read < line.length) this.#split = encoder.encode(line.slice(read));
    }
    return filled;
  }

  /** Lets a generator clean up if the job stops early. */
  release(): void {
    this.#documents.return?.();
  }
}

const fixed = { inputs: "documents", inputFormat: "jsonl", output: MemoryFiles.folder };

/** Adds the options that make a job read from `openDocuments`. */
export function withDocuments(options: object): object {
  const misplaced = Object.keys(fixed).find((name) => name in options);
  if (misplaced)
    throw new TokenloomError("bad_option", `\`${misplaced}\` is for \`run\`; this call has no files`);
  return { ...options, ...fixed };
}

/** Checks a job's arguments, and makes the documents its one input. */
export function openDocuments(
  job: JobName,
  all: Arguments,
  documents: Iterable<Document>,
): { stream: DocumentStream; files: MemoryFiles } {
  checked(withJobs(core).checkOptions(job, all));
  const field =
    new Map(all).get("text-field") ?? jobOptions[job].find(({ name }) => name === "textField")?.default;
  const stream = new DocumentStream(documents, String(field));
  return { stream, files: new MemoryFiles(new Map([[fixed.inputs, stream]])) };
}
