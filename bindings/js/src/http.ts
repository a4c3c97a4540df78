import { TokenloomError } from "./errors.js";
import { maxTokenizerFileBytes } from "./generated/limits.js";

export interface DownloadProgress {
  readonly file: string;
  /** In bytes. */
  readonly done: number;
  /** 0 if unknown. */
  readonly total: number;
}

export interface RequestOptions {
  method?: "GET" | "HEAD";
  redirect?: RequestRedirect;
  token?: string | undefined;
  signal?: AbortSignal | undefined;
  /** How long the server may be silent. */
  timeoutSeconds?: number | undefined;
  onDownload?: ((progress: DownloadProgress) => void) | undefined;
}

export interface Answer {
  status: number;
  headers: Headers;
  body: Uint8Array<ArrayBuffer>;
}

const attempts = 3;

/** The address is shown without its password and query. */
export function downloadError(url: URL, code: "io" | "not_found" | "limit", reason: string): TokenloomError {
  return new TokenloomError(
    code,
    `cannot download: ${reason}`,
    url.host ? url.origin + url.pathname : url.protocol,
  );
}

async function readBody(response: Response, url: URL, onBytes: (done: number, total: number) => void) {
  // The length of a compressed body says nothing about what arrives.
  const total = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = response.body?.getReader();
  for (let done = 0, next; (next = await reader?.read())?.value;) {
    chunks.push(next.value);
    done += next.value.length;
    if (Math.max(done, total) > maxTokenizerFileBytes) {
      throw downloadError(
        url,
        "limit",
        `the file is larger than the limit of ${maxTokenizerFileBytes >> 20} MiB`,
      );
    }
    onBytes(done, done > total ? 0 : total);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

async function requestOnce(url: URL, file: string, options: RequestOptions): Promise<Answer> {
  const { method = "GET", redirect = "follow", token, signal, timeoutSeconds = 30 } = options;
  const stop = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(
      () => stop.abort(new Error(`no answer for ${timeoutSeconds} s`)),
      timeoutSeconds * 1000,
    );
  };
  const address = new URL(url);
  address.username = address.password = "";
  const login = url.username && btoa(decodeURIComponent(`${url.username}:${url.password}`));
  const authorization = token ? `Bearer ${token.replace(/\s/g, "")}` : login && `Basic ${login}`;
  try {
    restartTimer();
    const response = await fetch(address, {
      method,
      redirect,
      headers: authorization ? { authorization } : {},
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
    });
    if (url.protocol === "https:" && response.url.startsWith("http:")) {
      throw downloadError(url, "io", "the server redirected to an address without encryption");
    }
    const body = await readBody(response, url, (done, total) => {
      restartTimer();
      if (response.ok) options.onDownload?.({ file, done, total });
    });
    return { status: response.status, headers: response.headers, body };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof TokenloomError || !(error instanceof Error)) throw error;
    throw downloadError(url, "io", (error.cause instanceof Error ? error.cause : error).message);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

/** Asks again while the server is busy. `file` names the download in progress reports. */
export async function request(url: URL, file: string, options: RequestOptions): Promise<Answer> {
  for (let attempt = 1; ; attempt++) {
    const answer = await requestOnce(url, file, options);
    if ((answer.status !== 429 && answer.status < 500) || attempt === attempts) return answer;
    await new Promise((resolve) => setTimeout(resolve, 250 * attempt * attempt));
  }
}
