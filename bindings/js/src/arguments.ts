import { TokenloomError, wrongType } from "./errors.js";
import { jobOptions, tokenizerOptions, type JobName } from "./generated/options.js";
import { kebabCase } from "./names.js";
import type { OptionInfo } from "./option-info.js";

/** Options as the core takes them: flags without dashes, and values as text. A list repeats its flag. */
export type Arguments = (readonly [flag: string, value: string])[];

function textOf(name: string, value: unknown): string {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new TokenloomError(
      "bad_option",
      `\`${name}\` is too large for a number to hold exactly; pass a bigint`,
    );
  }
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean")
    return String(value);
  throw wrongType("bad_option", `a string, number or boolean for \`${name}\``, value);
}

/** Only converts. The core checks the names and the values. */
function toArguments(options: object, table: readonly OptionInfo[]): Arguments {
  return Object.entries(options).flatMap(([name, value]: [string, unknown]): Arguments => {
    if (value === undefined) return [];
    const option = table.find((known) => known.flag === kebabCase(name));
    if (!option) return [[kebabCase(name), ""]];
    const values: unknown[] = Array.isArray(value) && option.kind === "list" ? value : [value];
    return values.map((one) => [
      option.flag,
      one === true && option.bareValue ? option.bareValue : textOf(name, one),
    ]);
  });
}

export function tokenizerArguments(options: object): Arguments {
  return toArguments(options, tokenizerOptions);
}

export function jobArguments(job: JobName, options: object): Arguments {
  return toArguments(options, Object.hasOwn(jobOptions, job) ? jobOptions[job] : []);
}

export function isForTokenizer([flag]: Arguments[number]): boolean {
  return tokenizerOptions.some((option) => option.flag === flag);
}

/** For the few options that are the facade's own. */
export function refuseUnknown(options: object, known: readonly string[]): void {
  for (const name in options) {
    if (!known.includes(name)) {
      throw new TokenloomError("bad_option", `unknown option \`${name}\`; choose from ${known.join(", ")}`);
    }
  }
}
