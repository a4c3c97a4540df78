import assert from "node:assert/strict";
import { createRequire } from "node:module";
import fs from "node:fs";
import { test } from "node:test";

import { root } from "../support/js/files.js";
import { openSite } from "./site.js";

const axe = fs.readFileSync(createRequire(`${root}/web/`).resolve("axe-core/axe.min.js"), "utf8");

test("access", async (t) => {
  const site = await openSite(t);
  const { page, view } = site;

  /** All of axe's rules, wide and light; then those that can differ, narrow and dark. */
  async function audit() {
    await site.settled();
    for (const [colorScheme, width, options] of [
      ["dark", 320, { runOnly: ["color-contrast", "scrollable-region-focusable", "target-size"] }],
      ["light", 1400, {}],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      const violations = await page.evaluate(async (options) => {
        const { violations } = await globalThis.axe.run({ ...options, resultTypes: ["violations"] });
        return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
      }, options);
      assert.deepEqual(violations, []);
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        "scrolls sideways",
      );
    }
  }

  await site.visit("compare=google-bert/bert-base-uncased&mask-probability=0.9");
  await page.evaluate(axe);
  await site.paste("The cat sat down. It slept 😴.\nNobody minded.\n\nRain fell all day.\nThen it stopped.");

  await t.test("tokens", async () => {
    await view.locator(".two").waitFor();
    await page.getByLabel("Tokenizer", { exact: true }).selectOption("other");
    await view.getByRole("listbox").first().focus();
    await audit();
  });

  await t.test("the views can be reached by keyboard", async () => {
    await site.editor.focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    await page.getByRole("tab", { name: "Examples", selected: true }).waitFor();
  });

  for (const job of ["Masked", "Causal", "Dialogue"]) {
    await t.test(`${job} examples`, async () => {
      await view.getByRole("radio", { name: job }).check();
      if (job === "Causal") await view.getByText("Row 1").click();
      await view.locator(".examples .cell").first().waitFor();
      await audit();
    });
  }

  await t.test("every option, and an error", async () => {
    await view.getByText("More options").click();
    await site.set("Seed", "x");
    await audit();
    await site.set("Seed", "1");
  });

  await t.test("export", async () => {
    await site.open("Export");
    await site.button("Make shards").click();
    await view.getByText("Done in").waitFor();
    await audit();
  });

  await t.test("training", async () => {
    await site.open("Train");
    await view.getByText("Train it on your machine").click();
    await audit();
  });
});
