// Installs the package outside the checkout, as users do. The git route builds the last commit from nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, test } from "node:test";

import { openPage } from "../support/js/browser.js";
import { BERT, cliHashes, hashesIn, outputOf, root, scratch, sha256, write } from "../support/js/files.js";
import { folderAnswer, serve } from "../support/js/server.js";
import { textRecords, texts } from "../support/js/text.js";

const corpus = write("corpus.jsonl", textRecords(texts(100)));
const expected = await cliHashes("mlm", { inputs: corpus, tokenizer: BERT, seed: 1 });

const forNode = `import { Tokenizer } from "tokenloom";
import { run } from "tokenloom/node";
const [source, inputs, output] = process.argv.slice(2);
Tokenizer.load(source).then((tokenizer) => run("mlm", { inputs, tokenizer, output, seed: 1, threads: 2 }));`;

const forBrowsers = `import { runInMemory, Tokenizer } from "tokenloom";
export async function prepare() {
  const tokenizer = await Tokenizer.load("/data/");
  const inputs = [new File([await (await fetch("/corpus.jsonl")).blob()], "corpus.jsonl")];
  const { files } = await runInMemory("mlm", { inputs, tokenizer, seed: 1 });
  return Promise.all(files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]));
}`;

const sources = {
  "job.mjs": forNode,
  "prepare.js": forBrowsers,
  "worker.js": 'import { prepare } from "./prepare.js"; prepare().then((files) => postMessage(files));',
  "page.js": 'import { prepare } from "./prepare.js"; globalThis.results = [prepare()];',
  "both.js": `import "./page.js";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    results.push(new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data))));`,
  "index.html": '<script type="module" src="./both.js"></script>',
  "package.json": '{ "private": true }',
};

async function checkInNode(program) {
  const output = scratch();
  await outputOf(process.execPath, [program, BERT, corpus, output]);
  assert.deepEqual(hashesIn(output), expected);
}

async function checkInChromium(t, site, resultCount) {
  const { url } = await serve(t, (name) => {
    if (name.startsWith("/data/")) return folderAnswer(BERT)(path.basename(name));
    return folderAnswer(name === "/corpus.jsonl" ? path.dirname(corpus) : site)(name);
  });
  const page = await openPage(t);
  await page.goto(`${url}/index.html`);
  const results = await page.evaluate(() => Promise.all(globalThis.results));
  const hashes = results.map((files) =>
    Object.fromEntries(files.map(([name, bytes]) => [name, sha256(bytes)])),
  );
  assert.deepEqual(hashes, Array(resultCount).fill(expected));
}

const routes = {
  async "npm pack"() {
    const folder = scratch();
    await outputOf("npm", ["pack", "--pack-destination", folder], { cwd: root });
    return path.join(folder, fs.readdirSync(folder)[0]);
  },
  "a git URL": () => `git+file://${path.resolve(root)}`,
};

for (const [route, specifier] of Object.entries(routes)) {
  describe(`installed from ${route}`, () => {
    const cwd = scratch();
    const tool = (name, ...words) => outputOf(path.join(cwd, "node_modules/.bin", name), words, { cwd });

    before(async () => {
      for (const [name, text] of Object.entries(sources)) write(name, text, cwd);
      await outputOf("npm", ["install", "--no-audit", await specifier(), "vite@8", "esbuild"], { cwd });
    });

    test("runs in Node", () => checkInNode(path.join(cwd, "job.mjs")));

    for (const [format, name] of [
      ["esm", "job.mjs"],
      ["cjs", "job.cjs"],
    ]) {
      test(`runs as one esbuild bundle for Node: ${format}`, async () => {
        const bundle = path.join(scratch(), name);
        await tool(
          "esbuild",
          "job.mjs",
          "--bundle",
          "--minify",
          "--platform=node",
          `--format=${format}`,
          `--outfile=${bundle}`,
        );
        await checkInNode(bundle);
      });
    }

    test("runs as an esbuild bundle in Chromium", async (t) => {
      const site = path.dirname(write("index.html", '<meta charset="utf-8"><script src="page.js"></script>'));
      await tool("esbuild", "page.js", "--bundle", "--minify", `--outdir=${site}`);
      await checkInChromium(t, site, 1);
    });

    test("runs in a Vite build, in the page and in a worker", async (t) => {
      await tool("vite", "build");
      await checkInChromium(t, path.join(cwd, "dist"), 2);
    });
  });
}
