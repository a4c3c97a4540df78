// The entry "tokenloom/options". It has no WebAssembly, so a page can draw its controls without loading any.
export * from "./generated/options.js";
export type { OptionInfo } from "./option-info.js";
