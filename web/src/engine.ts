// The page's side of the workers.
import { wrap, type Remote } from "comlink";

import { state, watch, type State, type ViewName } from "./state.js";
import type { Engine } from "./worker/main.js";

export interface Running {
  engine: Remote<Engine>;
  /** Rejected if the worker cannot start, or dies. */
  failure: Promise<never>;
  stop: () => void;
}

export function startEngine(): Running {
  const worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
  const failure = new Promise<never>((_, reject) => {
    worker.onerror = () => reject(new Error("the page's worker stopped; reload the page"));
  });
  return { engine: wrap(worker), failure, stop: () => worker.terminate() };
}

/** Serves everything but exports, which have a worker each. */
export const { engine, failure: engineFailure } = startEngine();

let sentText: State["text"] | undefined;

export interface Query<Result> {
  view: ViewName;
  /** What the answer depends on, besides the text and the tokenizer. */
  keys: (keyof State)[];
  ask: () => Promise<Result>;
  show: (result: Result) => void;
  fail: (error: Error) => void;
}

/**
 * Keeps a view's result current while the view is open. One question is under way at a time, so keystrokes never
 * queue up behind a long text. Returns a function that asks again.
 */
export function keepCurrent<Result>(element: HTMLElement, query: Query<Result>): () => void {
  let wanted = false;
  let busy = false;
  const work = async () => {
    busy = true;
    element.ariaBusy = "true";
    while (wanted) {
      wanted = false;
      const { job } = state;
      if (sentText !== state.text) void engine.setText((sentText = state.text).toString());
      try {
        const result = await query.ask();
        if (job === state.job) query.show(result);
      } catch (error) {
        query.fail(error as Error);
      }
    }
    busy = false;
    element.ariaBusy = "false";
  };
  const refresh = () => {
    wanted = state.view === query.view && state.tokenizer !== undefined;
    if (wanted && !busy) void work();
  };
  watch(["view", "text", "tokenizer", ...query.keys], refresh);
  return refresh;
}
