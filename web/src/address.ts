// The options, and never the text, as the address's query.
import { datasetNames } from "tokenloom/options";

import { allOptions, startingValue, valueOf } from "./options.js";
import type { Source } from "./sources.js";
import { change, state, viewNames, watch } from "./state.js";

const everyOption = [...datasetNames, "train" as const].flatMap(allOptions);

/** Returns the names of the tokenizers, which are still to be loaded. */
export function readAddress(): { tokenizer: string | null; compared: string | null } {
  const query = new URLSearchParams(location.search);
  const given = everyOption.filter(({ flag }) => query.has(flag));
  change({
    view: viewNames.find((name) => name === query.get("view")) ?? state.view,
    job: datasetNames.find((name) => name === query.get("job")) ?? state.job,
    values: Object.fromEntries(given.map(({ name, flag }) => [name, query.get(flag)!])),
    whitespace: query.has("whitespace"),
  });
  return { tokenizer: query.get("tokenizer"), compared: query.get("compare") };
}

function writeAddress(): void {
  const query = new URLSearchParams();
  const setSource = (key: string, source: Source | undefined) => {
    if (source && !source.files) query.set(key, source.name);
  };
  if (state.view !== "tokens") query.set("view", state.view);
  if (state.job !== "mlm") query.set("job", state.job);
  setSource("tokenizer", state.tokenizer);
  setSource("compare", state.compared);
  if (state.whitespace) query.set("whitespace", "true");
  for (const option of [...allOptions(state.job), ...allOptions("train")]) {
    if (valueOf(option) !== startingValue(option)) query.set(option.flag, valueOf(option));
  }
  const address = new URL(location.href);
  address.search = query.toString().replaceAll("%2F", "/");
  history.replaceState(null, "", address);
}

export function keepAddress(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  // Browsers refuse a page that rewrites its address as often as a slider moves.
  watch(["view", "job", "values", "tokenizer", "compared", "whitespace"], () => {
    clearTimeout(timer);
    timer = setTimeout(writeAddress, 300);
  });
}
