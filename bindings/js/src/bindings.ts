// What ../core/ exports. A returned typed array is a view of the module's memory, good until the next call.
import type { Arguments } from "./arguments.js";
import type { ErrorCode } from "./errors.js";
import type { HostCall } from "./file-system.js";
import type { Progress } from "./report.js";
import type { Tokenizer } from "./tokenizer.js";

export interface Handle {
  delete(): void;
}

/** A tokenizer's files, as in the core's TokenizerFiles. */
export interface TokenizerFiles {
  folder: string;
  chosen: string;
  contents: [name: string, bytes: Uint8Array][];
}

export interface StreamDecoderHandle extends Handle {
  push(ids: Uint32Array, last: boolean): Uint8Array;
}

export interface TokenizerHandle extends Handle {
  describe(): Pick<Tokenizer, "size" | "description" | "fingerprint" | "specialIds"> & { address: number };
  idOf(token: Uint8Array): number | undefined;
  tokenOf(id: number): Uint8Array | undefined;
  isSpecial(id: number): boolean;
  decode(ids: Uint32Array, skipSpecial: boolean): Uint8Array;
  decodeStream(skipSpecial: boolean): StreamDecoderHandle;
  align(byteCount: number): Uint32Array;
  encodeBatch(ends: Uint32Array, framed: boolean): Uint32Array;
}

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
  /** Its buffer for text, which becomes empty when the memory grows, and is then fetched again. */
  staging: Uint8Array;
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  readonly HEAPU32: Uint32Array<ArrayBuffer>;

  nextTokenizerFiles(chosen: string, tried: Arguments): string[];
  loadTokenizer(files: TokenizerFiles, options: Arguments): TokenizerHandle;
  /** Gives a copy. */
  compileTokenizer(files: TokenizerFiles, options: Arguments): Uint8Array<ArrayBuffer>;
  reserveText(kept: number, byteCount: number): Uint8Array;
  freeStaging(): void;
  _encode_one(tokenizer: number, byteCount: number, framed: number): number;

  describeOptions(): string;
  checkOptions(job: string, options: Arguments): void;
  createWorker(job: string, options: Arguments, tokenizer: TokenizerHandle | null): WorkerHandle;
  createJob(job: string, options: Arguments, tokenizer: TokenizerHandle | null, files: HostCall): JobHandle;
  /** Such a job keeps its finished work, and can be one task of many or a dry run. */
  createJobOnDisk(
    job: string,
    options: Arguments,
    tokenizer: TokenizerHandle | null,
    files: HostCall,
    machine: { threads: number; processorSeconds: () => number },
  ): JobHandle;
  createDataset(job: string, options: Arguments, tokenizer: TokenizerHandle, files: HostCall): DatasetHandle;
}

/** The glue turns this object into the `Bindings`. */
export interface Settings extends Pick<Bindings, "staging"> {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  /** Without a code, memory ran out. */
  report(code?: ErrorCode, reason?: string, file?: string, line?: number): void;
}
