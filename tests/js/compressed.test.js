import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { runInMemory, Tokenizer } from "tokenloom";
import { run } from "tokenloom/node";

import { BERT, cliHashes, hashesIn, root, scratch, write } from "../support/js/files.js";
import { textRecords, texts } from "../support/js/text.js";

const records = textRecords(texts(1000));

/** Node has no xz to make the files with. */
function packed(ending, input) {
  const script = `import sys; from support.packed import PACKERS
sys.stdout.buffer.write(PACKERS["${ending}"](sys.stdin.buffer.read()))`;
  return execFileSync("python", ["-c", script], { input, cwd: `${root}/tests`, maxBuffer: Infinity });
}

for (const ending of ["gz", "zst", "xz"]) {
  const member = packed(ending, records);

  test(`.${ending} of two members gives the command's files`, async () => {
    const inputs = write(`in.jsonl.${ending}`, Buffer.concat([member, member]));
    const output = scratch();
    const { manifest } = await run("mlm", { inputs, tokenizer: BERT, output, threads: 2 });
    assert.equal(manifest.statistics.documents, 2000);
    assert.deepEqual(hashesIn(output), await cliHashes("mlm", { inputs, tokenizer: BERT }));
  });

  test(`.${ending} that is cut short is an error`, async () => {
    const inputs = write(`in.jsonl.${ending}`, member.subarray(0, -1));
    const output = scratch();
    await assert.rejects(run("mlm", { inputs, tokenizer: BERT, output }), {
      code: "bad_input",
      file: inputs,
    });
    assert.deepEqual(hashesIn(output), {});
  });
}

test("a CSV file gives the command's files", async () => {
  const rows = texts(200).map((text, id) => `${id},"${text.replaceAll('"', '""')}"\r\n`);
  const options = {
    inputs: write("in.csv.gz", packed("gz", `id,text\r\n${rows.join("")}`)),
    tokenizer: BERT,
  };
  const output = scratch();
  await run("mlm", { ...options, output, threads: 2 });
  assert.deepEqual(hashesIn(output), await cliHashes("mlm", options));
});

test("what a host cannot read says which can", async () => {
  const tokenizer = await Tokenizer.load(BERT);
  const inputs = [new File([packed("gz", "text")], "in.txt.gz")];
  await assert.rejects(runInMemory("encode", { inputs, tokenizer }), /compressed.*`run` in Node/);
  const options = { inputs: write("in.parquet", "PAR1"), tokenizer, output: scratch() };
  await assert.rejects(run("mlm", options), /in\.parquet: .*the native command or the Python package/);
});
