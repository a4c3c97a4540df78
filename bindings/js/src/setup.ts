import { isForTokenizer, jobArguments, type Arguments } from "./arguments.js";
import type { Bindings, TokenizerAddress } from "./bindings.js";
import { checked } from "./core.js";
import { wrongType } from "./errors.js";
import { jobOptions, type JobName, type JobOptions } from "./generated/options.js";
import { loadRecipe } from "./recipe.js";
import { Tokenizer } from "./tokenizer.js";

/** The `tokenizer` option, which every job but `train` requires. */
export type WithTokenizer<Job extends JobName, Given> = {
  tokenizer?: Given | undefined;
} & ("tokenizer" extends keyof JobOptions[Job] ? { tokenizer: Given } : { tokenizer?: undefined });

/** A job's arguments, with the options that its tokenizer was loaded with, which the manifest records. */
export function argumentsWith(tokenizer: Tokenizer | undefined, job: JobName, options: object): Arguments {
  const needsNone =
    Object.hasOwn(jobOptions, job) && !jobOptions[job].some(({ name }) => name === "tokenizer");
  if (needsNone && tokenizer === undefined) return jobArguments(job, options);
  if (!(tokenizer instanceof Tokenizer)) {
    throw wrongType("bad_option", "the result of `await Tokenizer.load(…)` for `tokenizer`", tokenizer);
  }
  return [["tokenizer", tokenizer.fingerprint], ...tokenizer.recipe.options, ...jobArguments(job, options)];
}

/** Lends `use` the tokenizer, loaded again if it is in another instance or the job's arguments add options for it. */
export function withTokenizer<T>(
  core: Bindings,
  tokenizer: Tokenizer,
  all: Arguments,
  use: (address: TokenizerAddress) => T,
): T {
  const options = all.filter(isForTokenizer);
  const { recipe } = tokenizer;
  if (core === tokenizer.core && options.length === recipe.options.length)
    return checked(use(tokenizer.address));
  const address = loadRecipe(core, { files: recipe.files, options });
  try {
    return checked(use(address));
  } finally {
    core._free_tokenizer(address);
  }
}
