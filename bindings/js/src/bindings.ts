// What ../core/ exports. A returned typed array is a view of the module's memory, good until the next call.
import type { Arguments } from "./arguments.js";
import type { HostCall } from "./file-system.js";
import type { Progress } from "./report.js";

export interface Handle {
  delete(): void;
}

/** A tokenizer's files, as in the core's TokenizerFiles. */
export interface TokenizerFiles {
  folder: string;
  chosen: string;
  contents: [name: string, bytes: Uint8Array][];
}

/** See memory.ts. */
export type Answer = number;
/** 0 for none. */
export type TokenizerAddress = number;
type StreamAddress = number;
type Switch = number;

export interface WorkerHandle extends Handle {
  run(task: Uint8Array): Uint8Array;
}

export interface JobHandle extends Handle {
  nextStage(): boolean;
  runOwn(): boolean;
  commitOwn(): void;
  nextTask(): Uint8Array | undefined;
  commit(result: Uint8Array): void;
  closingTask(): Uint8Array | undefined;
  closeOwn(): void;
  progress(): Progress;
  report(): string;
}

export interface DatasetHandle extends Handle {
  describe(): string;
  get(index: number, epoch: number): Uint32Array;
  writeFiles(): void;
}

/** An instance of a module. Not each has jobs, and only the full one `describeOptions` and what threads need. */
export interface Bindings {
  /** Its buffer for input, which becomes empty when the memory grows, and is then fetched again. */
  staging: Uint8Array;
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  readonly HEAPU32: Uint32Array<ArrayBuffer>;

  _reserve_staging(kept: number, byteCount: number): Answer;
  _free_staging(): void;
  _next_file(byteCount: number, count: number): Answer;
  _add_file(nameBytes: number, byteCount: number): Answer;
  _load_tokenizer(byteCount: number, count: number): TokenizerAddress;
  _compile_files(byteCount: number, count: number): Answer;
  _free_tokenizer(tokenizer: TokenizerAddress): void;
  _describe(tokenizer: TokenizerAddress): Answer;
  _id_of(tokenizer: TokenizerAddress, byteCount: number): number;
  _token_of(tokenizer: TokenizerAddress, id: number): Answer;
  _is_special(tokenizer: TokenizerAddress, id: number): Switch;
  _encode_one(tokenizer: TokenizerAddress, byteCount: number, framed: Switch): Answer;
  _encode_batch(tokenizer: TokenizerAddress, byteCount: number, count: number, framed: Switch): Answer;
  _align(tokenizer: TokenizerAddress, byteCount: number): Answer;
  _decode(tokenizer: TokenizerAddress, count: number, skipSpecial: Switch): Answer;
  _open_stream(tokenizer: TokenizerAddress, skipSpecial: Switch): StreamAddress;
  _push_ids(stream: StreamAddress, count: number, last: Switch): Answer;
  _free_stream(stream: StreamAddress): void;

  /** Adds the functions below. The tokenizer module lacks it. */
  _bind_jobs?: () => void;
  describeOptions(): string;
  checkOptions(job: string, options: Arguments): void;
  createWorker(job: string, options: Arguments, tokenizer: TokenizerAddress): WorkerHandle;
  createJob(job: string, options: Arguments, tokenizer: TokenizerAddress, files: HostCall): JobHandle;
  /** Such a job keeps its finished work, and can be one task of many or a dry run. */
  createJobOnDisk(
    job: string,
    options: Arguments,
    tokenizer: TokenizerAddress,
    files: HostCall,
    machine: { threads: number; processorSeconds: () => number },
  ): JobHandle;
  createDataset(job: string, options: Arguments, tokenizer: TokenizerAddress, files: HostCall): DatasetHandle;
}

/** The glue turns this object into the `Bindings`. */
export interface Settings extends Pick<Bindings, "staging"> {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  /** `texts` are three answers in a row: the code, the reason and the file. If it is 0, memory ran out. */
  report(this: Bindings, texts: Answer, line: number): void;
}
