import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Tokenizer } from "tokenloom";
import { jobOptions } from "tokenloom/options";

import { BERT, cli, GPT2, root, scratch, write } from "../support/js/files.js";
import { becomes, openSite } from "./site.js";

const sample = fs.readFileSync(`${root}/examples/sample.txt`, "utf8");
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The native program's examples for the same text. */
async function cliRows(job, text, options) {
  const output = scratch();
  const { status, stderr } = await cli(job, {
    inputs: write("a.txt", text),
    output,
    format: "jsonl",
    ...options,
  });
  assert.equal(status, 0, stderr);
  return fs
    .readFileSync(`${output}/part-000.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("examples", async (t) => {
  const site = await openSite(t);
  const { page, view } = site;
  const cards = view.locator(".examples > li");

  await t.test("masked pairs are the CLI's, with their labels, originals and plots", async () => {
    await site.visit("view=examples&tokenizer=google-bert/bert-base-uncased");
    await site.paste(sample);
    await site.set("Mask", "word");
    await site.set("Mask probability", "0.4");
    await site.set("Max length", "48");
    await site.set("Seed", "7");
    const options = { mask: "word", maskProbability: 0.4, maxLength: 48, seed: 7, sentences: "split" };
    const rows = await cliRows("mlm", sample, { tokenizer: BERT, ...options });
    const bert = await Tokenizer.load(BERT);
    const spell = (id) => bert.tokenOf(id).replace(/^##/, "");
    const predictionsOf = (row) =>
      row.masked_lm_positions.slice(0, sum(row.masked_lm_weights)).map((position, at) => {
        const [seen, original] = [row.input_ids[position], row.masked_lm_ids[at]];
        return [seen === 103 ? "masked" : seen === original ? "kept" : "replaced", spell(original)];
      });

    const shown = await cards.evaluateAll((all) =>
      all.map((card) => ({
        label: card.querySelector(".badge").textContent,
        segments: [...card.querySelectorAll(".cells")].map((cells) =>
          [...cells.children].map((cell) => (cell.querySelector(".seen") ?? cell).textContent),
        ),
        predictions: [...card.querySelectorAll(".predicted")].map((cell) => [
          /\((\w+), originally/.exec(cell.textContent)[1],
          cell.querySelector(".original").textContent,
        ]),
      })),
    );
    const expected = rows.slice(0, 4).map((row) => ({
      label: ["Label 0 B follows A", "Label 1 B is from another document"][row.next_sentence_labels],
      segments: [0, 1].map((segment) =>
        row.input_ids.filter((_, at) => at < row.valid_lengths && row.segment_ids[at] === segment).map(spell),
      ),
      predictions: predictionsOf(row),
    }));
    assert.deepEqual(shown, expected);
    assert.equal(new Set(shown.flatMap(({ predictions }) => predictions.map(([kind]) => kind))).size, 3);

    const rate = rows.flatMap(predictionsOf).length / sum(rows.map((row) => row.valid_lengths));
    assert.equal(
      await view.locator(".rates li").first().textContent(),
      `Chosen${(100 * rate).toFixed(1)}% asked 40%`,
    );
    const bins = (await view.locator(".histogram").getAttribute("aria-label")).split("; ");
    const counts = bins.map((bin) => {
      const [count, low, high] = bin.match(/\d+/g).map(Number);
      assert.equal(count, rows.filter((row) => low <= row.valid_lengths && row.valid_lengths <= high).length);
      return count;
    });
    assert.equal(sum(counts), rows.length);
  });

  await t.test("controls come from the option table", async () => {
    const { choices } = jobOptions.mlm.find(({ name }) => name === "pairs");
    assert.deepEqual(await view.getByLabel("Pairs").locator("option").allTextContents(), choices);
  });

  await t.test("options live in the address, and the text goes nowhere", async () => {
    const query =
      "view=examples&tokenizer=google-bert/bert-base-uncased&mask=word&mask-probability=0.4&max-length=48&seed=7";
    await becomes(() => new URL(page.url()).search, `?${query}`);
    assert.ok(site.requests.every(({ method, url }) => method === "GET" && !url.includes("weaver")));
    const before = await cards.allTextContents();
    await site.visit(query);
    await site.paste(sample);
    assert.deepEqual(await cards.allTextContents(), before);
  });

  await t.test("a bad value is explained under its control", async () => {
    for (const [label, bad, words] of [
      ["Max length", "2", /at least 5/],
      ["Mask probability", "lots", /lots/],
      ["Seed", "-1", /-1/],
    ]) {
      await site.set(label, bad);
      const field = view.locator(".field", { has: page.locator("[aria-invalid=true]") });
      assert.equal(await field.locator("label").textContent(), label);
      assert.match(await field.getByRole("alert").textContent(), words);
      await site.set(label, "");
    }
    assert.equal(await view.locator(".problem:not(:empty)").count(), 0);
  });

  await t.test("examples too large to hold are refused", async () => {
    await site.set("Max length", "16000000");
    assert.match(await view.locator(".problem:not(:empty)").textContent(), /too large to preview/);
    await site.set("Max length", "64");
  });

  await t.test("one paragraph, or one sentence, shows masks at once", async () => {
    for (const [text, note] of [
      ["The cat sat down. Then it slept. Nobody minded.", /sentence-order pairs/],
      ["just a few words", /single segments/],
    ]) {
      await site.paste(text);
      assert.match(await view.locator(".note").textContent(), note);
      assert.ok((await view.locator(".examples .predicted").count()) > 0);
    }
  });

  await t.test("a tokenizer without a mask token is explained, with a way out", async () => {
    await site.visit("view=examples&tokenizer=openai-community/gpt2");
    assert.match(await view.locator(".problem:not(:empty)").textContent(), /no (mask|cls|sep) token/);
    await site.button("Use BERT, uncased").click();
    await view.locator(".examples .predicted").first().waitFor();
  });

  await t.test("packed rows are drawn to scale", async () => {
    await site.visit("view=examples&tokenizer=openai-community/gpt2&pad=left");
    await view.getByRole("radio", { name: "Causal" }).check();
    await site.paste(sample);
    await site.set("Max length", "200");
    await site.set("Packing", "best-fit");
    const options = { tokenizer: GPT2, maxLength: 200, packing: "best-fit", pad: "left", documentIds: true };
    const rows = await cliRows("causal", sample, options);
    const runsOf = (row) =>
      Array.from(Map.groupBy(row.document_ids, (id) => id).values(), (run) => run.length);
    const shown = await view
      .locator(".row")
      .evaluateAll((all) => all.map((row) => [...row.children].map((block) => Number(block.style.flexGrow))));
    assert.deepEqual(shown, rows.map(runsOf));
    assert.ok(shown.some((blocks) => blocks.length > 2));
    await view.getByText("Row 1").click();
    await becomes(() => cards.first().locator(".cell").count(), sum(rows[0].attention_mask));
  });

  await t.test("dialogues show which turns are in the loss", async () => {
    await view.getByRole("radio", { name: "Dialogue" }).check();
    const text = "Is it ready?\nNot yet.\nWhen?\nSoon, I hope.";
    await site.paste(text);
    const [row] = await cliRows("dialogue", text, { tokenizer: GPT2, inputFormat: "text" });
    const shown = await cards
      .locator(".cell")
      .evaluateAll((all) =>
        all.map((cell) => (cell.closest(".learned") ? Number(cell.title.slice(3)) : -100)),
      );
    assert.deepEqual(shown, row.labels.slice(0, sum(row.attention_mask)));
    assert.deepEqual(await cards.locator(".part-name").allTextContents(), [
      "context",
      "learned",
      "learned",
      "learned",
    ]);
  });
});
