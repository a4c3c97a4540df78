import fs from "node:fs";
import http from "node:http";
import path from "node:path";

import { sha256 } from "./files.js";

/** Serves on the loopback interface until the test ends. `answer` returns [status, headers, body] or nothing. */
export async function serve(t, answer) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, authorization: request.headers.authorization });
    const reply = answer(new URL(request.url, "http://localhost").pathname, request);
    if (!reply) return;
    const [status, headers = {}, body = ""] = reply;
    response.writeHead(status, { "content-length": Buffer.byteLength(body), ...headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

const types = {
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

export const folderAnswer = (folder, headers) => (name) => {
  const file = path.join(folder, name);
  if (!fs.existsSync(file) || !fs.statSync(file).isFile()) return [404];
  return [
    200,
    { "content-type": types[path.extname(file)] ?? "text/plain", ...headers },
    fs.readFileSync(file),
  ];
};

/** Answers as the Hugging Face hub does for one model. */
export const hubAnswer = (model, folder) => (name) => {
  if (!name.startsWith(`/${model}/resolve/`)) return [401];
  const commit = { "x-repo-commit": "1".repeat(40) };
  const [status, , body] = folderAnswer(folder)(path.basename(name));
  if (status !== 200) return [404, { ...commit, "x-error-code": "EntryNotFound" }];
  return [200, { ...commit, etag: `W/"${sha256(body)}"` }, body];
};
