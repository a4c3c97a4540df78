// node prepare.js bundles|forms|ids JOB: makes the files that runs read, so that none of this is timed.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { buildSync } from "esbuild";
import { Tokenizer } from "tokenloom";

import { documentsIn } from "./measure.js";

const job = JSON.parse(process.argv[3]);
const { find, resolve } = await import(pathToFileURL(`${job.packages}/find.mjs`));

const steps = {
  /**
   * One minified file for each package, with the exports that are used, as a site would serve. Those that find
   * files by address stay beside them.
   */
  bundles() {
    const ours = (name) => fileURLToPath(import.meta.resolve(`tokenloom/${name}`));
    const kitoken = path.dirname(fileURLToPath(resolve("kitoken")));
    const places = {
      "tokenloom-tokenizer.wasm": ours("tokenloom-tokenizer.wasm"),
      "kitoken.wasm": `${kitoken}/full_bg.wasm`,
    };
    const bundle = (name, used, entry = fileURLToPath(resolve(name)), folder = path.dirname(entry)) => {
      const options = { bundle: true, minify: true, format: "esm", external: ["node:*"], logLevel: "error" };
      const stdin = { contents: `export ${used} from ${JSON.stringify(entry)};`, resolveDir: folder };
      buildSync({ ...options, stdin, outfile: (places[name] = `${folder}/bundled.mjs`) });
    };
    bundle("tokenloom", "{ init, Tokenizer }", ours("edge"), job.packages);
    bundle("kitoken/node", "*", `${kitoken}/full_bg.js`);
    bundle("hypertok", "{ fromBytes }");
    bundle("@hypertok/vocab-gpt2", "{ vocabulary }");
    bundle("gpt-tokenizer/encoding/r50k_base", "{ encode, decode }");
    bundle("@huggingface/tokenizers", "{ Tokenizer }");
    fs.writeFileSync(`${job.packages}/places.json`, JSON.stringify(places));
  },
  /** kitoken's own form of a vocabulary and ours, which load fastest. */
  async forms() {
    const { Kitoken } = await find("kitoken/node");
    fs.writeFileSync(job.kit, Kitoken.from_tokenizers(fs.readFileSync(job.vocabulary)).to_bytes());
    fs.writeFileSync(job.loom, await (await Tokenizer.load(fs.readFileSync(job.vocabulary))).compile());
  },
  async ids() {
    const tokenizer = await Tokenizer.load(fs.readFileSync(job.vocabulary));
    const file = fs.openSync(job.ids, "w");
    let bytes = 0;
    for (const text of documentsIn(fs.readFileSync(job.corpus))) {
      const ids = tokenizer.encode(text);
      fs.writeSync(file, Uint32Array.of(ids.length));
      fs.writeSync(file, ids);
      bytes += Buffer.byteLength(text);
    }
    console.log(bytes);
  },
};
await steps[process.argv[2]]();
