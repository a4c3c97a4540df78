import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Tokenizer } from "tokenloom";

import { BERT, cli, GPT2, scratch, write } from "../support/js/files.js";
import { folderAnswer, hubAnswer, serve } from "../support/js/server.js";

const read = (name) => fs.readFileSync(`${GPT2}/${name}`);
const { fingerprint } = await Tokenizer.load(GPT2);
const isGpt2 = async (...source) => assert.equal((await Tokenizer.load(...source)).fingerprint, fingerprint);

/** A new hub cache, and no token or server but the test's own. */
function useHub(endpoint, more = {}) {
  for (const name of Object.keys(process.env).filter((key) => /^(HF_|HUGGING|TRANSFORMERS_)/.test(key))) {
    delete process.env[name];
  }
  Object.assign(process.env, { HF_HOME: scratch(), HF_ENDPOINT: endpoint, NO_PROXY: "127.0.0.1", ...more });
}

test("paths, bytes and files", async () => {
  await isGpt2(`${GPT2}/vocab.json`);
  await isGpt2(pathToFileURL(GPT2));
  await isGpt2(read("tokenizer.json"));
  await isGpt2(new Uint8Array(read("tokenizer.json")).buffer);
  await isGpt2(new Blob([read("tokenizer.json")]));
  await isGpt2(new File([read("tokenizer.json")], "tokenizer (1).json"));
  await isGpt2(["merges.txt", "vocab.json"].map((name) => new File([read(name)], name)));
  await isGpt2({ "vocab.bpe": String(read("merges.txt")), "encoder.json": read("vocab.json") });
  assert.equal((await Tokenizer.load(fs.readFileSync(`${BERT}/vocab.txt`))).idOf("hello"), 7592);
});

test("sources that are no tokenizer", async () => {
  await assert.rejects(Tokenizer.load("./no/such/folder"), { code: "not_found" });
  await assert.rejects(Tokenizer.load([]), { code: "not_found" });
  await assert.rejects(Tokenizer.load(undefined), { code: "bad_option" });
  await assert.rejects(Tokenizer.load({ "vocab.json": read("vocab.json") }), /merges\.txt/);
  const file = write("tokenizer.json", "{\n\n oops");
  await assert.rejects(Tokenizer.load(file), { code: "bad_tokenizer", file, line: 3 });
});

test("URLs, on a site that answers with its page for what it lacks", async (t) => {
  const { url } = await serve(t, (name) => {
    const reply = folderAnswer(GPT2)(name);
    return reply[0] === 200 ? reply : [200, { "content-type": "text/html" }, "<!doctype html>"];
  });
  const reports = [];
  await isGpt2(`${url}/vocab.json?v=1`, { onDownload: (progress) => reports.push(progress) });
  const { length } = read("merges.txt");
  assert.deepEqual(
    reports.findLast(({ file }) => file === "merges.txt"),
    { file: "merges.txt", done: length, total: length },
  );
  await isGpt2(new URL(`${url}/`));
  await assert.rejects(Tokenizer.load(`${url}/other.json`), { code: "not_found", message: /web page/ });
});

test("the CLI and the package use each other's hub downloads", async (t) => {
  const { url, requests } = await serve(t, hubAnswer("some/model", GPT2));
  const byCli = async () => {
    const { stdout } = await cli("encode", { inputs: "-", tokenizer: "some/model" }, { input: "Hello" });
    assert.equal(String(stdout), "[15496]\n");
  };
  const byPackage = () => isGpt2("some/model");
  for (const [first, second] of [
    [byCli, byPackage],
    [byPackage, byCli],
  ]) {
    useHub(url);
    await first();
    assert.ok(requests.splice(0).length > 0);
    await second();
    assert.deepEqual(requests, []);
  }
});

test("offline mode uses only the cache", async (t) => {
  const { url, requests } = await serve(t, hubAnswer("some/model", GPT2));
  useHub(url, { HF_HUB_OFFLINE: "1" });
  await assert.rejects(Tokenizer.load("some/model"), { code: "not_found", message: /offline/ });
  assert.deepEqual(requests, []);
});

test("the token goes to the hub and not to its storage", async (t) => {
  const answer = hubAnswer("some/model", GPT2);
  const storage = await serve(t, answer);
  const hub = await serve(t, (name) => {
    const [status, headers] = answer(name);
    return status === 200 ? [302, { ...headers, location: storage.url + name }] : [status, headers];
  });
  useHub(hub.url, { HF_TOKEN: "secret\n" });
  await isGpt2("some/model");
  assert.deepEqual(new Set(hub.requests.map((request) => request.authorization)), new Set(["Bearer secret"]));
  assert.deepEqual(new Set(storage.requests.map((request) => request.authorization)), new Set([undefined]));
});

test("a hub's refusals and faults are told in words, and leave nothing in the cache", async (t) => {
  let reply;
  const { url } = await serve(t, () => reply);
  useHub(url, { HF_HUB_DOWNLOAD_TIMEOUT: "30" });
  for (const [answer, message] of [
    [[401], /no such model/],
    [[403, { "x-error-code": "GatedRepo" }], /gated/],
    [[404], /no model "some\/model" with tokenizer files/],
    [[503], /HTTP 503/],
    [[302, { location: "/again" }], /too many redirects/],
    [[200, { "x-repo-commit": "1".repeat(40), etag: "../../x" }], /no valid commit and ETag/],
    [undefined, /no answer for 1 s/],
  ]) {
    reply = answer;
    if (!answer) process.env.HF_HUB_DOWNLOAD_TIMEOUT = "1";
    await assert.rejects(Tokenizer.load("some/model"), { name: "TokenloomError", message });
  }
  await assert.rejects(Tokenizer.load("some/model", { signal: AbortSignal.timeout(20) }), {
    name: "TimeoutError",
  });
  assert.deepEqual(fs.readdirSync(process.env.HF_HOME), []);
});
