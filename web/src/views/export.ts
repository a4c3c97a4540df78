import type { Progress } from "tokenloom/edge";

import type { Call } from "../calls.js";
import { keepCurrent } from "../engine.js";
import { allOptions, chosen, fileOptions, textFormat, textOptions, type Options } from "../options.js";
import type { Source } from "../sources.js";
import { state, watch } from "../state.js";
import { textFile, textFileName } from "../text-file.js";
import { callBox } from "../ui/call-box.js";
import { button, fill, h } from "../ui/dom.js";
import { Fields } from "../ui/fields.js";
import { byteSize, counted, grouped } from "../ui/figures.js";
import { acceptDrops, fileButton, saveButton } from "../ui/files.js";
import { jobChoice } from "../ui/job-choice.js";
import { progressBar } from "../ui/progress.js";
import { adaptationNote, askForExamples } from "./examples.js";
import { runExport } from "./export-run.js";
import { shardList } from "./shard-list.js";

/** Several files are a folder. "./" keeps a file's name from being taken for one at the hub. */
const pathOf = ({ name, files }: Source) => (!files ? name : files.length > 1 ? "." : `./${files[0]!.name}`);

function describe({ activity, unit, done, total }: Progress): string {
  if (total === 0) return activity;
  const amount =
    unit === "bytes"
      ? `${byteSize(done)} of ${byteSize(total)}`
      : `${grouped(done)} of ${grouped(total)} ${unit}`;
  return `${activity}: ${amount}`;
}

class ExportView {
  /** Without files, the pasted text is the input. */
  #corpus: File[] = [];
  #adapted: Options = {};
  #run: AbortController | undefined;
  /** What the files on show were made from. */
  #madeFrom: unknown[] | undefined;

  readonly #input = h("div", "drop");
  readonly #fields = new Fields();
  readonly #start = button("Make shards", () => void this.#make(), "primary");
  readonly #progress = progressBar("Export", () => this.#run?.abort());
  readonly #status = h("p", { class: "hint", role: "status" });
  readonly #note = h("p", "note");
  readonly #stale = h("p", { class: "note", role: "status" });
  readonly #shards = h("div", "made");
  readonly #call = callBox();
  readonly #needs = h("div", "needs");

  readonly element = h(
    "div",
    {},
    h(
      "div",
      "intro",
      jobChoice(),
      h("p", "lead", "Write training shards, with the options set under Examples."),
    ),
    h(
      "div",
      "export",
      h(
        "div",
        "stack",
        h("h3", {}, "Make them here"),
        this.#input,
        this.#fields.element,
        this.#note,
        h("div", "toolbar", this.#start, this.#status),
        this.#progress.element,
        this.#stale,
      ),
      this.#shards,
      h(
        "div",
        "stack",
        h("h3", {}, "Or get the same bytes on your machine"),
        this.#call.element,
        this.#needs,
      ),
    ),
  );

  constructor() {
    acceptDrops(this.#input, (files) => this.#setCorpus(files));
    this.#setCorpus([]);
    watch(["job"], () => this.#fields.draw(fileOptions(state.job), ["format", "layout", "compress"]));
    const adapt = (adapted: Options) => {
      this.#adapted = adapted;
      this.#update();
    };
    keepCurrent(this.element, {
      view: "export",
      keys: ["job", "values"],
      ask: () => askForExamples(0),
      show: ({ adapted }) => adapt(adapted),
      fail: () => adapt({}),
    });
    watch(["job", "values"], () => this.#fields.report());
  }

  #setCorpus(files: File[]): void {
    this.#corpus = files;
    const size = byteSize(files.reduce((total, file) => total + file.size, 0));
    const name = files.length > 1 ? counted(files.length, "file") : files[0]?.name;
    const choose = fileButton("Choose files…", (chosenFiles) => this.#setCorpus(chosenFiles));
    const hadFocus = this.#input.contains(document.activeElement);
    fill(
      this.#input,
      h("p", {}, "Input: ", h("b", {}, name ?? "your text"), name && `, ${size}`),
      h("p", "hint", "Drop a corpus here, as text or JSON Lines. It is not uploaded."),
      h("div", "toolbar", choose, name && button("Use your text", () => this.#setCorpus([]))),
    );
    if (hadFocus) choose.focus();
    this.#fields.report();
    this.#update();
  }

  #currentCall(tokenizer: Source): Call {
    const { job } = state;
    const isText = this.#corpus.length === 0;
    return {
      job,
      inputs: isText ? [textFileName] : this.#corpus.map(({ name }) => name),
      tokenizer: pathOf(tokenizer),
      output: "shards",
      options: isText
        ? { ...chosen(textOptions(job)), ...textFormat(job), ...this.#adapted }
        : chosen(allOptions(job)),
    };
  }

  #ingredients(tokenizer: Source): unknown[] {
    return [
      tokenizer,
      this.#corpus.length > 0 ? this.#corpus : state.text,
      JSON.stringify(this.#currentCall(tokenizer)),
    ];
  }

  #update(): void {
    const { tokenizer } = state;
    if (!tokenizer) return;
    const isText = this.#corpus.length === 0;
    this.#call.show(this.#currentCall(tokenizer));
    this.#note.textContent = isText ? adaptationNote(this.#adapted) : "";

    const needs = [
      ...(isText ? [saveButton(textFileName, () => textFile(state.text.toString()))] : []),
      ...(tokenizer.ours ? tokenizer.files!.map((file) => saveButton(file.name, () => file)) : []),
    ];
    fill(this.#needs, needs.length > 0 && h("span", "hint", "It reads"), ...needs);

    const now = this.#ingredients(tokenizer);
    const isStale = this.#madeFrom?.some((ingredient, index) => ingredient !== now[index]);
    const warning = isStale ? "The input or the options have changed since these files were made." : "";
    if (this.#stale.textContent !== warning) this.#stale.textContent = warning;
  }

  async #make(): Promise<void> {
    const { job, tokenizer } = state;
    if (!tokenizer || this.#run) return;
    const { signal } = (this.#run = new AbortController());
    this.#start.ariaDisabled = "true";
    this.#status.textContent = "";
    this.#madeFrom = undefined;
    this.#fields.report();
    this.#progress.show("Starting");
    fill(this.#shards);
    this.#update();

    const inputs = this.#corpus.length > 0 ? this.#corpus : [textFile(state.text.toString())];
    const { options } = this.#currentCall(tokenizer);
    const ingredients = this.#ingredients(tokenizer);
    const startedAt = performance.now();
    try {
      const shards = await runExport({ job, inputs, tokenizer, options }, signal, (progress) =>
        this.#progress.show(describe(progress), progress.done, progress.total),
      );
      const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
      this.#status.textContent = shards ? `Done in ${seconds} s.` : "Cancelled.";
      this.#madeFrom = shards && ingredients;
      fill(this.#shards, shards && shardList(shards));
    } catch (error) {
      this.#fields.report(error as Error);
    }
    if (this.#progress.element.contains(document.activeElement)) this.#start.focus();
    this.#run = undefined;
    this.#start.ariaDisabled = "false";
    this.#progress.hide();
    this.#update();
  }
}

export const exportView = (): HTMLElement => new ExportView().element;
