import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { scratch, sha256, write } from "../support/js/files.js";
import { textRecords, texts } from "../support/js/text.js";
import { runShown } from "../web/shell.js";
import { openSite } from "../web/site.js";

/** The page's own thread's tasks while `act` runs, in milliseconds, from Chromium's trace. */
async function tasksDuring(page, act) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => void performance.mark("page-thread"));
  await act();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === "page-thread");
  const tasks = traceEvents.filter(
    (event) => event.pid === pid && event.tid === tid && event.name.endsWith("RunTask"),
  );
  assert.ok(tasks.length > 0);
  const longest = (key) =>
    (tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000).toFixed(0);
  return `longest ${longest("tdur")} ms of processor time, ${longest("dur")} ms by the clock`;
}

// The times are reported and not asserted, since they depend on the machine's load.
test("typing with 1 MB pasted", async (t) => {
  const site = await openSite(t);
  const { page } = site;
  const text = texts(2100).join("\n\n").slice(0, 1_000_000).toWellFormed();
  assert.equal(text.length, 1_000_000);
  for (const [name, query, pasted = text] of [
    ["tokens", "tokenizer=openai-community/gpt2"],
    ["two tokenizers", "tokenizer=openai-community/gpt2&compare=google-bert/bert-base-uncased&whitespace"],
    ["one long line", "", text.replaceAll("\n", " ")],
    ["masked pairs", "view=examples"],
    ["packed rows", "view=examples&job=causal"],
    ["training", "view=train"],
  ]) {
    await site.visit(query);
    if (query.includes("compare")) await page.locator(".two").waitFor();
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
    await site.editor.press("ControlOrMeta+a");
    // Playwright's own queries are tasks too, so these wait without any.
    const idle = () =>
      page.waitForFunction(() => !document.querySelector("[aria-busy=true]"), null, { polling: 200 });
    const pasting = await tasksDuring(page, () => page.keyboard.press("ControlOrMeta+v").then(idle));
    const typing = await tasksDuring(page, () =>
      page.keyboard.type(" and then some more words", { delay: 80 }).then(idle),
    );
    t.diagnostic(`${name}: pasting, ${pasting}; typing, ${typing}`);
    assert.match(await site.editor.textContent(), /and then some more words$/);
    assert.match(await site.view.locator(".pager").textContent(), /of [\d,]{2,}/);
    assert.ok((await page.locator("main *").count()) < 5000);
  }
});

test("a 100 MB file goes through to a download", async (t) => {
  const site = await openSite(t);
  const { view } = site;
  const [folder, downloads] = [scratch(), scratch()];
  const block = textRecords(texts(5000));
  const corpus = write("corpus.jsonl", block.repeat(Math.ceil(100e6 / Buffer.byteLength(block))), folder);
  await site.visit("view=export&max-length=512");
  await site.choose("Choose files…", [corpus]);
  await site.button("Make shards").click();
  const outcome = view.getByText("Done in").or(view.locator(".problem:not(:empty)"));
  assert.match(await outcome.textContent({ timeout: 900_000 }), /^Done/);
  t.diagnostic(
    `${await outcome.textContent()} ${(await view.locator(".summary dd").allTextContents()).join("; ")}`,
  );

  const hashes = {};
  for (const name of await view.locator(".files b").allTextContents()) {
    const file = await site.download(name, downloads);
    hashes[name] = sha256(fs.readFileSync(file));
    fs.rmSync(file);
  }
  await site.download("tokenizer.json", folder);
  assert.deepEqual(hashes, await runShown(await site.code("shell"), folder));
});
