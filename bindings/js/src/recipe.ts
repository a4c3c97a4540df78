import type { Arguments } from "./arguments.js";
import type { Bindings, TokenizerAddress, TokenizerFiles } from "./bindings.js";
import { checked } from "./core.js";
import { bytesAt } from "./memory.js";
import { freeStaging, stage, withTexts } from "./staging.js";

/** All that any instance needs to load the same tokenizer. */
export interface Recipe {
  files: TokenizerFiles;
  options: Arguments;
}

function withRecipe<T>(
  core: Bindings,
  { files, options }: Recipe,
  use: (byteCount: number, count: number) => T,
): T {
  try {
    for (const [name, bytes] of files.contents)
      bytesAt(core, checked(core._add_file(stage(core, name, 0), bytes.length))).set(bytes);
    const texts = [files.folder, files.chosen, ...options.flat()];
    return withTexts(core, texts, (byteCount) => use(byteCount, texts.length));
  } finally {
    freeStaging(core);
  }
}

/** The caller frees it. */
export function loadRecipe(core: Bindings, recipe: Recipe): TokenizerAddress {
  return withRecipe(core, recipe, (byteCount, count) => checked(core._load_tokenizer(byteCount, count)));
}

export function compileRecipe(core: Bindings, recipe: Recipe): Uint8Array<ArrayBuffer> {
  return withRecipe(core, recipe, (byteCount, count) =>
    bytesAt(core, checked(core._compile_files(byteCount, count))).slice(),
  );
}
