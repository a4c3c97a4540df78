// node measure.js LIBRARY PACKAGES_FOLDER TOKENIZER_JSON CORPUS_JSONL documents|short
//
// Prints, as JSON, the seconds to import and load, and those of a first pass with one call for each text. The
// texts are the documents, or the corpus's start in pieces of 50 bytes. A hash of each text's ids follows.
import fs from "node:fs";
import { pathToFileURL } from "node:url";

import { libraries } from "./libraries.js";

const [name, packages, tokenizerFile, corpus, mode] = process.argv.slice(2);
const shortBytes = 50;
const shortCalls = 100_000;

function* readDocuments() {
  const bytes = fs.readFileSync(corpus);
  for (let start = 0, end; start < bytes.length; start = end + 1) {
    end = bytes.indexOf("\n", start);
    if (end < 0) end = bytes.length;
    if (end > start) yield JSON.parse(bytes.toString("utf8", start, end)).text;
  }
}

function* shortTexts() {
  let left = shortCalls;
  for (const document of readDocuments()) {
    const bytes = Buffer.from(document);
    for (let start = 0, end; start + shortBytes <= bytes.length; start = end) {
      for (end = start + shortBytes; (bytes[end] & 0xc0) === 0x80;) end--;
      yield bytes.toString("utf8", start, end);
      if (--left === 0) return;
    }
  }
}

const { find } = await import(pathToFileURL(`${packages}/find.mjs`));
let start = performance.now();
const encode = await libraries[name](find, tokenizerFile);
encode("Hello");
const loadSeconds = (performance.now() - start) / 1000;

const texts = Array.from(mode === "short" ? shortTexts() : readDocuments());
const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
let tokens = 0;
start = performance.now();
for (const text of texts) tokens += encode(text).length;
const seconds = (performance.now() - start) / 1000;

const hashOf = (text) => encode(text).reduce((hash, id) => Math.imul(hash ^ id, 0x01000193), 1);
const hashes = process.env.HASH_IDS ? texts.map(hashOf) : undefined;
console.log(JSON.stringify({ loadSeconds, seconds, bytes, calls: texts.length, tokens, hashes }));
