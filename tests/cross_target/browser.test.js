import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { openPage } from "../support/js/browser.js";
import { BERT, cliHashes, rarePatternTokenizer, root, write } from "../support/js/files.js";
import { folderAnswer, hubAnswer, serve } from "../support/js/server.js";
import { textRecords, texts } from "../support/js/text.js";

// It becomes the text of a web worker.
async function work({ data: { file, options } }) {
  const { runInMemory, Tokenizer } = await import("/dist/web.js");
  const downloads = new Set();
  const onDownload = (progress) => downloads.add(progress.file);
  const tokenizer = await Tokenizer.load("some/model", { endpoint: "/hub", onDownload });
  const activities = new Set();
  const onProgress = ({ activity }) => activities.add(activity);
  const { files } = await runInMemory("mlm", { ...options, inputs: [file], tokenizer, onProgress });
  const hashes = {};
  for (const made of files) {
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await made.arrayBuffer()));
    hashes[made.name] = hash.toHex();
  }
  return { hashes, downloads: [...downloads], activities: [...activities] };
}

test("Chromium", async (t) => {
  const policy = { "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const worker = `onmessage = (event) => (${work})(event).then(postMessage, (error) => postMessage(error.stack));`;
  const { url, requests } = await serve(t, (name) => {
    if (name === "/") return [200, { "content-type": "text/html" }, "<input type=file>"];
    if (name === "/worker.js") return [200, { "content-type": "text/javascript", ...policy }, worker];
    return name.startsWith("/hub/") ? hubAnswer("hub/some/model", BERT)(name) : folderAnswer(root)(name);
  });
  const page = await openPage(t);

  await t.test("streams a chosen file through a worker, without eval, into the CLI's bytes", async () => {
    // Larger than what is read ahead at once.
    const input = write("corpus.jsonl", textRecords(texts(1500)).repeat(10));
    const options = { maxLength: 128, seed: 7, shards: 2, windowTokens: 1_000_000 };
    await page.goto(url);
    await page.setInputFiles("input", input);
    const answer = await page.evaluate((options) => {
      const worker = new Worker("/worker.js", { type: "module" });
      worker.postMessage({ file: document.querySelector("input").files[0], options });
      return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    }, options);
    assert.deepEqual(answer, {
      hashes: await cliHashes("mlm", { ...options, inputs: [input], tokenizer: BERT }),
      downloads: ["tokenizer.json", "tokenizer_config.json"],
      activities: ["Tokenizing", "Planning", "Writing"],
    });
  });

  await t.test("finds the download in its cache", async () => {
    requests.length = 0;
    const ids = await page.evaluate(async () => {
      const { Tokenizer } = await import("/dist/web.js");
      return [...(await Tokenizer.load("some/model", { endpoint: "/hub" })).encode("Hello")];
    });
    assert.deepEqual(ids, [7592]);
    assert.deepEqual(
      requests.filter((request) => request.url.startsWith("/hub")),
      [],
    );
  });

  await t.test("fetches the full module only for a tokenizer that needs it", async () => {
    const fetches = () => requests.filter((request) => request.url.endsWith("-full.wasm")).length;
    assert.equal(fetches(), 0);
    const ids = await page.evaluate(
      async (json) => {
        const { Tokenizer } = await import("/dist/web.js");
        return [...(await Tokenizer.load({ "tokenizer.json": json })).encode("Hello")];
      },
      fs.readFileSync(rarePatternTokenizer(), "utf8"),
    );
    assert.deepEqual([ids, fetches()], [[12621, 5439], 1]);
  });

  await t.test("runs the example page", async () => {
    await page.goto(`${url}/examples/page.html?tokenizer=/${path.relative(root, BERT)}/`);
    await page.getByText("hello (7592) world (2088)").waitFor();
    await page.fill("textarea", "<b>");
    assert.equal(await page.textContent("output"), "< (1026) b (1038) > (1028)");
  });
});
