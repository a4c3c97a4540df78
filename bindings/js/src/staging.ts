// The tokenizer's calls take their input from one buffer in the module, and answer with an address.
import type { Bindings } from "./bindings.js";
import { checked } from "./core.js";
import { wrongType } from "./errors.js";
import { bytesAt, encoder } from "./memory.js";

const keptBytes = 16 << 20;

function roomAt(core: Bindings, offset: number, room: number): Uint8Array {
  if (offset + room > core.staging.length)
    core.staging = bytesAt(core, checked(core._reserve_staging(offset, offset + room)));
  return core.staging;
}

/** Writes `text` as UTF-8 at `offset`, and returns where it ends. */
export function stage(core: Bindings, text: string, offset: number): number {
  if (typeof text !== "string") throw wrongType("bad_input", "a string", text);
  // Room for the worst case is cheap for a short text. A long one is more likely to need a byte a unit.
  const staging = roomAt(core, offset, Math.min(3 * text.length, text.length + keptBytes) + 1);
  const { read, written } = encoder.encodeInto(text, offset === 0 ? staging : staging.subarray(offset));
  return read === text.length ? offset + written : stage(core, text.slice(read), offset + written);
}

export function stageIds(core: Bindings, ids: Uint32Array): void {
  const { byteOffset } = roomAt(core, 0, ids.byteLength + 1);
  core.HEAPU32.set(ids, byteOffset >>> 2);
}

/** Writes the texts and then where each ends, and lets `use` call the module with the texts' size. */
export function withTexts<T>(core: Bindings, texts: readonly string[], use: (byteCount: number) => T): T {
  const ends = new Uint32Array(texts.length);
  let end = 0;
  try {
    for (let index = 0; index < ends.length; index++) ends[index] = end = stage(core, texts[index]!, end);
    roomAt(core, end, ends.byteLength + 1).set(new Uint8Array(ends.buffer), end);
    return use(end);
  } finally {
    trimStaging(core, end + ends.byteLength);
  }
}

export function freeStaging(core: Bindings): void {
  core._free_staging();
  core.staging = new Uint8Array(0);
}

/** Gives back the buffers of an unusually large call, once its result has been copied. */
export function trimStaging(core: Bindings, byteCount: number): void {
  if (byteCount > keptBytes) freeStaging(core);
}
