import { runInMemory, type Progress, type Report, type Tokenizer } from "tokenloom/edge";
import type { DatasetName } from "tokenloom/options";

import type { Options } from "../options.js";

export interface Shards extends Pick<Report, "summary"> {
  files: { file: File; hash: string }[];
}

/** Browsers hash a file only in one piece, and only on a secure page. */
const canDigest = (file: File) => isSecureContext && file.size <= 2 ** 30;

async function sha256(file: File): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer())).toHex();
}

export async function makeShards(
  job: DatasetName,
  inputs: File[],
  tokenizer: Tokenizer,
  options: Options,
  report: (progress: Progress) => void,
): Promise<Shards> {
  // Each report is a message that the page must handle.
  let last = { activity: "", at: 0 };
  const onProgress = (progress: Progress) => {
    if (progress.activity === last.activity && performance.now() < last.at + 100) return;
    last = { activity: progress.activity, at: performance.now() };
    report(progress);
  };
  const { files, manifest, summary } = await runInMemory(job, { ...options, inputs, tokenizer, onProgress });
  const hashed = [];
  for (const file of files) {
    onProgress({ activity: "Hashing", unit: "files", done: hashed.length, total: files.length });
    const crc32 = manifest.files.find(({ name }) => name === file.name)?.crc32;
    hashed.push({
      file,
      hash: canDigest(file) ? `SHA-256 ${await sha256(file)}` : crc32 ? `CRC-32 ${crc32}` : "",
    });
  }
  return { files: hashed, summary };
}
