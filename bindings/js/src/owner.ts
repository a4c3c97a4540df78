import { TokenloomError } from "./errors.js";

/** For what an object holds until it is disposed of. */
export function live<T>(held: T | undefined, owner: string): T {
  if (held === undefined) throw new TokenloomError("disposed", `this ${owner} was used after dispose()`);
  return held;
}
