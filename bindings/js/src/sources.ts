import type { TokenizerFiles } from "./bindings.js";
import type { DownloadOptions } from "./download.js";
import { TokenloomError, wrongType } from "./errors.js";
import { platform } from "./platform.js";
import { encoder } from "./memory.js";
import { collectFiles } from "./tokenizer-files.js";

export type FileContents = Uint8Array | ArrayBuffer | Blob;

/**
 * A Hugging Face name, a URL, a path (in Node), the contents of one file, several `File`s, or contents by
 * file name. A URL that ends in "/" is a folder.
 */
export type TokenizerSource =
  string | URL | FileContents | Iterable<File> | Readonly<Record<string, FileContents | string>>;

const unnamed = "tokenizer";

function isContents(value: unknown): value is FileContents {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof Blob;
}

/** A copy, since the caller may go on to change the original. */
async function bytesOf(contents: unknown): Promise<Uint8Array> {
  if (typeof contents === "string") return encoder.encode(contents);
  if (!isContents(contents)) throw wrongType("bad_option", "a file's contents", contents);
  // Node takes milliseconds to load Blob and File, so those come last.
  if (ArrayBuffer.isView(contents))
    return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength).slice();
  return new Uint8Array(contents instanceof ArrayBuffer ? contents.slice(0) : await contents.arrayBuffer());
}

function byName(source: unknown): Map<string, unknown> {
  const named = (file: unknown): [string, unknown] => [file instanceof File ? file.name : unnamed, file];
  if (isContents(source)) return new Map([named(source)]);
  if (typeof source !== "object" || source === null) {
    throw wrongType("bad_option", "a tokenizer's name, URL, path or files", source);
  }
  return new Map(
    Symbol.iterator in source ? Array.from(source as Iterable<unknown>, named) : Object.entries(source),
  );
}

export async function readSource(source: TokenizerSource, options: DownloadOptions): Promise<TokenizerFiles> {
  if (typeof source === "string" || source instanceof URL) return platform.locate(source, options);
  if (ArrayBuffer.isView(source) || source instanceof ArrayBuffer)
    return { folder: "", chosen: unnamed, contents: [[unnamed, await bytesOf(source)]] };
  const given = byName(source);
  const [first] = given.keys();
  if (first === undefined) throw new TokenloomError("not_found", "no tokenizer file was given");
  const read = async (name: string) => (given.has(name) ? bytesOf(given.get(name)) : undefined);
  const asFolder = await collectFiles("", "", read);
  return asFolder.contents.length > 0 ? asFolder : collectFiles("", first, read);
}
