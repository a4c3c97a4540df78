import { refuseUnknown } from "./arguments.js";
import type { Bindings, DatasetHandle } from "./bindings.js";
import { checked, withJobs } from "./core.js";
import { openDocuments, withDocuments, type Document } from "./documents.js";
import { TokenloomError } from "./errors.js";
import { lend } from "./file-system.js";
import { datasetNames, type DatasetName, type JobOptions } from "./generated/options.js";
import type { MemoryFiles } from "./memory-files.js";
import { live } from "./owner.js";
import type { DiskOption } from "./run-in-memory.js";
import { argumentsWith, withTokenizer } from "./setup.js";
import type { Tokenizer } from "./tokenizer.js";

const arrayTypes = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};

export interface Field {
  readonly name: string;
  /** As NumPy names it. */
  readonly dtype: keyof typeof arrayTypes;
  /** Whether an example has one number here, and not an array. */
  readonly scalar: boolean;
  /** The most values that an example has here. */
  readonly width: number;
}

export type FieldValue = InstanceType<(typeof arrayTypes)[Field["dtype"]]> | number;
/** The fields have the names that they have in the shards. */
export type Example = Record<string, FieldValue>;

export interface OutputFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** The options of a job, less those about files and threads. */
export type DatasetOptions<Job extends DatasetName> = Omit<
  JobOptions[Job],
  "inputs" | "inputFormat" | "documents" | "tokenizer" | DiskOption
> & { tokenizer: Tokenizer };

function wholeNumber(name: string, value: number): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new TokenloomError("bad_option", `the ${name} must be a whole number from 0, not ${String(value)}`);
}

/** Training examples, each rendered when it is asked for. They are those that the CLI writes, in its order. */
export class Dataset<Item = Example> implements Iterable<Item> {
  readonly length: number;
  readonly fields: readonly Field[];
  readonly #core: Bindings;
  readonly #epoch: number;
  #held: { handle: DatasetHandle; files: MemoryFiles } | undefined;

  /** @internal */
  constructor(core: Bindings, handle: DatasetHandle, files: MemoryFiles) {
    this.#core = core;
    this.#held = { handle, files };
    const facts = JSON.parse(checked(handle.describe())) as Pick<Dataset, "length" | "fields"> & {
      epoch: number;
    };
    this.length = facts.length;
    this.fields = facts.fields;
    this.#epoch = facts.epoch;
  }

  /** Another epoch draws other masks for the same text. The default is the dataset's, as in its shards. */
  get(index: number, options: { epoch?: number | undefined } = {}): Item {
    refuseUnknown(options, ["epoch"]);
    const { handle } = live(this.#held, "dataset");
    const places = checked(
      handle.get(wholeNumber("index", index), wholeNumber("epoch", options.epoch ?? this.#epoch)),
    );
    const { buffer } = this.#core.HEAPU8;
    const example: Example = {};
    this.fields.forEach(({ name, dtype, scalar }, field) => {
      const Values = arrayTypes[dtype] as Int32ArrayConstructor;
      const values = new Values(buffer, places[2 * field], places[2 * field + 1]! / Values.BYTES_PER_ELEMENT);
      example[name] = scalar ? Number(values[0]) : values.slice();
    });
    return example as Item;
  }

  *[Symbol.iterator](): Generator<Item, void> {
    for (let index = 0; index < this.length; index++) yield this.get(index);
  }

  /** The shards and then manifest.json, as the CLI writes them from these documents on standard input. */
  files(): OutputFile[] {
    const { handle, files } = live(this.#held, "dataset");
    checked(handle.writeFiles());
    return Array.from(files.written, ([name, file]) => ({ name, bytes: file.bytes() }));
  }

  /** Frees its memory without waiting for the garbage collector. */
  dispose(): void {
    this.#held?.handle.delete();
    this.#held = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** The examples of any job that makes them. `mlm(documents, options)` is `dataset("mlm", documents, options)`. */
export function dataset<Job extends DatasetName, Item = Example>(
  job: Job,
  documents: Iterable<Document>,
  options: DatasetOptions<Job>,
): Dataset<Item> {
  if (!datasetNames.includes(job)) {
    throw new TokenloomError("bad_option", `choose a job that makes examples: ${datasetNames.join(", ")}`);
  }
  const { tokenizer, ...rest } = { ...options };
  const all = argumentsWith(tokenizer, job, withDocuments(rest));
  const { stream, files } = openDocuments(job, all, documents);
  const { core } = tokenizer;
  try {
    return new Dataset(
      core,
      withTokenizer(core, tokenizer, all, (address) =>
        withJobs(core).createDataset(job, all, address, lend(files, core)),
      ),
      files,
    );
  } catch (error) {
    throw stream.thrown ? stream.thrown.error : error;
  }
}
