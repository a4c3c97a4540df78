import base64 from "./generated/wasm.json" with { type: "json" };
import { locate } from "./node/locate.js";
import { platform } from "./platform.js";

export * from "./edge.js";
export { run, type RunOptions } from "./node/run.js";

platform.compile = () => WebAssembly.compile(Buffer.from(base64, "base64"));
platform.compileFull = async () =>
  WebAssembly.compile(Buffer.from((await import("./generated/full-wasm.js")).default, "base64"));
platform.locate = locate;
