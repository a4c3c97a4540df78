// For tests in Python: what the JavaScript package makes of some texts. Reads a request, and writes JSON.
import { readFileSync } from "node:fs";

import { Tokenizer } from "tokenloom";

const { source, options, texts } = JSON.parse(readFileSync(0, "utf8"));
const tokenizer = await Tokenizer.load(source, options);
const stream = tokenizer.decodeStream();
const answers = texts.map((text) => {
  const ids = [...tokenizer.encode(text)];
  const aligned = Object.entries(tokenizer.align(text)).map(([name, values]) => [name, [...values]]);
  const pieces = [...ids.map((id) => stream.push(id)), stream.finish()];
  return {
    ...Object.fromEntries(aligned),
    encoded: ids,
    decoded: tokenizer.decode(ids),
    streamed: pieces.join(""),
  };
});
process.stdout.write(JSON.stringify(answers));
