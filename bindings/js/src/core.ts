import type { Bindings } from "./bindings.js";
import { errorFrom, type ErrorFacts } from "./errors.js";
import createModule from "./generated/core.cjs";
import { respell } from "./names.js";
import { platform } from "./platform.js";

export interface InitOptions {
  /** "tokenloom/tokenloom.wasm", compiled. By default the copy inside the JavaScript is compiled. */
  module?: WebAssembly.Module | PromiseLike<WebAssembly.Module>;
}

const outOfMemory =
  "out of WebAssembly memory, which ends at 4 GiB; pass less text at once, dispose() of tokenizers and " +
  "datasets that are no longer needed, or lower `windowTokens`";

/** The one instance of the module on this thread. Ready once `init` has resolved. */
export let core: Bindings;
export let compiled: WebAssembly.Module;
let loading: Promise<void> | undefined;
let failure: ErrorFacts | undefined;

/** Wraps each call into the module, and throws what that call has reported. */
export function checked<T>(result: T): T {
  if (failure === undefined) return result;
  const error = errorFrom(failure);
  failure = undefined;
  throw error;
}

async function instantiate(module: InitOptions["module"]): Promise<void> {
  compiled = await Promise.resolve(module ?? platform.compile());
  core = await new Promise((resolve, reject) => {
    createModule({
      instantiateWasm: (imports, receive) =>
        void WebAssembly.instantiate(compiled, imports).then(receive, reject),
      report(code = "out_of_memory", reason = outOfMemory, file = "", line = 0) {
        failure = { code, reason: respell(reason), file, line };
      },
    }).then(resolve, reject);
  });
}

/**
 * Starts the WebAssembly module. Everything that needs it calls this, so you need to only where you supply
 * the module. Calls after the first that succeeded do nothing.
 */
export function init({ module }: InitOptions = {}): Promise<void> {
  return (loading ??= instantiate(module).catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

/** The size of this thread's WebAssembly memory. It never shrinks, but what is freed is used again. */
export function memoryBytes(): number {
  return (core as Bindings | undefined)?.HEAPU8.length ?? 0;
}
