import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { compare } from "../cross_target/compare.js";
import { MULTILINGUAL, scratch } from "../support/js/files.js";

const place = process.env.TOKENLOOM_CORPUS;

function unpacked(file) {
  if (!file.endsWith(".xz")) return file;
  const target = path.join(scratch(), path.basename(file, ".xz"));
  execFileSync("xz", ["-dc", file], { stdio: ["ignore", fs.openSync(target, "w"), "inherit"] });
  return target;
}

test(
  "run and the CLI write identical folders",
  { skip: !place && "TOKENLOOM_CORPUS is not set" },
  async (t) => {
    const all = fs.statSync(place).isFile()
      ? [place]
      : fs.readdirSync(place).map((name) => path.join(place, name));
    const files = all.filter((file) => /\.jsonl(\.xz)?$/.test(file));
    assert.ok(files.length > 0);
    for (const file of files) {
      await t.test(path.basename(file), async () => {
        assert.equal(
          await compare("mlm", { inputs: [unpacked(file)], tokenizer: MULTILINGUAL, output: "out" }),
          "same",
        );
      });
    }
  },
);
