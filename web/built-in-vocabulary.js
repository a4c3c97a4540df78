// A Vite plug-in. It trains the vocabulary that the page opens with, on this project's own text.
import fs from "node:fs";
import path from "node:path";

import { train } from "tokenloom";

import { specialTokens } from "./src/special-tokens.ts";

const root = path.join(import.meta.dirname, "..");
const name = "virtual:vocabulary";

async function trainVocabulary() {
  const read = (...patterns) =>
    fs.globSync(patterns, { cwd: root }).map((file) => fs.readFileSync(path.join(root, file), "utf8"));
  const documents = read("README.md", "docs/*.md", "examples/sample.txt", "web/samples/*.txt");
  const { files } = await train(documents, { vocabSize: 4000, specialToken: specialTokens });
  const text = await files.find((file) => file.name === "tokenizer.json").text();
  return JSON.stringify(JSON.parse(text));
}

export const builtInVocabulary = {
  name: "built-in-vocabulary",
  resolveId: (id) => (id === name ? `\0${name}` : undefined),
  load: async (id) =>
    id === `\0${name}` ? `export default ${JSON.stringify(await trainVocabulary())};` : undefined,
};
