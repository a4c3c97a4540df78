import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { runInMemory, Tokenizer, TokenloomError } from "tokenloom";
import { run } from "tokenloom/node";

import { cli, hashesIn, scratch, sha256 } from "../support/js/files.js";

/** What two spellings of a message share: `maxLength` and --max-length become the same, and folders go. */
const gist = (message) =>
  message
    .replace(/(?<= )\/.*?\/(?=[^/]*:)|--no-|: false`|[-`]/g, "")
    .toLowerCase()
    .trim();

/** `run` would print into the test's own output. */
async function printedBy(job, { inputs, tokenizer: source, ...options }) {
  const files = inputs.map((file) => new File([fs.readFileSync(file)], path.basename(file)));
  const tokenizer = await Tokenizer.load(source);
  try {
    const { printed } = await runInMemory(job, { ...options, inputs: files, tokenizer });
    return new Uint8Array(await printed.arrayBuffer());
  } finally {
    tokenizer.dispose();
  }
}

/**
 * Runs a job natively and as WebAssembly, and compares all that they write or why they refuse. Resolves to
 * "same", "empty", "refused" or "native only".
 */
export async function compare(job, options) {
  const folder = scratch();
  const output = options.output && path.join(folder, options.output);
  const collect = () => {
    const hashes = hashesIn(folder);
    fs.rmSync(folder, { recursive: true });
    fs.mkdirSync(folder);
    return hashes;
  };
  const native = await cli(job, { ...options, output, quiet: true });
  const nativeFiles = collect();

  const prints = !output && ["encode", "decode"].includes(job);
  let printed = "";
  try {
    if (prints) printed = await printedBy(job, options);
    else await run(job, { ...options, output });
  } catch (error) {
    assert.ok(error instanceof TokenloomError, error);
    assert.deepEqual(collect(), {});
    if (error.code === "unsupported" && /native|command line/.test(error.reason)) return "native only";
    assert.equal(gist(`error: ${error.message}`), gist(native.stderr));
    assert.equal(native.status, error.code === "bad_option" ? 2 : 1);
    return "refused";
  }
  assert.equal(native.status, 0, native.stderr);
  assert.deepEqual(collect(), nativeFiles);
  assert.equal(sha256(printed), sha256(native.stdout));
  return Object.keys(nativeFiles).length > 0 || printed.length > 0 ? "same" : "empty";
}
