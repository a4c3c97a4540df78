// node in-chromium.js: for each line of standard input, runs that job in a new browser and prints its result.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import readline from "node:readline";
import { setTimeout } from "node:timers/promises";

import { chromium } from "playwright-core";

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const types = { ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };
let served = [];

// An address is a file's path. The two policies give the page a precise clock.
const server = http.createServer((request, response) => {
  const file = path.resolve(decodeURIComponent(request.url));
  response.setHeader("cross-origin-opener-policy", "same-origin");
  response.setHeader("cross-origin-embedder-policy", "require-corp");
  if (file === "/") return response.writeHead(200, { "content-type": "text/html" }).end();
  const isServed = served.some((place) => file === place || file.startsWith(`${place}/`));
  if (!isServed || !fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": types[path.extname(file)] ?? "application/octet-stream" });
  response.end(fs.readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");

async function inPage({ job, here, places }) {
  const { measure } = await import(`${here}/measure.js`);
  const host = {
    find: (name) => import(places[name]),
    read: async (file) => new Uint8Array(await (await fetch(file)).arrayBuffer()),
    compile: (name) => WebAssembly.compileStreaming(fetch(places[name])),
  };
  return measure(host, job);
}

async function processesOf(browser) {
  return (await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo")).processInfo;
}

/** A browser goes on starting for a while, and would take the processor from whoever loads soonest. */
async function untilIdle(browser) {
  const used = async () => (await processesOf(browser)).reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  for (let before = -1, now = await used(); now - before > 0.025; [before, now] = [now, await used()])
    await setTimeout(250);
}

async function peakKibOf(browser) {
  const processInfo = await processesOf(browser);
  const peakOf = ({ id }) => Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${id}/status`, "utf8"))[1]);
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peakOf));
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  const here = import.meta.dirname;
  const places = JSON.parse(fs.readFileSync(`${job.packages}/places.json`));
  const files = [job.vocabulary, job.kit, job.loom, job.corpus, job.ids];
  served = [here, job.packages, ...files, ...Object.values(places)];
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await untilIdle(browser);
    const result = await page.evaluate(inPage, { job, here, places });
    console.log(JSON.stringify({ ...result, peakKib: await peakKibOf(browser) }));
  } finally {
    await browser.close();
  }
}
server.close();
