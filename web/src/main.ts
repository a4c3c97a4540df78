import { keepAddress, readAddress } from "./address.js";
import { engineFailure } from "./engine.js";
import { builtIn, type Source } from "./sources.js";
import { change, state, watch, type ViewName } from "./state.js";
import { h } from "./ui/dom.js";
import { editor } from "./ui/editor.js";
import { ignoreStrayDrops } from "./ui/files.js";
import { Picker } from "./ui/picker.js";
import { Problem } from "./ui/problem.js";
import { tabs } from "./ui/tabs.js";
import { examplesView } from "./views/examples.js";
import { exportView } from "./views/export.js";
import { tokensView } from "./views/tokens.js";
import { trainView } from "./views/train.js";

const linked = readAddress();
const picker = new Picker("tokenizer", "Tokenizer");
const comparePicker = new Picker("compared", "Compare with");

async function useTrained(source: Source): Promise<void> {
  await picker.load(source);
  change({ view: "tokens" });
  views.list.querySelector("button")!.focus();
}

const tab = (name: ViewName, title: string, subtitle: string, panel: HTMLElement) => ({
  name,
  title: [title, " ", h("small", {}, subtitle)],
  panel,
});
const items = [
  tab("tokens", "Tokens", "what a model reads", tokensView(comparePicker.element)),
  tab(
    "examples",
    "Examples",
    "what it learns from",
    examplesView((name) => void picker.loadNamed(name)),
  ),
  tab("export", "Export", "shards and code", exportView()),
  tab(
    "train",
    "Train",
    "your vocabulary",
    trainView((source) => void useTrained(source)),
  ),
];
const views = tabs("Views", items, (view) => change({ view }));
watch(["view"], () => views.open(state.view));

const problem = new Problem();
engineFailure.catch((error: unknown) => problem.show((error as Error).message));
ignoreStrayDrops();
document
  .querySelector("main")!
  .append(
    h("div", "inputs", problem.element, h("div", "card", picker.element), editor()),
    h("div", "card views", h("h2", "spoken", "Results"), views.list, ...items.map(({ panel }) => panel)),
  );

// The page works while a linked tokenizer downloads, and if it cannot.
await picker.load(builtIn);
await Promise.all([
  linked.tokenizer !== null && picker.loadNamed(linked.tokenizer),
  linked.compared !== null && comparePicker.loadNamed(linked.compared),
]);
keepAddress();
