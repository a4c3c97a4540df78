import base64 from "./generated/wasm.js";
import { platform } from "./platform.js";

export * from "./edge.js";

platform.compile = () => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(index);
  return WebAssembly.compile(bytes);
};
