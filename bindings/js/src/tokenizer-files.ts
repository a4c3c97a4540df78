import type { TokenizerFiles } from "./bindings.js";
import { checked, core } from "./core.js";
import { textAt } from "./memory.js";
import { withTexts } from "./staging.js";

/** Resolves to undefined if there is no such file. */
export type ReadFile = (name: string) => Promise<Uint8Array | undefined>;

/** Reads the files that the core asks for. `chosen` is the file that the user pointed at, or empty. */
export async function collectFiles(folder: string, chosen: string, read: ReadFile): Promise<TokenizerFiles> {
  const files: TokenizerFiles = { folder, chosen, contents: [] };
  const texts = [chosen];
  for (;;) {
    const name = withTexts(core, texts, (size) => textAt(core, checked(core._next_file(size, texts.length))));
    if (name === "") return files;
    const bytes = await read(name);
    texts.push(name, String(bytes !== undefined));
    if (bytes) files.contents.push([name, bytes]);
  }
}
