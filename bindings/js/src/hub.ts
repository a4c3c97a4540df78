import { TokenloomError } from "./errors.js";
import { downloadError, type Answer } from "./http.js";

export function isHubName(text: string): boolean {
  return /^\w([\w.-]{0,94}\w)?(\/\w([\w.-]{0,94}\w)?)?$/.test(text) && !/--|\.\./.test(text);
}

export function hubUrl(endpoint: string | undefined, name: string, revision: string, file: string): URL {
  const address = `${(endpoint ?? "https://huggingface.co").replace(/\/+$/, "")}/${name}/resolve/${revision}/${file}`;
  const base = (globalThis.location as Location | undefined)?.href;
  if (!URL.canParse(address, base)) throw new TokenloomError("bad_option", "the hub's endpoint is not a URL");
  return new URL(address, base);
}

/** Whether the model lacks the file. Throws for any other refusal. */
export function isAbsent(url: URL, { status, headers }: Answer): boolean {
  if (status < 400) return false;
  const code = headers.get("x-error-code") ?? "EntryNotFound";
  if (status === 404 && code === "EntryNotFound") return true;
  const advice = "give a token that has access";
  if (code === "GatedRepo") {
    throw downloadError(url, "not_found", `the model is gated; accept its terms on its page, and ${advice}`);
  }
  // To anyone without access, the hub answers 401 for private and for missing repositories alike.
  if (status === 401 || code === "RepoNotFound") {
    throw downloadError(url, "not_found", `no such model; check the name, or if it is private, ${advice}`);
  }
  throw downloadError(url, "io", `the server answered HTTP ${status}`);
}

export function noTokenizerAtHub(name: string): TokenloomError {
  return new TokenloomError(
    "not_found",
    `the hub has no model "${name}" with tokenizer files; check the name`,
  );
}
