import assert from "node:assert/strict";
import { test } from "node:test";

import { runInMemory, Tokenizer, train } from "tokenloom";

import { cliHashes, sha256, write } from "../support/js/files.js";
import { textRecords, texts } from "../support/js/text.js";

const documents = texts(1500);
const options = { vocabSize: 2000, specialToken: ["<pad>", "a b"], minFrequency: 3 };

async function hashesOf(files) {
  const hash = async (file) => [file.name, sha256(new Uint8Array(await file.arrayBuffer()))];
  return Object.fromEntries(await Promise.all(files.map(hash)));
}

test("an example that can be checked by hand, in files that load", async () => {
  const { files } = await train(["low lower lowest", "low low newer", "newer wider"], {
    specialToken: "<pad>",
  });
  const merges = await files.find(({ name }) => name === "merges.txt").text();
  assert.equal(merges, "#version: 0.2\nl o\nlo w\ne r\nĠ low\ne w\nn ew\nnew er\n");
  assert.deepEqual([...(await Tokenizer.load(files)).encode("low lower")], [258, 260, 259]);
});

test("the files are the CLI's, from documents and from a File", async () => {
  const input = textRecords(documents);
  assert.deepEqual(
    await hashesOf((await train(documents.values(), options)).files),
    await cliHashes("train", { ...options, inputs: "-", inputFormat: "jsonl" }, { input }),
  );
  const text = documents.join("\r\n");
  assert.deepEqual(
    await hashesOf((await runInMemory("train", { ...options, inputs: [new File([text], "a.txt")] })).files),
    await cliHashes("train", { ...options, inputs: [write("a.txt", text)] }),
  );
});

test("it reports progress, and stops while merging", async () => {
  const controller = new AbortController();
  const activities = new Set();
  const onProgress = ({ activity }) => activities.add(activity).has("Merging") && controller.abort();
  await assert.rejects(train(documents, { onProgress, signal: controller.signal }), { name: "AbortError" });
  assert.deepEqual([...activities], ["Counting", "Merging"]);
});

test("what is wrong is named", async () => {
  await assert.rejects(train([]), { code: "bad_input", message: /no text/ });
  await assert.rejects(train("one text"), { code: "bad_input", message: /array of documents/ });
  await assert.rejects(train(["a", 7]), { code: "bad_input", line: 2 });
  await assert.rejects(train(["a"], { vocabSise: 9 }), { code: "bad_option", message: /vocabSize/ });
  await assert.rejects(train(["a"], { output: "out" }), { code: "bad_option" });
  await assert.rejects(train(["a".repeat(2 ** 21)], { wordBudget: 1 }), {
    code: "limit",
    message: /wordBudget/,
  });
  const mine = new Error("mine");
  function* failing() {
    yield "a";
    throw mine;
  }
  await assert.rejects(train(failing()), (error) => error === mine);
});
