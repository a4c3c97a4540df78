import type { Worker } from "node:worker_threads";

import { errorFrom, factsOf } from "../errors.js";
import { startThread, type Assignment, type FromHelper } from "./messages.js";

/** Enough that a helper is not left idle while the leader does a task of its own. */
const tasksPerHelper = 3;
/** About what a helper takes to start. A shorter job would gain nothing from one. */
const millisecondsAlone = 50;

type Answer = Exclude<FromHelper, "ready">;

interface Helper {
  thread: Worker;
  ready: boolean;
  waiting: ((answer: Answer) => void)[];
}

/** A task that is being done. `take` gives its result once it is `done`, or throws its error. */
export interface Pending {
  done: boolean;
  finished: Promise<void>;
  take(): Uint8Array;
}

/** Threads that do tasks for the leader. They start as work piles up. */
export class Helpers {
  readonly #helpers: Helper[] = [];
  readonly #createdAt = performance.now();
  #broken: Answer | undefined;

  constructor(
    private readonly program: string,
    private readonly assignment: Assignment,
  ) {}

  /** How many tasks and results may be held at once. */
  get capacity(): number {
    return (this.#helpers.length + 1) * tasksPerHelper * 2;
  }

  /** Resolves when the thread is ready or has failed. */
  start(): Promise<unknown> {
    const thread = startThread(this.program, { ...this.assignment, role: "helper" });
    const helper: Helper = { thread, ready: false, waiting: [] };
    const fail = (answer: Answer) => {
      this.#broken = answer;
      for (const settle of helper.waiting.splice(0)) settle(answer);
    };
    thread.on("error", (error) => fail({ error: factsOf(error) }));
    thread.on("message", (message: FromHelper) => {
      if (message === "ready") helper.ready = true;
      else if (helper.ready) helper.waiting.shift()?.(message);
      else fail(message);
    });
    this.#helpers.push(helper);
    return new Promise((resolve) => thread.once("message", resolve).once("error", resolve));
  }

  /** The least busy helper, if one has room. Otherwise it starts more, at most doubling their number. */
  free(): ((task: Uint8Array) => Pending) | undefined {
    this.#throwIfBroken();
    const ready = this.#helpers.filter((helper) => helper.ready);
    const [helper] = ready.sort((a, b) => a.waiting.length - b.waiting.length);
    if (helper && helper.waiting.length < tasksPerHelper) return (task) => send(helper, task);
    const wanted = Math.min(this.assignment.threads - 1, 2 * ready.length + 3);
    const isWorthIt = performance.now() - this.#createdAt > millisecondsAlone;
    while (isWorthIt && this.#helpers.length < wanted) void this.start();
    return undefined;
  }

  /** Gives the task to every helper that may have done another. */
  sendToAll(task: Uint8Array): Pending[] {
    this.#throwIfBroken();
    return this.#helpers.filter((helper) => helper.ready).map((helper) => send(helper, task));
  }

  #throwIfBroken(): void {
    if (this.#broken && "error" in this.#broken) throw errorFrom(this.#broken.error);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#helpers.map(({ thread }) => thread.terminate()));
  }
}

function send(helper: Helper, task: Uint8Array): Pending {
  const copy = task.slice();
  helper.thread.postMessage(copy, [copy.buffer]);
  let answer: Answer;
  const pending: Pending = {
    done: false,
    finished: new Promise((resolve) => {
      helper.waiting.push((received) => {
        answer = received;
        pending.done = true;
        resolve();
      });
    }),
    take() {
      if ("error" in answer) throw errorFrom(answer.error);
      return answer.result;
    },
  };
  return pending;
}
