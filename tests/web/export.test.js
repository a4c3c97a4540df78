import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Tokenizer } from "tokenloom";

import { hashesIn, outputOf, root, scratch, sha256, write } from "../support/js/files.js";
import { textRecords, texts } from "../support/js/text.js";
import { runShown } from "./shell.js";
import { becomes, openSite } from "./site.js";

test("export", async (t) => {
  const site = await openSite(t);
  const { page, view } = site;

  /** Makes the shards and downloads them all. Returns their hashes, once they are seen to be those on show. */
  async function makeAndDownload() {
    await site.button("Make shards").click();
    await view.getByText("Done in").waitFor();
    const folder = scratch();
    const names = await view.locator(".files b").allTextContents();
    for (const name of names) await site.download(name, folder);
    const hashes = hashesIn(folder);
    assert.deepEqual(
      await view.locator(".hash").allTextContents(),
      names.map((name) => `SHA-256 ${hashes[name]}`),
    );
    return hashes;
  }

  async function folderWith(...names) {
    const folder = scratch();
    for (const name of names) await site.download(name, folder);
    return folder;
  }

  for (const job of ["mlm", "causal", "dialogue"]) {
    await t.test(`the ${job} shard of the pasted text is what the command on show writes`, async () => {
      await site.visit(`view=export&job=${job}&seed=3`);
      if (job === "mlm") await site.paste("One paragraph. It has no partner. 你好 👋");
      const hashes = await makeAndDownload();
      assert.deepEqual(Object.keys(hashes), ["manifest.json", "part-000.npz"]);
      assert.deepEqual(
        await runShown(await site.code("shell"), await folderWith("text.txt", "tokenizer.json")),
        hashes,
      );
    });
  }

  await t.test("files made with other options say so", async () => {
    await site.set("Format", "jsonl");
    await view.getByText("changed since these files were made").waitFor();
  });

  await t.test("a dropped corpus with an awkward name gives the same bytes in every language", async () => {
    const name = `-it's "$HOME" \`x\` \\ <b>é.jsonl`;
    const corpus = textRecords(texts(40));
    const seed = "18446744073709551615";
    await site.visit(
      `view=export&tokenizer=google-bert/bert-base-uncased&seed=${seed}&shuffle=false&shards=2`,
    );
    await site.drop(".drop", { [name]: corpus });
    await site.set("Format", "jsonl");
    const hashes = await makeAndDownload();
    assert.deepEqual(Object.keys(hashes), ["manifest.json", "part-000.jsonl", "part-001.jsonl"]);

    const folder = scratch();
    write(name, corpus, folder);
    const hub = { HF_ENDPOINT: `${new URL(page.url()).origin}/hub`, HF_HOME: scratch() };
    assert.deepEqual(await runShown(await site.code("shell"), folder, "shards", hub), hashes);

    fs.rmSync(`${folder}/shards`, { recursive: true });
    fs.mkdirSync(`${folder}/node_modules`);
    fs.symlinkSync(root, `${folder}/node_modules/tokenloom`);
    await outputOf(process.execPath, [write("job.mjs", await site.code("js"), folder)], {
      cwd: folder,
      env: hub,
    });
    assert.deepEqual(hashesIn(`${folder}/shards`), hashes);

    // What Python makes of the call, seen by a module that only reports it.
    write(
      "tokenloom.py",
      "import json\ndef run(job, **o): print(json.dumps([job, {**o, 'seed': repr(o['seed'])}]))",
      folder,
    );
    assert.deepEqual(
      JSON.parse(await outputOf("python3", [write("job.py", await site.code("python"), folder)])),
      [
        "mlm",
        {
          inputs: [`./${name}`],
          tokenizer: "google-bert/bert-base-uncased",
          output: "shards",
          max_length: 64,
          seed,
          shuffle: false,
          format: "jsonl",
          shards: 2,
          sentences: "split",
        },
      ],
    );
  });

  await t.test("a bad record is reported with its file and line", async () => {
    await site.drop(".drop", { "bad.jsonl": '{"text": "One. Two."}\n{"text": \n' });
    await site.button("Make shards").click();
    await view.getByRole("alert").getByText("bad.jsonl:2").waitFor();
    assert.equal(await view.locator(".files").count(), 0);
  });

  await t.test("a long run shows progress, can be cancelled, and leaves the page usable", async () => {
    await site.visit("view=export&dupe-factor=1000&format=jsonl&compress=true");
    await site.choose("Choose files…", [write("long.jsonl", textRecords(texts(2000)))]);
    await site.button("Make shards").click();
    await view.getByText(/Writing: [1-9][\d,]* of [\d,]+ examples/).waitFor();
    await site.button("Cancel").click();
    await view.getByText("Cancelled.").waitFor();
    await becomes(() => page.workers().length, 1);
    assert.equal(await view.locator(".files").count(), 0);
    await site.button("Use your text").click();
    await site.button("Make shards").click();
    await view.getByText("Done in").waitFor();
  });
});

test("training", async (t) => {
  const site = await openSite(t);
  const { view } = site;
  const text = "low lower lowest low lower low";
  const folder = scratch();
  await site.visit("view=train");
  await site.paste(text);
  await site.set("Vocab size", "264");

  await t.test("shows the merges in order", async () => {
    const merges = await view.getByRole("list", { name: "Merges" }).getByRole("listitem").allTextContents();
    assert.deepEqual(merges, ["1l+o→lo", "2lo+w→low", "3 +low→ low"]);
  });

  await t.test("gives the files that the command on show writes", async () => {
    await view.getByText("Train it on your machine").click();
    await site.download("text.txt", folder);
    const hashes = await runShown(await site.code("shell"), folder, "vocabulary");
    for (const name of ["vocab.json", "merges.txt", "tokenizer.json"]) {
      assert.equal(sha256(fs.readFileSync(await site.download(name, scratch()))), hashes[name]);
    }
  });

  await t.test("makes a tokenizer for the other views", async () => {
    await site.button("Use this vocabulary").click();
    await becomes(site.ids, [...(await Tokenizer.load(`${folder}/vocabulary`)).encode(text)]);
    await site.open("Examples");
    assert.ok((await view.locator(".examples .predicted").count()) > 0);
  });
});
