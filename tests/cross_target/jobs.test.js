import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import { inspect } from "node:util";

import { datasetNames, jobOptions } from "tokenloom/options";

import { BERT, cli, scratch } from "../support/js/files.js";
import { compare } from "./compare.js";
import { baseOptions, changesOf, corpusOf } from "./matrix.js";

const large = corpusOf(3000);

const nameOf = (change) => inspect(change, { breakLength: Infinity }).replace(/'\/[^']*\//g, "'");

for (const job of Object.keys(jobOptions)) {
  describe(job, () => {
    const base = baseOptions(job);
    const verdicts = { same: 0, empty: 0, refused: 0, "native only": 0 };

    test("by default", async () => assert.equal(await compare(job, base), "same"));
    for (const change of changesOf(job)) {
      test(nameOf(change), async () => void verdicts[await compare(job, { ...base, ...change })]++);
    }
    test("many of those cases had output to compare", (t) => {
      t.diagnostic(`${job}: ${inspect(verdicts)}`);
      assert.ok(verdicts.same > verdicts.refused / 2);
    });

    if (job === "decode") return;
    const windows = datasetNames.includes(job) && { windowTokens: 100_000, shards: 3 };
    for (const threads of [1, 4]) {
      test(`megabytes on ${threads} threads`, async () => {
        assert.equal(await compare(job, { ...base, ...windows, inputs: [large], threads }), "same");
      });
    }
  });
}

test("mlm from a token store", async () => {
  const output = path.join(scratch(), "store");
  await cli("encode", { inputs: [large], tokenizer: BERT, sentences: "auto", output });
  assert.equal(await compare("mlm", { ...baseOptions("mlm"), inputs: [output], threads: 2 }), "same");
});
