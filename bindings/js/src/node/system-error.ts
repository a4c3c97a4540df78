import { TokenloomError } from "../errors.js";

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? "");
}

export function systemError(error: unknown, action: string, path: string): TokenloomError {
  if (error instanceof TokenloomError) return error;
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const advice = hasCode(error, "ENOSPC", "EDQUOT", "EFBIG")
    ? "; free some space, or write to another disk"
    : "";
  // Importing it would slow every start.
  const { getSystemErrorMap } = process.getBuiltinModule("node:util");
  const reason = `cannot ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}${advice}`;
  return new TokenloomError(hasCode(error, "ENOENT") ? "not_found" : "io", reason, path);
}

export function attempt<T>(action: string, path: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw systemError(error, action, path);
  }
}
