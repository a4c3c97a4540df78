import type { TokenizerFiles } from "./bindings.js";
import { TokenloomError } from "./errors.js";
import { downloadError, request, type DownloadProgress } from "./http.js";
import { hubUrl, isAbsent, isHubName, noTokenizerAtHub } from "./hub.js";
import { collectFiles } from "./tokenizer-files.js";

export interface DownloadOptions {
  /** The hub's address. By default HF_ENDPOINT in Node, and else https://huggingface.co. */
  endpoint?: string | undefined;
  /** For private and gated models. It goes to the hub alone. By default HF_TOKEN in Node. */
  token?: string | undefined;
  signal?: AbortSignal | undefined;
  onDownload?: ((progress: DownloadProgress) => void) | undefined;
}

/** The file at `url` with those beside it, or the folder's files. */
export async function downloadFromUrl(
  url: URL,
  { signal, onDownload }: DownloadOptions,
): Promise<TokenizerFiles> {
  const hasFolder = url.pathname.startsWith("/");
  const chosen = hasFolder ? url.pathname.slice(url.pathname.lastIndexOf("/") + 1) : "tokenizer";
  const folder = hasFolder ? url.origin + new URL(".", url).pathname : "";
  return collectFiles(folder, chosen, async (name) => {
    if (name !== chosen && !hasFolder) return undefined;
    const address = name === chosen ? url : new URL(name, url);
    const { status, headers, body } = await request(address, name, { signal, onDownload });
    // Single-page sites answer with their page for a missing file, and storage services with 403.
    const isPage = headers.get("content-type")?.startsWith("text/html");
    if (status === 200 && !isPage) return body;
    if (name !== chosen && status < 500 && status !== 429) return undefined;
    const reason = status === 200 ? "this is a web page, not a file" : `the server answered HTTP ${status}`;
    throw downloadError(address, status === 200 || status === 404 ? "not_found" : "io", reason);
  });
}

/** Keeps the files, and the absence of others, in Cache Storage where the run-time allows that. */
async function downloadFromHub(name: string, options: DownloadOptions): Promise<TokenizerFiles> {
  const cache = "caches" in globalThis ? await caches.open("tokenloom").catch(() => undefined) : undefined;
  const fresh = new Map<URL, Response>();
  const files = await collectFiles(name, "", async (file) => {
    const url = hubUrl(options.endpoint, name, "main", file);
    const cached = await cache?.match(url);
    if (cached) return cached.ok ? new Uint8Array(await cached.arrayBuffer()) : undefined;
    const answer = await request(url, file, options);
    const body = isAbsent(url, answer) ? undefined : answer.body;
    if (cache) fresh.set(url, new Response(body, { status: answer.status }));
    if (body && answer.headers.get("content-type")?.startsWith("text/html")) {
      throw downloadError(url, "io", "this is a web page; is the endpoint a Hugging Face hub?");
    }
    return body;
  });
  if (files.contents.length === 0) throw noTokenizerAtHub(name);
  // A full cache costs only another download.
  await Promise.allSettled(Array.from(fresh, async ([url, response]) => cache?.put(url, response)));
  return files;
}

export function downloadTokenizer(source: string | URL, options: DownloadOptions): Promise<TokenizerFiles> {
  // "vocab/tokenizer.json" has the form of a name, but is surely an address.
  if (
    typeof source === "string" &&
    isHubName(source) &&
    !/\.(json|txt|model|tiktoken|bpe|loom)$/.test(source)
  ) {
    return downloadFromHub(source, options);
  }
  const base = (globalThis.location as Location | undefined)?.href;
  if (source === "" || !URL.canParse(source, base)) {
    throw new TokenloomError("not_found", "this is neither a Hugging Face name nor a URL", String(source));
  }
  return downloadFromUrl(new URL(source, base), options);
}
