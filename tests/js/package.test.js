import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { jobOptions } from "tokenloom/options";

import {
  BERT,
  cli,
  outputOf,
  rarePatternTokenizer,
  root,
  scratch,
  script,
  write,
} from "../support/js/files.js";

const inDist = (name) => fs.readFileSync(path.join(root, "dist", name));

for (const [name, most] of [
  ["tokenloom.wasm", 300_000],
  ["tokenloom-tokenizer.wasm", 180_000],
]) {
  test(`${name} is under ${most} bytes gzipped`, (t) => {
    const { length } = gzipSync(inDist(name), { level: 9 });
    t.diagnostic(`${length} bytes`);
    assert.ok(length < most, `${length} bytes`);
  });
}

test("the option tables and their types are those of the native CLI", async () => {
  const types = String(inDist("types/generated/options.d.ts"));
  for (const [job, options] of Object.entries(jobOptions)) {
    const help = String((await cli(job, { inputs: "--help" })).stdout);
    const listed = Array.from(help.matchAll(/^ {2}--(?:\[no-\]|no-)?([\w-]+)/gm), (match) => match[1]);
    const flags = options.map(({ flag }) => flag).filter((flag) => flag !== "inputs");
    assert.deepEqual(
      flags,
      listed.filter((flag) => flag !== "help"),
    );
    for (const { name } of options) assert.ok(types.includes(` ${name}?: `), name);
  }
});

test("the types accept right use and refuse wrong use, without Node's types", async () => {
  const folder = scratch();
  fs.mkdirSync(`${folder}/node_modules`);
  fs.symlinkSync(root, `${folder}/node_modules/tokenloom`);
  const source = `import { mlm, Tokenizer } from "tokenloom";
    import { run } from "tokenloom/node";
    const tokenizer = await Tokenizer.load("name", { lowercase: true });
    const ids: Uint32Array = tokenizer.encode("text");
    mlm(["text"], { tokenizer, seed: 1n, sentences: true }).get(ids.length);
    await run("mlm", { inputs: ["a"], tokenizer: "name", output: "out", format: "jsonl" });
    // @ts-expect-error
    mlm([], { tokenizer, maxLenght: 8 });
    // @ts-expect-error
    await run("mlm", { tokenizer, format: "doc" });`;
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  const tsc = path.join(root, "node_modules/typescript/bin/tsc");
  await outputOf(process.execPath, [tsc, ...flags, write("use.mts", source, folder)], { cwd: folder });
});

test("the edge entry takes a compiled module, and needs no code from strings", async () => {
  const source = `import fs from "node:fs";
    import { init, Tokenizer } from "tokenloom";
    const vocabulary = fs.readFileSync(${JSON.stringify(`${BERT}/vocab.txt`)});
    await Tokenizer.load(vocabulary).catch((error) => console.log(error.code));
    await init({ module: new WebAssembly.Module(fs.readFileSync(new URL(import.meta.resolve("tokenloom/tokenloom.wasm")))) });
    console.log((await Tokenizer.load(vocabulary)).encode("Hello").join());`;
  const env = {
    ...process.env,
    NODE_OPTIONS: "--conditions=workerd --disallow-code-generation-from-strings",
  };
  assert.equal(await script(source, { env }), "unsupported\n7592\n");
});

test("the edge entry loads a rare pattern with the full module, and says so without", async () => {
  const source = `import fs from "node:fs";
    import { init, Tokenizer } from "tokenloom/edge";
    const compile = (name) => new WebAssembly.Module(fs.readFileSync(new URL(import.meta.resolve(name))));
    const load = () => Tokenizer.load(fs.readFileSync(${JSON.stringify(rarePatternTokenizer())}));
    await init({ module: compile("tokenloom/tokenloom.wasm") });
    await load().catch((error) => console.log(error.code, error.reason.includes("fullModule")));
    await init({ fullModule: () => compile("tokenloom/tokenloom-full.wasm") });
    console.log((await load()).encode("Hello").join());`;
  assert.equal(await script(source), "unsupported true\n12621,5439\n");
});

test("the tokenizer module tokenizes, and names the module that jobs need", async () => {
  const source = `import fs from "node:fs";
    import { init, mlm, runInMemory, Tokenizer, train } from "tokenloom/edge";
    const file = new URL(import.meta.resolve("tokenloom/tokenloom-tokenizer.wasm"));
    await init({ module: WebAssembly.compile(fs.readFileSync(file)) });
    const tokenizer = await Tokenizer.load({ "vocab.txt": fs.readFileSync(${JSON.stringify(`${BERT}/vocab.txt`)}) });
    console.log(tokenizer.decode(tokenizer.encode("Hello")), tokenizer.align("a b").starts.join());
    const show = (error) => console.log(error.code, error.reason.includes("tokenloom/tokenloom.wasm"));
    await Tokenizer.load(new Uint8Array(0)).catch(show);
    await (async () => mlm(["a"], { tokenizer }))().catch(show);
    await train(["a"]).catch(show);
    await runInMemory("encode", { inputs: [new File(["a"], "a.txt")], tokenizer }).catch(show);`;
  assert.equal(await script(source), `hello 0,2\nbad_tokenizer false\n${"unsupported true\n".repeat(3)}`);
});

test("the garbage collector frees tokenizers and streams, but none that is still in use", async () => {
  const source = `import { memoryBytes, Tokenizer } from "tokenloom";
    const load = () => Tokenizer.load(${JSON.stringify(BERT)});
    const { push } = (await load()).decodeStream();
    const sizes = [];
    for (let round = 0; round < 40; round++) {
      (await load()).decodeStream().push(7592);
      if (round % 8 === 0) (await load()).dispose();
      gc();
      await new Promise((resolve) => setTimeout(resolve));
      sizes.push(memoryBytes());
    }
    console.log(sizes[39] / sizes[9], push([7592, 2088]));`;
  const flags = ["--expose-gc", "--input-type=module", "-e", source];
  assert.equal(await outputOf(process.execPath, flags, { cwd: root }), "1 hello world\n");
});

test("running out of memory is a clear Error, after which all works again", async () => {
  const source = `import { Tokenizer } from "tokenloom";
    const tokenizer = await Tokenizer.load(${JSON.stringify(BERT)});
    for (const size of [100e6, 20e6]) {
      try { tokenizer.encode("!".repeat(size)); } catch (error) { console.log(error instanceof Error, error.code); }
      console.log(tokenizer.encode("Hello").join());
    }`;
  const flags = ["--wasm-max-mem-pages=1024", "--input-type=module", "-e", source];
  assert.equal(
    await outputOf(process.execPath, flags, { cwd: root }),
    "true out_of_memory\n7592\n".repeat(2),
  );
});

test("the Node example runs", async () => {
  const output = scratch();
  const printed = await outputOf(process.execPath, [path.join(root, "examples/node.js"), BERT, output]);
  assert.match(printed, /^7592 2088\n\[CLS\] [^]*Examples /);
  assert.deepEqual(fs.readdirSync(output), ["manifest.json", "part-000.npz"]);
});
