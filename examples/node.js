// node examples/node.js [TOKENIZER] [OUTPUT_FOLDER]
import { fileURLToPath } from "node:url";

import { mlm, Tokenizer } from "tokenloom";
import { run } from "tokenloom/node";

const [source = "google-bert/bert-base-uncased", output = "build/example-shards"] = process.argv.slice(2);

const tokenizer = await Tokenizer.load(source);
console.log(tokenizer.encode("Hello world").join(" "));

// A few documents in memory: each example is rendered when it is asked for.
const documents = ["The cat sat. It was tired. Then it slept.", "Rain fell all day. The river rose."];
const dataset = mlm(documents, { tokenizer, maxLength: 32, seed: 1 });
for (const example of dataset) {
  console.log(tokenizer.decode(example.input_ids.subarray(0, example.valid_lengths)));
}
dataset.dispose();

// Files of any size, on worker threads.
const inputs = [fileURLToPath(new URL("sample.txt", import.meta.url))];
const { summary } = await run("mlm", { inputs, tokenizer, output, maxLength: 128, overwrite: true });
for (const { label, text } of summary) console.log(label.padEnd(10), text);
