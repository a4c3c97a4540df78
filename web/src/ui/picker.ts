// Chooses a tokenizer and loads it into the worker.
import { proxy } from "comlink";
import type { DownloadProgress } from "tokenloom/edge";

import { engine } from "../engine.js";
import { builtIn, isHubName, titleOf, wellKnown, type Source } from "../sources.js";
import { change, state, watch } from "../state.js";
import type { Slot } from "../worker/main.js";
import { fill, h, newId } from "./dom.js";
import { byteSize } from "./figures.js";
import { acceptDrops, fileButton } from "./files.js";
import { Problem } from "./problem.js";
import { progressBar } from "./progress.js";

/** What either picker offers. Whatever has been loaded joins it. */
const offered: Source[] = [builtIn, ...Array.from(wellKnown.keys(), (name) => ({ name }))];

export class Picker {
  readonly element: HTMLElement;
  readonly #select = h("select", { id: newId(), change: () => this.#onSelect() });
  readonly #name = h("input", {
    "aria-label": "Hugging Face name",
    placeholder: "owner/model",
    autocapitalize: "off",
    spellcheck: "false",
  });
  readonly #other: HTMLElement;
  readonly #description = h("p", { class: "hint description", role: "status" });
  readonly #problem = new Problem();
  readonly #progress = progressBar("Download", () => void this.load(state[this.slot]));
  #shown: Source | undefined;
  #listed: Source[] = [];
  #loadCount = 0;

  constructor(
    private readonly slot: Slot,
    label: string,
  ) {
    const submit = (event: Event) => {
      event.preventDefault();
      void this.loadNamed(this.#name.value);
    };
    const onFiles = (files: File[]) =>
      void this.load({ name: files.map(({ name }) => name).join(", "), files });
    this.#other = h(
      "form",
      { class: "other", hidden: true, submit },
      this.#name,
      h("button", {}, "Load"),
      fileButton("Open files…", onFiles),
      h("p", "hint", "Or drop tokenizer.json, vocab.txt, or vocab.json with merges.txt here."),
    );
    this.#select.setAttribute("aria-describedby", this.#problem.element.id);
    this.element = h(
      "div",
      `picker ${slot}`,
      h("label", { for: this.#select.id }, label),
      this.#select,
      this.#other,
      this.#progress.element,
      this.#problem.element,
      slot === "tokenizer" && this.#description,
    );
    acceptDrops(this.element, onFiles);
    watch(["tokenizer", "compared"], () => this.#list());
  }

  #list(): void {
    this.#listed = [...new Set([...offered, this.#shown ?? builtIn])];
    fill(
      this.#select,
      this.slot === "compared" && h("option", { value: "none" }, "Nothing"),
      ...this.#listed.map((source, value) =>
        h("option", { value, selected: source === this.#shown }, titleOf(source)),
      ),
      h("option", { value: "other", selected: !this.#other.hidden }, "Another model, or your own files…"),
    );
  }

  #onSelect(): void {
    const { value } = this.#select;
    this.#other.hidden = value !== "other";
    if (value !== "other") void this.load(this.#listed[Number(value)]);
  }

  /** Takes a name, or the address of a model's page. */
  async loadNamed(typed: string): Promise<void> {
    const name = typed.trim().replace(/^https:\/\/huggingface\.co\/|\/$/g, "");
    if (!isHubName(name))
      return this.#problem.show("A Hugging Face name looks like `openai-community/gpt2`.");
    await this.load(offered.find((source) => !source.files && source.name === name) ?? { name });
  }

  async load(source: Source | undefined): Promise<void> {
    const turn = ++this.#loadCount;
    const isLatest = () => turn === this.#loadCount;
    const onDownload = ({ file, done, total }: DownloadProgress) => {
      const amount = total > 0 ? `${byteSize(done)} of ${byteSize(total)}` : byteSize(done);
      if (isLatest()) this.#progress.show(`${file}: ${amount}`, done, total);
    };
    this.#shown = source;
    this.#problem.clear();
    this.#list();
    if (source && !source.files) this.#progress.show(`Loading ${titleOf(source)}`);
    try {
      this.#description.textContent = await engine.load(this.slot, source, proxy(onDownload));
      if (source && !offered.includes(source)) {
        const namesake = offered.findIndex(({ name }) => name === source.name);
        offered[namesake < 0 ? offered.length : namesake] = source;
      }
      this.#other.hidden = true;
      change({ [this.slot]: source });
    } catch (error) {
      if (isLatest()) this.#problem.show((error as Error).message);
    }
    if (!isLatest()) return;
    // Reports have a channel of their own, and may arrive after the result.
    this.#loadCount++;
    this.#shown = state[this.slot];
    this.#progress.hide();
    this.#list();
  }
}
