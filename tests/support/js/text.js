// Seeded text for tests.
import fs from "node:fs";

/** Returns `below(bound)`, which draws whole numbers, with `below.pick(items)`. */
export function random(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  below.pick = (items) => items[below(items.length)];
  return below;
}

const english = fs
  .readFileSync(new URL("../../../examples/sample.txt", import.meta.url), "utf8")
  .match(/[a-z']+/g);
const alphabets = [
  "aeinéèñüßİǅ\u0301",
  "абвгдеёЖЯ",
  "ابتثجح\u064e",
  "कखगािी्",
  "的一是不了人，。\u{20000}",
  "한국어가",
  "😀👍🏽\u200d€",
  "0189²",
  '!"\\/<>\t\x01\ufeff',
].map((letters) => [...letters]);

/** Documents of sentences, mostly English with words of many scripts among them. */
export function sentences(count, seed = 1) {
  const below = random(seed);
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const word = (alphabet = below.pick(alphabets)) =>
    below(6) > 0 ? below.pick(english) : some(12, () => below.pick(alphabet)).join("");
  const sentence = () => `The ${some(18, () => word()).join(" ")}${below.pick("..?!")}`;
  return Array.from({ length: count }, () => some(16, sentence));
}

export const texts = (count, seed) => sentences(count, seed).map((document) => document.join(" "));
export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const textRecords = (documents) => jsonLines(documents.map((text) => ({ text })));
