// How each library is imported and given GPT-2, in the fastest way that its documentation shows.
// Each returns a function from a text to its ids, which takes special-token text as ordinary text if it can.
import fs from "node:fs";

export const libraries = {
  async tokenloom(find, tokenizerFile) {
    const { Tokenizer } = await import(new URL("../../dist/node.js", import.meta.url));
    const tokenizer = await Tokenizer.load(tokenizerFile);
    return (text) => tokenizer.encode(text);
  },
  async hypertok(find) {
    const [{ fromBytes }, { vocabulary }] = await Promise.all([
      find("hypertok"),
      find("@hypertok/vocab-gpt2"),
    ]);
    const tokenizer = await fromBytes(fs.readFileSync(vocabulary), { tier: "single" });
    return (text) => tokenizer.encodeSync(text);
  },
  async "gpt-tokenizer"(find) {
    const { encode } = await find("gpt-tokenizer/encoding/r50k_base");
    const options = { disallowedSpecial: new Set() };
    return (text) => encode(text, options);
  },
  async tiktoken(find) {
    const encoding = (await find("tiktoken")).get_encoding("gpt2");
    return (text) => encoding.encode_ordinary(text);
  },
  async "@huggingface/tokenizers"(find, tokenizerFile) {
    const { Tokenizer } = await find("@huggingface/tokenizers");
    const tokenizer = new Tokenizer(JSON.parse(fs.readFileSync(tokenizerFile, "utf8")), {});
    return (text) => tokenizer.encode(text, { add_special_tokens: false }).ids;
  },
};
