// Makes dist/ from the compiled core in the given folder. ./run js calls it.
//
// Bundlers lose files that code finds by address, each in its own way. So the modules and the threads' program
// go into the package as strings, and each entry point is one file with plain imports.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

import * as esbuild from "esbuild";

import { generateOptions } from "./generate-options.js";
import { orderFunctions } from "./order-functions.js";

const here = import.meta.dirname;
const compiled = path.resolve(process.argv[2]);
const dist = path.join(here, "../../dist");
const generated = path.join(here, "src/generated");
const tokenizer = fs.readFileSync(path.join(compiled, "tokenizer.wasm"));
const compact = fs.readFileSync(path.join(compiled, "compact.wasm"));
const full = fs.readFileSync(path.join(compiled, "full.wasm"));
// It has all that the other modules import too.
const glue = fs.readFileSync(path.join(compiled, "full.cjs"));

function hashOfSources() {
  const hash = createHash("sha256")
    .update(tokenizer)
    .update(compact)
    .update(full)
    .update(glue)
    .update(fs.readFileSync(`${here}/../../package.json`));
  for (const name of fs.globSync(["*.js", "*.json", "src/*.ts", "src/node/*.ts"], { cwd: here }).sort()) {
    hash.update(fs.readFileSync(path.join(here, name)));
  }
  return hash.digest("hex");
}

function generate(name, contents) {
  fs.writeFileSync(path.join(generated, name), contents);
}

/** Node reads a long string twice as fast from JSON. A page's policy may allow only scripts. */
function embed(file, bytes) {
  const string = `"${Buffer.from(bytes).toString("base64")}"`;
  const { name, ext } = path.parse(file);
  fs.writeFileSync(path.join(dist, file), ext === ".json" ? string : `export default ${string};\n`);
  if (ext === ".json") generate(`${name}.d.json.ts`, "declare const base64: string;\nexport = base64;\n");
  else generate(`${name}.d.ts`, "declare const base64: string;\nexport default base64;\n");
}

/** Leaves the large strings, which entries share, in their own files. */
const embedded = {
  name: "embedded",
  setup(build) {
    build.onResolve({ filter: /generated\/(wasm|full-wasm|thread)\.js(on)?$/ }, (found) => ({
      path: `./${path.basename(found.path)}`,
      external: true,
    }));
  },
};

function bundle(names, options) {
  const entryPoints = names.map((name) => path.join(here, "src", name));
  const common = { bundle: true, format: "esm", target: "es2025", platform: "neutral", external: ["node:*"] };
  return esbuild.build({
    ...common,
    supported: { "import-attributes": true },
    entryPoints,
    absWorkingDir: here,
    plugins: [embedded],
    ...options,
  });
}

async function describeOptions() {
  const core = await createRequire(import.meta.url)(path.join(compiled, "full.cjs"))({
    instantiateWasm: (imports, receive) =>
      receive(new WebAssembly.Instance(new WebAssembly.Module(full), imports)),
  });
  core._bind_jobs();
  return JSON.parse(core.describeOptions());
}

async function build() {
  for (const folder of [dist, generated]) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder);
  }
  const tables = await describeOptions();
  generate("options.ts", generateOptions(tables));
  generate("limits.ts", `export const maxTokenizerFileBytes: number = ${tables.maxTokenizerFileBytes};\n`);
  generate("core.cjs", glue);
  generate(
    "core.d.cts",
    `import type { Bindings, Settings } from "../bindings.js";
declare function createModule(settings: Settings): Promise<Bindings>;
export = createModule;\n`,
  );

  const ordered = orderFunctions(compact);
  fs.writeFileSync(path.join(dist, "tokenloom.wasm"), ordered);
  fs.writeFileSync(path.join(dist, "tokenloom-tokenizer.wasm"), orderFunctions(tokenizer));
  fs.writeFileSync(path.join(dist, "tokenloom-full.wasm"), full);
  embed("wasm.js", ordered);
  embed("wasm.json", ordered);
  embed("full-wasm.js", full);
  embed(
    "thread.js",
    (await bundle(["node/thread.ts"], { write: false, minify: true })).outputFiles[0].contents,
  );
  await bundle(["web.ts", "edge.ts", "node.ts", "option-tables.ts"], {
    outdir: dist,
    minifyWhitespace: true,
    minifySyntax: true,
  });
  execFileSync("tsc", ["--project", here], { stdio: "inherit" });
}

const stamp = path.join(generated, "stamp");
const hash = hashOfSources();
if (!fs.existsSync(dist) || !fs.existsSync(stamp) || fs.readFileSync(stamp, "utf8") !== hash) {
  await build();
  fs.writeFileSync(stamp, hash);
}
