import { Text } from "@codemirror/state";
import type { DatasetName } from "tokenloom/options";

import type { Source } from "./sources.js";

export const viewNames = ["tokens", "examples", "export", "train"] as const;
export type ViewName = (typeof viewNames)[number];

/** Options by their names in JavaScript, as typed. The core checks them. */
export type Values = Readonly<Record<string, string>>;

export interface State {
  text: Text;
  view: ViewName;
  job: DatasetName;
  /** Only those that the user has changed. */
  values: Values;
  /** These two are loaded in the worker. */
  tokenizer: Source | undefined;
  compared: Source | undefined;
  whitespace: boolean;
}

const current: State = {
  text: Text.empty,
  view: "tokens",
  job: "mlm",
  values: {},
  tokenizer: undefined,
  compared: undefined,
  whitespace: false,
};
const watchers: { keys: (keyof State)[]; react: () => void }[] = [];

export const state: Readonly<State> = current;

export function change(changes: Partial<State>): void {
  Object.assign(current, changes);
  for (const { keys, react } of watchers) if (keys.some((key) => key in changes)) react();
}

/** Calls `react` now, and whenever one of `keys` changes. */
export function watch(keys: (keyof State)[], react: () => void): void {
  watchers.push({ keys, react });
  react();
}
