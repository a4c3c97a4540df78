import path from "node:path";

import { hashesIn, outputOf, root } from "../support/js/files.js";

const program = process.env.TOKENLOOM_BIN ?? path.join(root, "build/native/tokenloom");

/** Gives a command, as the page shows it, to a real shell. Returns the hashes of what it wrote. */
export async function runShown(command, cwd, output = "shards", variables = {}) {
  const env = { PATH: `${path.dirname(program)}:${process.env.PATH}`, ...variables };
  await outputOf("sh", ["-c", command], { cwd, env });
  return hashesIn(path.join(cwd, output));
}
