// How each library is imported and given a vocabulary, in the fastest way that its documentation shows. Each
// takes special-token text as ordinary text if it can. `ids` turns a Uint32Array into what its `decode` wants.
//
// `host.find` imports a package, `host.read` reads a file or URL, and `host.compile` is only in a browser.

async function tokenloom(host, file, allowSpecial) {
  const module = host.compile?.("tokenloom-tokenizer.wasm");
  const [found, bytes] = [host.find("tokenloom"), host.read(file)];
  const { init, Tokenizer } = await found;
  await init({ module });
  const tokenizer = await Tokenizer.load(await bytes, { allowSpecial });
  return { encode: (text) => tokenizer.encode(text), decode: (ids) => tokenizer.decode(ids) };
}

export const libraries = {
  tokenloom: (host, { loom, allowSpecial }) => tokenloom(host, loom, allowSpecial),
  "tokenloom from tokenizer.json": (host, { vocabulary }) => tokenloom(host, vocabulary),
  async hypertok(host) {
    const [{ fromBytes }, { vocabulary }] = await Promise.all([
      host.find("hypertok"),
      host.find("@hypertok/vocab-gpt2"),
    ]);
    const tokenizer = await fromBytes(await host.read(vocabulary), { tier: "single" });
    return { encode: (text) => tokenizer.encodeSync(text), decode: (ids) => tokenizer.decode(ids) };
  },
  async "gpt-tokenizer"(host) {
    const { encode, decode } = await host.find("gpt-tokenizer/encoding/r50k_base");
    const options = { disallowedSpecial: new Set() };
    return { encode: (text) => encode(text, options), decode, ids: (ids) => Array.from(ids) };
  },
  async kitoken(host, { kit }) {
    const [bindings, module, bytes] = await Promise.all([
      host.find("kitoken/node"),
      host.compile?.("kitoken.wasm"),
      host.read(kit),
    ]);
    // What a bundler does for kitoken/full, which has the faster regular expressions that kitoken/web lacks.
    if (module)
      bindings.__wbg_set_wasm((await WebAssembly.instantiate(module, { "./full_bg.js": bindings })).exports);
    const tokenizer = new bindings.Kitoken(bytes);
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return {
      encode: (text) => tokenizer.encode(text, false),
      decode: (ids) => decoder.decode(tokenizer.decode(ids, true)),
    };
  },
  async tiktoken(host) {
    const encoding = (await host.find("tiktoken")).get_encoding("gpt2");
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return {
      encode: (text) => encoding.encode_ordinary(text),
      decode: (ids) => decoder.decode(encoding.decode(ids)),
    };
  },
  async "@huggingface/tokenizers"(host, { vocabulary }) {
    const [{ Tokenizer }, bytes] = await Promise.all([
      host.find("@huggingface/tokenizers"),
      host.read(vocabulary),
    ]);
    const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
    return {
      encode: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
      decode: (ids) => (ids.length > 0 ? tokenizer.decode(ids, { clean_up_tokenization_spaces: false }) : ""),
      ids: (ids) => Array.from(ids),
    };
  },
};
