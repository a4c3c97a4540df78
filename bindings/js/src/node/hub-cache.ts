// The cache of huggingface_hub, which the CLI shares. native/hub.cpp describes its layout.
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import type { TokenizerFiles } from "../bindings.js";
import type { DownloadOptions } from "../download.js";
import { TokenloomError } from "../errors.js";
import { downloadError, request, type RequestOptions } from "../http.js";
import { hubUrl, isAbsent, noTokenizerAtHub } from "../hub.js";
import { collectFiles } from "../tokenizer-files.js";
import { systemError } from "./system-error.js";

const maxRedirects = 10;
// Commits and ETags come from the server and become file names, so they must not be able to spell a path.
const isCommit = (text: string) => /^[0-9a-f]{40}$/.test(text);
const isEtag = (text: string) => /^[\w-]{1,128}$/.test(text);

const variable = (...names: string[]) => names.map((name) => process.env[name]).find(Boolean);
const isOn = (...names: string[]) => /^(1|on|yes|true)$/i.test(variable(...names) ?? "");
const pathVariable = (...names: string[]) => variable(...names)?.replace(/^~(?=\/|$)/, () => os.homedir());
const home = () =>
  pathVariable("HF_HOME") ??
  path.join(pathVariable("XDG_CACHE_HOME") ?? path.join(os.homedir(), ".cache"), "huggingface");

const readIfThere = (file: string) => fs.readFile(file).catch(() => undefined);
const readWord = async (file: string) => (await readIfThere(file))?.toString().trim() ?? "";

async function implicitToken(): Promise<string | undefined> {
  if (isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return undefined;
  const file = pathVariable("HF_TOKEN_PATH") ?? path.join(home(), "token");
  return variable("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN") ?? readWord(file);
}

/** Each entry appears by rename, so neither readers nor other writers need a lock. */
async function publish(file: string, create: (temporary: string) => Promise<void>): Promise<void> {
  const temporary = `${file}.${crypto.randomUUID()}.incomplete`;
  try {
    await fs.mkdir(path.dirname(file), { recursive: true });
    await create(temporary);
    await fs.rename(temporary, file);
  } catch (error) {
    await fs.rm(temporary).catch(() => undefined);
    throw systemError(error, "write to the hub cache, which HF_HUB_CACHE moves", file);
  }
}

const publishFile = (file: string, contents: Uint8Array | string) =>
  publish(file, (temporary) => fs.writeFile(temporary, contents));

/** Asks with HEAD, up to the redirect that leaves the hub: storage hosts know nothing of commits. */
async function describe(address: URL, file: string, options: RequestOptions) {
  for (let url = address, redirects = 0; redirects <= maxRedirects; redirects++) {
    const answer = await request(url, file, { ...options, method: "HEAD", redirect: "manual" });
    const { headers, status } = answer;
    const next = status >= 300 && status < 400 ? new URL(headers.get("location") ?? "", url) : undefined;
    if (next?.origin === url.origin) {
      url = next;
      continue;
    }
    const commit = headers.get("x-repo-commit") ?? "";
    if (isAbsent(url, answer)) return { commit: isCommit(commit) ? commit : "" };
    const etag = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
    if (isCommit(commit) && isEtag(etag)) return { commit, etag };
    throw downloadError(url, "io", "the answer has no valid commit and ETag; is this a Hugging Face hub?");
  }
  throw downloadError(address, "io", "too many redirects");
}

/** Downloads only what the cache lacks. If it lacks nothing, the network is not touched. */
export async function fetchFromHub(name: string, options: DownloadOptions): Promise<TokenizerFiles> {
  const cache = pathVariable("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE") ?? path.join(home(), "hub");
  const inCache = (...parts: string[]) => path.join(cache, `models--${name.replace("/", "--")}`, ...parts);
  const endpoint = options.endpoint ?? variable("HF_ENDPOINT");
  const offline = isOn("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE");
  const timeoutSeconds = Math.min(Number(variable("HF_HUB_DOWNLOAD_TIMEOUT")), 3600) || undefined;

  const saved = await readWord(inCache("refs", "main"));
  let commit = isCommit(saved) ? saved : "";
  // The first answer that names a commit pins the rest, so that the files cannot come from two versions.
  let revision = "main";
  const absent = new Set<string>();

  async function read(file: string): Promise<Uint8Array | undefined> {
    const cached = commit ? await readIfThere(inCache("snapshots", commit, file)) : undefined;
    if (cached) return cached;
    if (offline || absent.has(file) || (commit && (await readIfThere(inCache(".no_exist", commit, file)))))
      return;

    const settings = { ...options, timeoutSeconds, token: options.token ?? (await implicitToken()) };
    const found = await describe(hubUrl(endpoint, name, revision, file), file, settings);
    if (revision === "main" && found.commit) revision = commit = found.commit;
    if (!found.etag) return void absent.add(file);

    const blob = inCache("blobs", found.etag);
    let bytes: Uint8Array | undefined = await readIfThere(blob);
    if (!bytes) {
      const url = hubUrl(endpoint, name, revision, file);
      const answer = await request(url, file, settings);
      if (isAbsent(url, answer)) throw downloadError(url, "io", "the file has gone from the server");
      await publishFile(blob, (bytes = answer.body));
    }
    await publish(inCache("snapshots", commit, file), (temporary) =>
      fs.symlink(`../../blobs/${found.etag}`, temporary).catch(() => fs.copyFile(blob, temporary)),
    );
    return bytes;
  }

  let files = await collectFiles(name, "", read);
  if (commit !== saved) files = await collectFiles(name, "", read);
  if (files.contents.length === 0) {
    if (!offline) throw noTokenizerAtHub(name);
    const reason = `"${name}" is not in the hub cache (${inCache()}), and offline mode is on`;
    throw new TokenloomError("not_found", `${reason}; unset HF_HUB_OFFLINE to download it`);
  }
  for (const file of absent) await publishFile(inCache(".no_exist", commit, file), "");
  if (commit !== saved) await publishFile(inCache("refs", "main"), commit);
  return files;
}
