import { refuseUnknown, tokenizerArguments } from "./arguments.js";
import type { Answer, Bindings, TokenizerAddress } from "./bindings.js";
import { checked, core as compact, init, onEitherCore } from "./core.js";
import type { DownloadOptions } from "./download.js";
import { TokenloomError, requireIterable } from "./errors.js";
import type { TokenizerOptions } from "./generated/options.js";
import { countAt, idsAt, textAt } from "./memory.js";
import { live } from "./owner.js";
import { compileRecipe, loadRecipe, type Recipe } from "./recipe.js";
import { readSource, type TokenizerSource } from "./sources.js";
import { stage, stageIds, trimStaging, withTexts } from "./staging.js";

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

const freeing = new FinalizationRegistry<() => void>((free) => free());

const encodeOptions = ["addSpecialTokens"];

function isFramed(options: EncodeOptions | undefined): boolean {
  if (options === undefined) return false;
  refuseUnknown(options, encodeOptions);
  return Boolean(options.addSpecialTokens);
}

function skipsSpecial(options: DecodeOptions): boolean {
  refuseUnknown(options, ["skipSpecialTokens"]);
  return Boolean(options.skipSpecialTokens);
}

function isId(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

/** A typed array would turn -1 or 1.5 into another id. */
function toIds(ids: Iterable<number | bigint>): Uint32Array {
  if (ids instanceof Uint32Array) return ids;
  requireIterable("bad_input", "ids", ids);
  return Uint32Array.from(ids, (value) => {
    const id = typeof value === "bigint" ? Number(value) : value;
    if (!isId(id)) throw new TokenloomError("bad_input", `no token has the id ${String(value)}`);
    return id;
  });
}

/** A function of its own, so that what frees an object does not keep it alive. */
function freeWith(owner: object, core: Bindings, free: "_free_tokenizer" | "_free_stream", address: number) {
  freeing.register(owner, () => core[free](address), owner);
}

/** Lets `call` read the ids, and decodes its answer. */
function textFrom(core: Bindings, ids: Uint32Array, call: (count: number) => Answer): string {
  try {
    stageIds(core, ids);
    return textAt(core, checked(call(ids.length)));
  } finally {
    trimStaging(core, ids.byteLength);
  }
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

  #address: TokenizerAddress | undefined;
  #recipe: Recipe | undefined;
  readonly #core: Bindings;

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
    this.#address = loadRecipe(core, recipe);
    this.#recipe = recipe;
    freeWith(this, core, "_free_tokenizer", this.#address);
    const [size, fingerprint, roles, ...description] = textAt(
      core,
      checked(core._describe(this.#address)),
    ).split("\n");
    this.size = Number(size);
    this.description = description.join(" ");
    this.fingerprint = fingerprint!;
    const pairs = roles!
      .split(" ")
      .slice(0, -1)
      .map((pair) => pair.split("="));
    this.specialIds = Object.fromEntries(pairs.map(([role, id]) => [role!, Number(id)]));
  }

  /** @internal The instance that holds it, and so all jobs that use it. */
  get core(): Bindings {
    return this.#core;
  }

  /** @internal */
  get address(): TokenizerAddress {
    return live(this.#address, "tokenizer");
  }

  /** @internal */
  get recipe(): Recipe {
    return live(this.#recipe, "tokenizer");
  }

  #encode<T>(
    text: string,
    options: EncodeOptions | undefined,
    read: (core: Bindings, answer: Answer) => T,
  ): T {
    const core = this.#core;
    const framed = +isFramed(options);
    const byteCount = stage(core, text, 0);
    try {
      return read(core, checked(core._encode_one(this.address, byteCount, framed)));
    } finally {
      trimStaging(core, byteCount);
    }
  }

  encode(text: string, options?: EncodeOptions): Uint32Array<ArrayBuffer> {
    return this.#encode(text, options, idsAt);
  }

  /** The length of what `encode` would return. */
  count(text: string, options?: EncodeOptions): number {
    return this.#encode(text, options, countAt);
  }

  /** Encodes many texts in one call into WebAssembly. */
  encodeBatch(texts: Iterable<string>, options?: EncodeOptions): IdBatch {
    requireIterable("bad_input", "an array of strings", texts);
    const core = this.#core;
    const framed = +isFramed(options);
    // An iterator or a getter could itself encode, and so must be done before anything is staged.
    const list = Array.from(texts);
    return withTexts(core, list, (byteCount) => {
      const answer = checked(core._encode_batch(this.address, byteCount, list.length, framed));
      const idCount = countAt(core, answer) - list.length - 1;
      return { ids: idsAt(core, answer, 0, idCount), offsets: idsAt(core, answer, idCount) };
    });
  }

  /** The ids that `encode` gives, with their places in the text. It is much slower. */
  align(text: string): Alignment {
    const core = this.#core;
    return withTexts(core, [text], (byteCount) => {
      const answer = checked(core._align(this.address, byteCount));
      const count = countAt(core, answer) / 4;
      const part = (index: number) => idsAt(core, answer, index * count, (index + 1) * count);
      return { ids: part(0), starts: part(1), ends: part(2), words: part(3) };
    });
  }

  decodeStream(options: DecodeOptions = {}): StreamDecoder {
    const core = this.#core;
    const address = checked(core._open_stream(this.address, +skipsSpecial(options)));
    const push = (ids: Uint32Array, last: boolean) =>
      textFrom(core, ids, (count) => core._push_ids(address, count, +last));
    // Either method may outlive the object that holds them.
    freeWith(push, core, "_free_stream", address);
    return {
      push: (ids) => push(toIds(typeof ids === "object" ? ids : [ids]), false),
      finish: () => push(new Uint32Array(0), true),
    };
  }

  /** Bytes that are not whole characters become U+FFFD. */
  decode(ids: Iterable<number | bigint>, options: DecodeOptions = {}): string {
    const skips = +skipsSpecial(options);
    return textFrom(this.#core, toIds(ids), (count) => this.#core._decode(this.address, count, skips));
  }

  /** The id of a token as its vocabulary spells it, such as "##ing" or "Ġthe". */
  idOf(token: string): number | undefined {
    const id = withTexts(this.#core, [token], (byteCount) => this.#core._id_of(this.address, byteCount));
    return id < 0 ? undefined : id;
  }

  /** The token as its vocabulary spells it. */
  tokenOf(id: number): string | undefined {
    const answer = isId(id) ? this.#core._token_of(this.address, id) : 0;
    return answer === 0 ? undefined : textAt(this.#core, answer);
  }

  isSpecial(id: number): boolean {
    return isId(id) && this.#core._is_special(this.address, id) !== 0;
  }

  /** The contents of a .loom file: this tokenizer and its options, in a small form that loads fast. */
  async compile(): Promise<Uint8Array<ArrayBuffer>> {
    const { recipe } = this;
    return onEitherCore(this.#core, (core) => compileRecipe(core, recipe));
  }

  /** Frees its memory without waiting for the garbage collector. Datasets made with it stay usable. */
  dispose(): void {
    if (freeing.unregister(this)) this.#core._free_tokenizer(this.address);
    this.#address = this.#recipe = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
