import type { Bindings } from "./bindings.js";
import { errorFrom, TokenloomError, type ErrorCode, type ErrorFacts } from "./errors.js";
import createModule from "./generated/core.cjs";
import { textAt } from "./memory.js";
import { respell } from "./names.js";
import { platform } from "./platform.js";

type Compiled = WebAssembly.Module | PromiseLike<WebAssembly.Module>;

export interface InitOptions {
  /**
   * "tokenloom/tokenloom.wasm", compiled, or "tokenloom/tokenloom-tokenizer.wasm" if `Tokenizer` is all that
   * you use. By default the copy inside the JavaScript is compiled.
   */
  module?: Compiled;
  /** Gives "tokenloom/tokenloom-full.wasm", compiled. It is called only once a tokenizer or an input needs that. */
  fullModule?: () => Compiled;
}

const outOfMemory =
  "out of WebAssembly memory, which ends at 4 GiB; pass less text at once, dispose() of tokenizers and " +
  "datasets that are no longer needed, or lower `windowTokens`";

/** This thread's first instance, which holds all but the tokenizers that it lacks a part for. */
export let core: Bindings;
const instances: Bindings[] = [];
let failure: ErrorFacts | undefined;

/** Wraps each call into a module, and throws what that call has reported. */
export function checked<T>(result: T): T {
  if (failure === undefined) return result;
  const error = errorFrom(failure);
  failure = undefined;
  throw error;
}

/** Keeps the first success of `make`. After a failure, the next call tries again. */
function once<Given extends unknown[], T>(make: (...given: Given) => Promise<T>) {
  let made: Promise<T> | undefined;
  return (...given: Given) =>
    (made ??= make(...given).catch((error: unknown) => {
      made = undefined;
      throw error;
    }));
}

/** The glue sets itself up while the module is still being fetched or compiled. */
async function instantiate(module: Compiled): Promise<Bindings> {
  const instance = await new Promise<Bindings>((resolve, reject) => {
    createModule({
      instantiateWasm: (imports, receive) =>
        void Promise.resolve(module)
          .then((compiled) => WebAssembly.instantiate(compiled, imports))
          .then(receive)
          .catch(reject),
      report(texts, line) {
        const text = (index: number) => textAt(this, texts + 8 * index);
        failure = texts
          ? { code: text(0) as ErrorCode, reason: respell(text(1)), file: text(2), line }
          : { code: "out_of_memory", reason: outOfMemory, file: "", line };
      },
      staging: new Uint8Array(0),
    }).then(resolve, reject);
  });
  instances.push(instance);
  return instance;
}

const start = once(async (module: Compiled | undefined) => {
  core = await instantiate(module ?? platform.compile());
});

/**
 * Starts the WebAssembly module. Everything that needs it calls this, so you need to only where you supply
 * a module. After the first call that succeeded, `module` is ignored.
 */
export function init({ module, fullModule }: InitOptions = {}): Promise<void> {
  if (fullModule) platform.compileFull = fullModule;
  return start(module);
}

export const compiledFull = once(async () => platform.compileFull());
const fullCore = once(async () => instantiate(compiledFull()));

export function withJobs(instance: Bindings): Bindings {
  if (!Object.hasOwn(instance, "createJob")) instance._bind_jobs?.();
  if (Object.hasOwn(instance, "createJob")) return instance;
  throw new TokenloomError(
    "unsupported",
    'tokenloom-tokenizer.wasm has only tokenizers; for jobs and datasets give init() "tokenloom/tokenloom.wasm"',
  );
}

/** Calls `use` with `first`, and again with the full module if that lacks a part for it. */
export async function onEitherCore<T>(first: Bindings, use: (instance: Bindings) => T): Promise<T> {
  try {
    return use(first);
  } catch (error) {
    if (!(error instanceof TokenloomError && error.reason.endsWith("the full WebAssembly module")))
      throw error;
    return use(
      await fullCore().catch((cause: unknown) => {
        const advice = 'give init({ fullModule }) a function that compiles "tokenloom/tokenloom-full.wasm"';
        const reason = `${error.reason}, which could not be had (${String(cause)}); ${advice}`;
        throw new TokenloomError(error.code, reason, error.file, error.line);
      }),
    );
  }
}

/** The size of this thread's WebAssembly memory. It never shrinks, but what is freed is used again. */
export function memoryBytes(): number {
  return instances.reduce((sum, instance) => sum + instance.HEAPU8.length, 0);
}
