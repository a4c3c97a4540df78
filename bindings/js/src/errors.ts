export type ErrorCode =
  | "bad_option"
  | "bad_input"
  | "bad_tokenizer"
  | "unsupported"
  | "limit"
  | "not_found"
  | "output_exists"
  | "io"
  | "cancelled"
  | "out_of_memory"
  | "disposed"
  | "internal";

/** An error's fields, in a form that survives `postMessage`. */
export interface ErrorFacts {
  readonly code: ErrorCode;
  /** The message without its position. */
  readonly reason: string;
  /** Empty if no file is involved. */
  readonly file: string;
  /** From 1; 0 if unknown. */
  readonly line: number;
}

/** What this package throws. Its message reads "file:line: reason". */
export class TokenloomError extends Error implements ErrorFacts {
  override readonly name = "TokenloomError";

  constructor(
    readonly code: ErrorCode,
    readonly reason: string,
    readonly file = "",
    readonly line = 0,
  ) {
    super(file ? `${file}${line ? `:${line}` : ""}: ${reason}` : reason);
  }
}

export function factsOf(error: unknown): ErrorFacts {
  if (!(error instanceof TokenloomError))
    return { code: "internal", reason: String(error), file: "", line: 0 };
  return { code: error.code, reason: error.reason, file: error.file, line: error.line };
}

export function errorFrom({ code, reason, file, line }: ErrorFacts): TokenloomError {
  return new TokenloomError(code, reason, file, line);
}

/** For a value of the wrong type. */
export function wrongType(code: ErrorCode, expected: string, value: unknown): TokenloomError {
  const found = value === null ? "null" : Array.isArray(value) ? "an array" : typeof value;
  return new TokenloomError(code, `expected ${expected}, found ${found}`);
}

/** A string is refused too: its characters are never what was meant. */
export function requireIterable(code: ErrorCode, wanted: string, value: unknown): void {
  if (typeof value !== "object" || value === null || !(Symbol.iterator in value))
    throw wrongType(code, wanted, value);
}
