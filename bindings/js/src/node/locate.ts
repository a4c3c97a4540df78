import fs from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";

import type { TokenizerFiles } from "../bindings.js";
import { downloadFromUrl, type DownloadOptions } from "../download.js";
import { TokenloomError } from "../errors.js";
import { maxTokenizerFileBytes } from "../generated/limits.js";
import { isHubName } from "../hub.js";
import { collectFiles } from "../tokenizer-files.js";
import { fetchFromHub } from "./hub-cache.js";
import { hasCode, systemError } from "./system-error.js";

function statusOf(file: string) {
  return fs.stat(file).catch((error: unknown) => {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw systemError(error, "look at it", file);
  });
}

function readFrom(folder: string, chosen: string): Promise<TokenizerFiles> {
  return collectFiles(folder, chosen, async (name) => {
    const file = path.join(folder, name);
    const status = await statusOf(file);
    if (!status || (name !== chosen && !status.isFile())) return undefined;
    if (status.size > maxTokenizerFileBytes) {
      throw new TokenloomError(
        "limit",
        `the file is larger than the limit of ${maxTokenizerFileBytes >> 20} MiB`,
        file,
      );
    }
    return fs.readFile(file).catch((error: unknown) => {
      throw systemError(error, "read", file);
    });
  });
}

/** As with the CLI, a file or folder comes before a hub name of the same spelling. */
export async function locate(source: string | URL, options: DownloadOptions): Promise<TokenizerFiles> {
  const text = String(source);
  if (/^(https?|data|blob):/i.test(text) && URL.canParse(text))
    return downloadFromUrl(new URL(text), options);
  const file = text.startsWith("file:") ? fileURLToPath(text) : text;
  const status = await statusOf(file);
  if (status)
    return status.isDirectory() ? readFrom(file, "") : readFrom(path.dirname(file), path.basename(file));
  if (isHubName(file)) return fetchFromHub(file, options);
  throw new TokenloomError("not_found", "no such tokenizer file or folder", file);
}
