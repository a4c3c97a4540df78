import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

/** A page in the Chromium on the PATH, until the test ends. An uncaught error in it fails the test. */
export async function openPage(t) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const errors = [];
  t.after(async () => {
    await browser.close();
    if (errors.length > 0) throw errors[0];
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  return page.on("pageerror", (error) => errors.push(error));
}
