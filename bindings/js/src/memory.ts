// An answer is the address of two numbers: where some values lie in the module's memory, and their count.
import type { Answer, Bindings } from "./bindings.js";

export const encoder = new TextEncoder();
export const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function countAt(core: Bindings, answer: Answer): number {
  return core.HEAPU32[(answer >>> 2) + 1]!;
}

/** A view, good until the next call. */
export function bytesAt(core: Bindings, answer: Answer): Uint8Array<ArrayBuffer> {
  const first = core.HEAPU32[answer >>> 2]!;
  return core.HEAPU8.subarray(first, first + countAt(core, answer));
}

export function textAt(core: Bindings, answer: Answer): string {
  return decoder.decode(bytesAt(core, answer));
}

/** A copy of those from `begin` up to `end`. */
export function idsAt(
  core: Bindings,
  answer: Answer,
  begin = 0,
  end = countAt(core, answer),
): Uint32Array<ArrayBuffer> {
  const heap = core.HEAPU32;
  const first = heap[answer >>> 2]! >>> 2;
  return heap.slice(first + begin, first + end);
}
