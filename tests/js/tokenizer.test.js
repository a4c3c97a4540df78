import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { memoryBytes, mlm, Tokenizer, TokenloomError } from "tokenloom";

import { BERT, cli, GPT2, MULTILINGUAL, rarePatternTokenizer, scratch, write } from "../support/js/files.js";
import { textRecords, texts } from "../support/js/text.js";

const gpt2 = await Tokenizer.load(GPT2);
const bert = await Tokenizer.load(BERT);

test("encodes, counts and decodes", () => {
  assert.deepEqual(gpt2.encode("Hello world"), Uint32Array.of(15496, 995));
  assert.deepEqual(gpt2.encode(""), new Uint32Array());
  assert.equal(bert.count("Hello world", { addSpecialTokens: true }), 4);
  assert.equal(bert.decode([101, 7592, 102]), "[CLS] hello [SEP]");
  assert.equal(bert.decode(BigInt64Array.of(101n, 7592n), { skipSpecialTokens: true }), "hello");
});

for (const source of [GPT2, MULTILINGUAL, rarePatternTokenizer()]) {
  for (const addSpecialTokens of [false, true]) {
    test(`gives the CLI's ids: ${source.split("/").at(-1)}, framed ${addSpecialTokens}`, async () => {
      const documents = ["", ...texts(200), ""];
      const inputs = [write("in.jsonl", textRecords(documents))];
      const { stdout } = await cli("encode", { inputs, tokenizer: source, addSpecialTokens });
      const expected = String(stdout)
        .trim()
        .split("\n")
        .map((line) => Uint32Array.from(JSON.parse(line)));
      const tokenizer = await Tokenizer.load(source);
      const { ids, offsets } = tokenizer.encodeBatch(documents.values(), { addSpecialTokens });
      assert.deepEqual(
        documents.map((_, index) => ids.slice(offsets[index], offsets[index + 1])),
        expected,
      );
      assert.deepEqual(
        documents.map((text) => tokenizer.encode(text, { addSpecialTokens })),
        expected,
      );
    });
  }
}

for (const source of [GPT2, BERT, rarePatternTokenizer()]) {
  test(`compiles as the CLI does: ${source.split("/").at(-1)}`, async () => {
    const output = `${scratch()}/a.loom`;
    await cli("compile", { inputs: [source, `--output=${output}`, "--special-token=<a>"] });
    const original = await Tokenizer.load(source, { specialToken: ["<a>"] });
    const bytes = await original.compile();
    assert.deepEqual(bytes, new Uint8Array(fs.readFileSync(output)));
    for (const copy of [await Tokenizer.load(bytes), await Tokenizer.load(output)]) {
      assert.deepEqual({ ...copy }, { ...original });
      assert.deepEqual(copy.encodeBatch(texts(50)), original.encodeBatch(texts(50)));
    }
  });
}

test("a batch's getters may encode", () => {
  const batch = Object.defineProperty(["Hello world"], 1, {
    get: () => gpt2.decode(gpt2.encode("Something else")),
  });
  assert.equal(gpt2.decode(gpt2.encodeBatch(batch).ids), "Hello worldSomething else");
});

test("text comes back whole, at every short length and with a BOM or NUL first", () => {
  const [long] = texts(1, 5);
  const prefixes = Array.from({ length: 200 }, (_, length) => long.slice(0, length).toWellFormed());
  for (const text of ["\ufeffa", "\0a\0", "é".repeat(70), ...prefixes, ...texts(50)]) {
    assert.equal(gpt2.decode(gpt2.encode(text)), text);
  }
  assert.equal(gpt2.decode(gpt2.encode("😀").slice(0, 1)), "\ufffd");
});

test("lone surrogates encode as U+FFFD", () => {
  for (const text of ["\ud800", "a\udc00b", "\udc00\ud800", `${"é".repeat(999)}\ud83d`]) {
    assert.deepEqual(gpt2.encode(text), gpt2.encode(text.toWellFormed()));
  }
  assert.deepEqual(gpt2.encodeBatch(["\ud83d", "\ude00"]), gpt2.encodeBatch(["\ufffd", "\ufffd"]));
});

test("looks tokens up both ways", () => {
  assert.deepEqual([gpt2.idOf("Ġworld"), gpt2.tokenOf(995), gpt2.size], [995, "Ġworld", 50257]);
  assert.equal(gpt2.idOf("no such token"), undefined);
  for (const id of [50257, -1, 0.5, 2 ** 32, NaN]) assert.equal(gpt2.tokenOf(id), undefined);
  assert.deepEqual([bert.isSpecial(103), bert.isSpecial(7592), bert.specialIds.mask], [true, false, 103]);
});

test("special-token text is ordinary unless allowed", async () => {
  assert.ok(!bert.encode("[SEP]").includes(102));
  assert.deepEqual([...(await Tokenizer.load(BERT, { allowSpecial: true })).encode("[SEP]")], [102]);
});

test("results outlive later calls and the memory's growth", () => {
  const early = gpt2.encode("Hello world");
  const before = memoryBytes();
  // Two bytes a unit, which is more than the room that a long text first gets.
  const ids = gpt2.encode("的 ".repeat(9_000_000));
  assert.ok(memoryBytes() > before);
  assert.equal(ids.length, gpt2.count("的 ") + (9_000_000 - 1) * gpt2.count(" 的"));
  assert.deepEqual(early, gpt2.encode("Hello world"));
  assert.deepEqual([...early], [15496, 995]);
});

test("misuse is an Error with a code", async () => {
  assert.throws(
    () => gpt2.decode([50257]),
    (error) => error instanceof TokenloomError && error instanceof Error,
  );
  for (const ids of [[50257], [-1], [1.5], [2 ** 32], ["1"], "12", null]) {
    assert.throws(() => gpt2.decode(ids), { code: "bad_input" });
  }
  for (const text of [undefined, 5, ["a"]]) assert.throws(() => gpt2.encode(text), { code: "bad_input" });
  for (const batch of ["ab", ["a", 1]]) assert.throws(() => gpt2.encodeBatch(batch), { code: "bad_input" });
  assert.throws(() => gpt2.encode("a", { addSpecial: true }), { code: "bad_option" });
  await assert.rejects(Tokenizer.load(BERT, { alowSpecial: true }), {
    code: "bad_option",
    message: "unknown option `alowSpecial`; did you mean `allowSpecial`?",
  });
});

test("many errors do not wear the module out", () => {
  for (let round = 0; round < 20_000; round++) assert.throws(() => gpt2.decode([60000]), TokenloomError);
  assert.equal(gpt2.count("Hello world"), 2);
});

test("dispose() ends its use, and may be repeated", async () => {
  const tokenizer = await Tokenizer.load(BERT);
  tokenizer.dispose();
  tokenizer.dispose();
  for (const method of ["encode", "count", "idOf"])
    assert.throws(() => tokenizer[method]("a"), { code: "disposed" });
});

test("`using` disposes of a tokenizer and a dataset", async () => {
  let kept;
  {
    using tokenizer = await Tokenizer.load(BERT);
    using examples = mlm(["One. Two.", "Three. Four."], { tokenizer });
    kept = { tokenizer, examples };
  }
  assert.throws(() => kept.tokenizer.encode("a"), { code: "disposed" });
  assert.throws(() => kept.examples.get(0), { code: "disposed" });
});

test("align gives places in the string, and a stream never splits a character", async () => {
  const tokenizer = await Tokenizer.load(GPT2);
  const text = "a 😀 it's";
  const { ids, starts, ends, words } = tokenizer.align(text);
  assert.deepEqual(ids, tokenizer.encode(text));
  const spans = [...starts].map((start, index) => text.slice(start, ends[index]));
  assert.deepEqual(spans, ["a", " 😀", "😀", " it", "'s"]);
  assert.deepEqual([...words], [0, 1, 1, 2, 3]);
  const stream = tokenizer.decodeStream();
  assert.deepEqual(
    [...ids].map((id) => stream.push(id)),
    ["a", "", " 😀", " it", "'s"],
  );
  assert.equal(stream.push(ids.subarray(0, 2)) + stream.finish(), "a \ufffd");
});
