// For tests in Python: what the JavaScript package makes of some texts. Reads a request and then a text on each line,
// and writes a line for each text, all in JSON.
import { createInterface } from "node:readline";
import { crc32 } from "node:zlib";

import { Tokenizer } from "tokenloom";

/** For each UTF-16 position, the number of code points before it. A position inside a pair has no valid number. */
function codePointsBefore(text) {
  const counts = new Uint32Array(text.length + 1).fill(2 ** 32 - 1);
  let position = 0;
  let count = 0;
  for (; position < text.length; position += text.codePointAt(position) > 0xffff ? 2 : 1)
    counts[position] = count++;
  counts[position] = count;
  return counts;
}

function describe(tokenizer, stream, idsAtOnce, text) {
  const encoded = Uint32Array.from(tokenizer.encode(text));
  const { ids, starts, ends, words } = tokenizer.align(text);
  const before = codePointsBefore(text);
  const spans = new Uint32Array(2 * ids.length);
  for (let token = 0; token < ids.length; token++) {
    spans[2 * token] = before[starts[token]];
    spans[2 * token + 1] = before[ends[token]];
  }
  let streamed = "";
  for (let at = 0; at < encoded.length; at += idsAtOnce)
    streamed += stream.push(encoded.subarray(at, at + idsAtOnce));
  streamed += stream.finish();
  const decoded = tokenizer.decode(encoded);
  return { ids: Uint32Array.from(ids), encoded, spans, words: Uint32Array.from(words), decoded, streamed };
}

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const { source, options, checksums } = JSON.parse((await lines.next()).value);
const tokenizer = await Tokenizer.load(source, options);
const stream = tokenizer.decodeStream();
const shown = checksums
  ? (value) => crc32(value)
  : (value) => (typeof value === "string" ? value : [...value]);
// A call for each id would be most of the time for a whole corpus.
const idsAtOnce = checksums ? 61 : 1;
for await (const line of lines) {
  const results = Object.entries(describe(tokenizer, stream, idsAtOnce, JSON.parse(line)));
  console.log(JSON.stringify(Object.fromEntries(results.map(([name, value]) => [name, shown(value)]))));
}
