import type { TokenizerFiles } from "./bindings.js";
import { checked, core } from "./core.js";
import type { Arguments } from "./arguments.js";

/** Resolves to undefined if there is no such file. */
export type ReadFile = (name: string) => Promise<Uint8Array | undefined>;

/** Reads the files that the core asks for. `chosen` is the file that the user pointed at, or empty. */
export async function collectFiles(folder: string, chosen: string, read: ReadFile): Promise<TokenizerFiles> {
  const files: TokenizerFiles = { folder, chosen, contents: [] };
  const tried: Arguments = [];
  for (;;) {
    const names = checked(core.nextTokenizerFiles(chosen, tried));
    if (names.length === 0) return files;
    for (const name of names) {
      const bytes = await read(name);
      tried.push([name, String(bytes !== undefined)]);
      if (bytes) files.contents.push([name, bytes]);
    }
  }
}
