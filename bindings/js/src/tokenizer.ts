import { refuseUnknown, tokenizerArguments, type Arguments } from "./arguments.js";
import type { Bindings, TokenizerFiles, TokenizerHandle } from "./bindings.js";
import { checked, core as compact, init, onEitherCore } from "./core.js";
import type { DownloadOptions } from "./download.js";
import { TokenloomError, wrongType } from "./errors.js";
import type { TokenizerOptions } from "./generated/options.js";
import { live } from "./owner.js";
import { readSource, type TokenizerSource } from "./sources.js";
import { decoder, encoder, stage, trimStaging } from "./text.js";

export interface LoadOptions extends TokenizerOptions, DownloadOptions {}

export interface EncodeOptions {
  /** Frame each text as the tokenizer's template does, such as with [CLS] and [SEP]. */
  addSpecialTokens?: boolean | undefined;
}

export interface DecodeOptions {
  /** Leave special tokens out of the text. */
  skipSpecialTokens?: boolean | undefined;
}

/** The ids of text `i` are `ids.subarray(offsets[i], offsets[i + 1])`. */
export interface IdBatch {
  ids: Uint32Array<ArrayBuffer>;
  offsets: Uint32Array<ArrayBuffer>;
}

/** Token `i` stands for `text.slice(starts[i], ends[i])`, and is part of word number `words[i]`. */
export interface Alignment {
  ids: Uint32Array<ArrayBuffer>;
  starts: Uint32Array<ArrayBuffer>;
  ends: Uint32Array<ArrayBuffer>;
  words: Uint32Array<ArrayBuffer>;
}

/** Decodes ids as they come. */
export interface StreamDecoder {
  /** The text that these ids complete. It never ends inside a character. */
  push(ids: number | bigint | Iterable<number | bigint>): string;
  /** What was held back, with U+FFFD for an unfinished character. The next id starts a new text. */
  finish(): string;
}

export type Role = "cls" | "sep" | "mask" | "pad" | "unk" | "bos" | "eos";

/** @internal All that another thread needs to load the same tokenizer. */
export interface Recipe {
  files: TokenizerFiles;
  options: Arguments;
}

const encodeOptions = ["addSpecialTokens"];

function isFramed(options: EncodeOptions | undefined): boolean {
  if (options === undefined) return false;
  refuseUnknown(options, encodeOptions);
  return Boolean(options.addSpecialTokens);
}

function isId(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

/** A typed array would turn -1 or 1.5 into another id. */
function toIds(ids: Iterable<number | bigint>): Uint32Array {
  if (ids instanceof Uint32Array) return ids;
  if (typeof ids !== "object" || !(Symbol.iterator in Object(ids))) throw wrongType("bad_input", "ids", ids);
  return Uint32Array.from(ids, (value) => {
    const id = typeof value === "bigint" ? Number(value) : value;
    if (!isId(id)) throw new TokenloomError("bad_input", `no token has the id ${String(value)}`);
    return id;
  });
}

/** Turns text into ids and back. Lone surrogates encode as U+FFFD. */
export class Tokenizer {
  /** One more than the highest id. */
  readonly size: number;
  /** For people: "WordPiece, 30,522 tokens, lower-casing (from tokenizer_config.json)". */
  readonly description: string;
  /** A hash of all that decides ids. It is the same for every file form of one tokenizer. */
  readonly fingerprint: string;
  /** The id of each role that a token has. */
  readonly specialIds: Readonly<Partial<Record<Role, number>>>;

  #handle: TokenizerHandle | undefined;
  #recipe: Recipe | undefined;
  readonly #core: Bindings;
  readonly #address: number;

  static async load(source: TokenizerSource, options: LoadOptions = {}): Promise<Tokenizer> {
    const { endpoint, token, signal, onDownload, ...rest } = options;
    const converted = tokenizerArguments(rest);
    await init();
    signal?.throwIfAborted();
    const files = await readSource(source, { endpoint, token, signal, onDownload });
    return onEitherCore(compact, (core) => new Tokenizer(core, { files, options: converted }));
  }

  private constructor(core: Bindings, recipe: Recipe) {
    this.#core = core;
    this.#handle = checked(core.loadTokenizer(recipe.files, recipe.options));
    this.#recipe = recipe;
    const facts = checked(this.#handle.describe());
    this.#address = facts.address;
    this.size = facts.size;
    this.description = facts.description;
    this.fingerprint = facts.fingerprint;
    this.specialIds = facts.specialIds;
  }

  /** @internal The instance that holds it, and so all jobs that use it. */
  get core(): Bindings {
    return this.#core;
  }

  /** @internal */
  get handle(): TokenizerHandle {
    return live(this.#handle, "tokenizer");
  }

  /** @internal */
  get recipe(): Recipe {
    return live(this.#recipe, "tokenizer");
  }

  /** Returns the index in HEAPU32 of the ids' address, which their count follows. */
  #encode(byteCount: number, framed: boolean): number {
    live(this.#handle, "tokenizer");
    return checked(this.#core._encode_one(this.#address, byteCount, +framed)) >>> 2;
  }

  encode(text: string, options?: EncodeOptions): Uint32Array<ArrayBuffer> {
    const byteCount = stage(this.#core, text, 0);
    try {
      const answer = this.#encode(byteCount, isFramed(options));
      const heap = this.#core.HEAPU32;
      const first = heap[answer]! >>> 2;
      return heap.slice(first, first + heap[answer + 1]!);
    } finally {
      trimStaging(this.#core, byteCount);
    }
  }

  /** The length of what `encode` would return. */
  count(text: string, options?: EncodeOptions): number {
    const byteCount = stage(this.#core, text, 0);
    try {
      const answer = this.#encode(byteCount, isFramed(options));
      return this.#core.HEAPU32[answer + 1]!;
    } finally {
      trimStaging(this.#core, byteCount);
    }
  }

  /** Encodes many texts in one call into WebAssembly. */
  encodeBatch(texts: Iterable<string>, options?: EncodeOptions): IdBatch {
    if (typeof texts !== "object" || !(Symbol.iterator in Object(texts))) {
      throw wrongType("bad_input", "an array of strings", texts);
    }
    // An iterator could itself encode, and so must be done before anything is staged.
    const list = Array.isArray(texts) ? (texts as string[]) : Array.from(texts);
    const offsets = new Uint32Array(list.length + 1);
    let end = 0;
    try {
      for (let index = 0; index < list.length; index++)
        offsets[index + 1] = end = stage(this.#core, list[index]!, end);
      const ids = checked(this.handle.encodeBatch(offsets.subarray(1), isFramed(options)));
      return { ids: ids.slice(), offsets };
    } finally {
      trimStaging(this.#core, end);
    }
  }

  /** The ids that `encode` gives, with their places in the text. It is much slower. */
  align(text: string): Alignment {
    const byteCount = stage(this.#core, text, 0);
    try {
      const all = checked(this.handle.align(byteCount));
      const part = (index: number) => all.slice((index * all.length) / 4, ((index + 1) * all.length) / 4);
      return { ids: part(0), starts: part(1), ends: part(2), words: part(3) };
    } finally {
      trimStaging(this.#core, byteCount);
    }
  }

  decodeStream(options: DecodeOptions = {}): StreamDecoder {
    refuseUnknown(options, ["skipSpecialTokens"]);
    const stream = checked(this.handle.decodeStream(Boolean(options.skipSpecialTokens)));
    const push = (ids: Uint32Array, last: boolean) => decoder.decode(checked(stream.push(ids, last)));
    return {
      push: (ids) => push(toIds(typeof ids === "object" ? ids : [ids]), false),
      finish: () => push(new Uint32Array(0), true),
    };
  }

  /** Bytes that are not whole characters become U+FFFD. */
  decode(ids: Iterable<number | bigint>, options: DecodeOptions = {}): string {
    refuseUnknown(options, ["skipSpecialTokens"]);
    const checkedIds = toIds(ids);
    try {
      return decoder.decode(checked(this.handle.decode(checkedIds, Boolean(options.skipSpecialTokens))));
    } finally {
      trimStaging(this.#core, checkedIds.byteLength);
    }
  }

  /** The id of a token as its vocabulary spells it, such as "##ing" or "Ġthe". */
  idOf(token: string): number | undefined {
    if (typeof token !== "string") throw wrongType("bad_input", "a string", token);
    return checked(this.handle.idOf(encoder.encode(token)));
  }

  /** The token as its vocabulary spells it. */
  tokenOf(id: number): string | undefined {
    const bytes = isId(id) ? checked(this.handle.tokenOf(id)) : undefined;
    return bytes && decoder.decode(bytes);
  }

  isSpecial(id: number): boolean {
    return isId(id) && checked(this.handle.isSpecial(id));
  }

  /** The contents of a .loom file: this tokenizer and its options, in a small form that loads fast. */
  async compile(): Promise<Uint8Array<ArrayBuffer>> {
    const { files, options } = this.recipe;
    return onEitherCore(this.#core, (core) => checked(core.compileTokenizer(files, options)));
  }

  /** Frees its memory without waiting for the garbage collector. Datasets made with it stay usable. */
  dispose(): void {
    this.#handle?.delete();
    this.#handle = this.#recipe = undefined;
  }
}
