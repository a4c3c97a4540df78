// The built demo on a local server, which also stands in for the hub.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";

import { openPage } from "../support/js/browser.js";
import { root, vocabulary } from "../support/js/files.js";
import { folderAnswer, hubAnswer, serve } from "../support/js/server.js";

const folder = "/some/sub/path/";

/** Tries until `check` passes, since the page's results come from a worker. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await setTimeout(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const becomes = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));

function answer(name, request) {
  const [, model] = /^\/hub\/(.+)\/resolve\//.exec(name) ?? [];
  if (model === "some/stalled") {
    request.socket.write("HTTP/1.1 200 OK\r\ncontent-length: 4000\r\n\r\n" + " ".repeat(1000));
    return undefined;
  }
  if (model)
    return fs.existsSync(vocabulary(model)) ? hubAnswer(`hub/${model}`, vocabulary(model))(name) : [401];
  if (!name.startsWith(folder)) return [404];
  return folderAnswer(path.join(root, "build/web-test"))(name.slice(folder.length) || "index.html");
}

export async function openSite(t) {
  const { url, requests } = await serve(t, answer);
  const page = await openPage(t);
  await page.setViewportSize({ width: 1400, height: 900 });
  const view = page.locator(".views > [role=tabpanel]:visible");
  const editor = page.getByRole("textbox", { name: "Your text" });
  const settled = () => page.locator(".views > [aria-busy=false]:visible").waitFor();
  const button = (name) => page.getByRole("button", { name, exact: true });

  return {
    page,
    view,
    editor,
    requests,
    button,
    settled,

    async visit(query = "") {
      await page.goto(`${url}${folder}?${query}`);
      await settled();
      const name = new URLSearchParams(query).get("tokenizer");
      if (name && fs.existsSync(vocabulary(name))) {
        await page.locator(".description", { hasText: /[35]0,\d{3} tokens/ }).waitFor();
        await settled();
      }
    },

    async open(name) {
      await page.getByRole("tab", { name: new RegExp(`^${name}`) }).click();
      await settled();
    },

    async paste(text) {
      await editor.press("ControlOrMeta+a");
      await editor.evaluate((element, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        element.dispatchEvent(
          new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
        );
      }, text);
      await settled();
    },

    async set(label, value) {
      const control = view.getByLabel(label, { exact: true });
      const isSelect = await control.evaluate((element) => element.tagName === "SELECT");
      await (isSelect ? control.selectOption(value) : control.fill(value));
      await settled();
    },

    /** `files` are texts by name. */
    drop: (selector, files) =>
      page.locator(selector).evaluate((element, files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
        element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      }, files),

    async choose(name, files) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(name).click()]);
      await chooser.setFiles(files);
    },

    async download(name, into) {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        button(`Download ${name}`).click(),
      ]);
      const file = path.join(into, download.suggestedFilename());
      await download.saveAs(file);
      return file;
    },

    /** The ids on show in a pane of the tokens view. */
    ids: async (pane = 0) =>
      (await page.locator(".ids").nth(pane).getByRole("option").allTextContents()).flatMap((ids) =>
        ids.split(" ").map(Number),
      ),

    code: (language) => view.locator(".code").nth(["shell", "js", "python"].indexOf(language)).textContent(),
  };
}
