import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Tokenizer } from "tokenloom";

import { BERT, GPT2, ROBERTA, vocabulary } from "../support/js/files.js";
import { texts } from "../support/js/text.js";
import { becomes, eventually, openSite } from "./site.js";

const [gpt2, bert, roberta] = await Promise.all([GPT2, BERT, ROBERTA].map((name) => Tokenizer.load(name)));
const withGpt2 = "tokenizer=openai-community/gpt2";

test("choosing a tokenizer", async (t) => {
  const site = await openSite(t);
  const { page, requests } = site;
  const picker = page.locator(".picker.tokenizer");
  const select = page.getByLabel("Tokenizer", { exact: true });
  const hubRequests = () => requests.filter(({ url }) => url.startsWith("/hub"));
  const loadNamed = async (name) => {
    await select.selectOption("other");
    await picker.getByLabel("Hugging Face name").fill(name);
    await page.keyboard.press("Enter");
  };

  await t.test("the page opens working, under a sub-path, without the hub", async () => {
    await site.visit();
    assert.match(await page.locator(".pieces").first().textContent(), /^A model never sees letters/);
    assert.ok((await site.ids()).length > 100);
    assert.deepEqual(
      requests.filter(({ url }) => !url.startsWith("/some/sub/path/")),
      [],
    );
  });

  await t.test("a well-known one is downloaded once", async () => {
    await site.paste("Hello world");
    await select.selectOption({ label: "GPT-2" });
    await becomes(site.ids, [15496, 995]);
    await page.waitForURL(`**/?${withGpt2}`);
    assert.ok(hubRequests().length > 0);
    requests.length = 0;
    await site.visit(withGpt2);
    await site.paste("Hello world");
    assert.deepEqual(await site.ids(), [15496, 995]);
    assert.deepEqual(hubRequests(), []);
  });

  await t.test("a download shows its progress and can be cancelled", async () => {
    await loadNamed("some/stalled");
    await picker.getByText("1.0 kB of 4.0 kB").waitFor();
    assert.equal(await picker.getByRole("progressbar").getAttribute("value"), "0.25");
    await site.button("Cancel").click();
    await picker.getByRole("progressbar").waitFor({ state: "hidden" });
    assert.equal(await picker.getByRole("alert").textContent(), "");
    assert.deepEqual(await site.ids(), [15496, 995]);
  });

  await t.test("a wrong name or file is explained in the picker, and the old tokenizer stays", async () => {
    await loadNamed("no/such-model");
    await picker.getByRole("alert").getByText("no such model").waitFor();
    await loadNamed("/some/address");
    await picker.getByRole("alert").getByText("name looks like").waitFor();
    await site.drop(".picker.tokenizer", { "tokenizer.json": "{" });
    await picker.getByRole("alert").getByText("tokenizer.json").waitFor();
    await site.paste("world");
    assert.deepEqual(await site.ids(), [...gpt2.encode("world")]);
  });

  await t.test("by a typed name", async () => {
    await loadNamed(" google-bert/bert-base-uncased ");
    await becomes(site.ids, [2088]);
  });

  await t.test("every family's tokens keep their spaces and their places", async () => {
    await site.paste("The  ﬁrst café");
    for (const [label, model, expected] of [
      ["RoBERTa", "FacebookAI/roberta-base", ["The", " ", " ﬁ", "r", "st", " café"]],
      ["T5", "google-t5/t5-small", ["The", " ﬁrst", " café"]],
    ]) {
      await select.selectOption({ label });
      await becomes(site.ids, [...(await Tokenizer.load(vocabulary(model))).encode("The  ﬁrst café")]);
      assert.deepEqual(await page.locator(".pieces .token").allTextContents(), expected);
    }
    await site.paste("world");
  });

  await t.test("from two chosen files", async () => {
    await select.selectOption("other");
    await site.choose("Open files…", [`${ROBERTA}/vocab.json`, `${ROBERTA}/merges.txt`]);
    await becomes(site.ids, [...roberta.encode("world")]);
  });

  await t.test("from a dropped file, whose name and entries stay text", async () => {
    const entry = "<img/src=x>";
    const json = JSON.parse(fs.readFileSync(`${BERT}/tokenizer.json`, "utf8"));
    const rules = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: false };
    json.added_tokens.push({ id: 30522, content: entry, ...rules });
    await site.drop(".picker.tokenizer", { "<i>.json": JSON.stringify(json) });
    await site.paste(entry);
    await becomes(site.ids, [30522]);
    await page.locator(".pieces .token").first().hover();
    assert.equal(await page.locator(".detail code").first().textContent(), entry);
    assert.equal(await select.locator(":checked").textContent(), "<i>.json");
    assert.equal(await page.locator("main :is(img[src], i)").count(), 0);
  });
});

test("tokens", async (t) => {
  const site = await openSite(t);
  const { page, view } = site;
  const pieces = (pane = 0) => page.locator(".pieces").nth(pane).getByRole("option");
  const marked = () => page.locator(".marked").allTextContents();
  await site.visit(withGpt2);

  await t.test("follow typing, with counts", async () => {
    await site.paste("Hello");
    await page.keyboard.type(" world é");
    await becomes(site.ids, [...gpt2.encode("Hello world é")]);
    assert.deepEqual(await view.locator(".figures dd").allTextContents(), ["3", "13", "4.67"]);
  });

  await t.test("are linked to their ids and the text, by pointer and by keyboard", async () => {
    await pieces().nth(1).hover();
    assert.deepEqual(await marked(), [" world", " world", "995"]);
    await page.locator(".ids").getByText("15496").hover();
    assert.deepEqual(await marked(), ["Hello", "Hello", "15496"]);
    await page.mouse.move(0, 0);
    assert.deepEqual(await marked(), []);
    await page.getByRole("listbox", { name: "Tokens from GPT-2" }).focus();
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.getByRole("option", { name: "world, id 995", selected: true }).count(), 2);
    assert.equal(await view.locator(".detail").first().textContent(), "Token 2Ġworld id 995");
  });

  await t.test("show whitespace on request, and name invisible characters", async () => {
    await site.paste("a b\u202ec");
    const mark = () =>
      view
        .locator(".space")
        .first()
        .evaluate((space) => getComputedStyle(space).backgroundImage);
    assert.equal(await mark(), "none");
    await page.getByLabel("Show whitespace").check();
    assert.match(await mark(), /gradient/);
    assert.equal(await view.locator(".pieces").first().textContent(), "a bU+202Ec");
  });

  await t.test("keep markup as text, and emoji, Arabic and Chinese whole", async () => {
    const text = '<img src=x onerror="document.title=1"><b>bold</b> &amp;\n👩‍👩‍👧 🇰🇪\nمَرْحَبًا بالعالم\n你好，世界';
    await site.paste(text);
    assert.deepEqual(await site.ids(), [...gpt2.encode(text)]);
    const shown = await pieces().allTextContents();
    assert.equal(shown.join(""), text);
    const ends = new Set(Array.from(new Intl.Segmenter().segment(text), ({ index }) => index));
    shown.forEach((_, index) => assert.ok(ends.has(shown.slice(0, index).join("").length), shown[index]));
    const family = pieces().filter({ hasText: "👩‍👩‍👧" });
    assert.equal(Number(await family.getAttribute("data-count")), gpt2.count("👩‍👩‍👧"));
    for (const name of ["Examples", "Train", "Tokens"]) {
      await site.open(name);
      assert.equal(await page.locator("main img[src]").count(), 0);
    }
    assert.match(await page.title(), /^Tokenloom/);
  });

  await t.test("of two tokenizers stand side by side, and are linked", async () => {
    await site.paste("Tokenizers café");
    await page.getByLabel("Compare with").selectOption({ label: "BERT, uncased" });
    await becomes(() => pieces(1).allTextContents(), ["Token", "izer", "s", "café"]);
    await pieces().nth(1).hover();
    assert.deepEqual(await marked(), ["izers", "izers", "11341", "izer", "s", "17629", "2015"]);
    const [left, right] = await Promise.all(
      [0, 1].map((pane) => page.locator(".pane").nth(pane).boundingBox()),
    );
    assert.ok(left.y === right.y && left.x + left.width < right.x);
  });

  await t.test("of a long text come in pages that leave nothing out", async () => {
    const text = texts(6).join("\n\n");
    await site.paste(text);
    const pager = page.getByRole("navigation", { name: "Pages of tokens" });
    const count = Number((await pager.textContent()).match(/of (\d+)/)[1]);
    assert.ok(count > 2);
    assert.equal(await pager.getByRole("textbox").inputValue(), String(count), "the page follows the caret");
    const all = [[], []];
    for (let number = count; number > 0; number--) {
      for (const pane of [0, 1]) all[pane].unshift(...(await site.ids(pane)));
      if (number > 1) await pager.getByLabel("Previous page").click();
      await site.settled();
    }
    assert.deepEqual(all, [[...gpt2.encode(text)], [...bert.encode(text)]]);
  });

  await t.test("come from a dropped text file, but not from one past the limit", async () => {
    await site.drop(".editor", { "a.txt": "\ufeffone\r\ntwo" });
    await becomes(site.ids, [...gpt2.encode("one\ntwo")]);
    await site.paste("a".repeat(5_000_001));
    await eventually(async () =>
      assert.match(await page.locator(".editor .problem").textContent(), /5,000,000/),
    );
    assert.deepEqual(await site.ids(), [...gpt2.encode("one\ntwo")]);
  });
});
