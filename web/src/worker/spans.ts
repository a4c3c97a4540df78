// Finds each token in the text, by what it decodes to.
import type { Tokenizer } from "tokenloom/edge";

import { labelsOf, type Label } from "./labels.js";

/** In UTF-16 units. The tokens of a split character share its span. */
export interface Spans {
  ids: Uint32Array;
  starts: Uint32Array;
  ends: Uint32Array;
}

const dropped = /[\s\p{Cc}\p{Cf}\p{Co}\ufffd]*/uy;
const unknownWord = /[^\s\p{P}\p{Ideographic}$+<=>^`|~]+|[^]/uy;
const unaccented = (text: string) => text.normalize("NFD").replace(/[\p{Mn}\p{Cc}\p{Cf}\p{Co}\ufffd]/gu, "");

export function spansOf(tokenizer: Tokenizer, text: string): Spans {
  const ids = tokenizer.encode(text);
  const [starts, ends] = [new Uint32Array(ids.length), new Uint32Array(ids.length)];
  const known = new Map<string, Label>();
  let at = 0;
  /** Letters of the character before `at` that later tokens still have to cover, as in a Korean syllable. */
  let owed = 0;
  const pass = (pattern: RegExp) => {
    pattern.lastIndex = at;
    if (pattern.test(text)) at = pattern.lastIndex;
  };
  const labelOf = (index: number, count: number) => {
    const run = [...ids.subarray(index, index + count)];
    const key = run.join();
    if (!known.has(key)) known.set(key, labelsOf(tokenizer, run)[0]!);
    return known.get(key)!;
  };

  for (let index = 0; index < ids.length;) {
    let label = labelOf(index, 1);
    for (let count = 2; label.broken && count <= 12; count++) label = labelOf(index, count);
    let start = at;
    if (owed === 0 && text.startsWith(label.text, at)) {
      at += label.text.length;
    } else {
      if (owed === 0) pass(dropped);
      start = owed > 0 ? at - 1 : at;
      if (label.special) pass(unknownWord);
      else owed -= unaccented(label.text.trim()).length;
      while (owed < 0 && at < text.length) {
        const character = String.fromCodePoint(text.codePointAt(at)!);
        owed += unaccented(character).length;
        at += character.length;
      }
    }
    const next = index + Number(label.part?.split("/")[1] ?? 1);
    starts.fill(start, index, next);
    ends.fill(at, index, next);
    index = next;
  }
  return { ids, starts, ends };
}
