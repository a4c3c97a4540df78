import base64 from "./generated/wasm.js";
import { platform } from "./platform.js";

export * from "./edge.js";

platform.compile = () => WebAssembly.compile(Uint8Array.fromBase64(base64));
// By address, since a bundler that makes one file would put an import into every page.
platform.compileFull = async () => {
  const response = await fetch(new URL("./tokenloom-full.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
};
