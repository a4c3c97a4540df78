import { engine, keepCurrent } from "../engine.js";
import { chosen, exampleOptions, textFormat, type Options } from "../options.js";
import { titleOf } from "../sources.js";
import { state, watch } from "../state.js";
import { button, fill, h } from "../ui/dom.js";
import { summaryList } from "../ui/facts.js";
import { Fields } from "../ui/fields.js";
import { jobChoice } from "../ui/job-choice.js";
import { pager } from "../ui/pager.js";
import type { ExamplePage } from "../worker/examples.js";
import { drawings } from "./example-cards.js";
import { lengthPlot, ratePlot } from "./plots.js";

export const askForExamples = (page: number): Promise<ExamplePage> =>
  engine.examples(state.job, { ...chosen(exampleOptions(state.job)), ...textFormat(state.job) }, page);

export function adaptationNote({ pairs }: Options): string {
  if (!pairs) return "";
  return pairs === "order"
    ? "Next-sentence pairs need a second document, so these are sentence-order pairs. A blank line starts a document."
    : "Pairs need a document with two sentences, so these are single segments.";
}

export function examplesView(loadNamed: (name: string) => void): HTMLElement {
  const lead = h("p", "lead");
  const fields = new Fields();
  const note = h("p", { class: "note", role: "status" });
  const wayOut = h("div", { class: "toolbar", hidden: true });
  const legend = h("ul", { class: "legend", "aria-label": "Legend" });
  const list = h("ol", { class: "examples whitespace", "aria-label": "Examples" });
  const statistics = h("aside", { class: "statistics", "aria-label": "Statistics" });
  let page = 0;
  const pages = pager("examples", (wanted) => {
    page = wanted;
    refresh();
  });
  const results = h(
    "div",
    "results",
    h("div", {}, h("div", "toolbar", legend, pages.element), list),
    statistics,
  );

  watch(["job"], () => {
    const drawing = drawings[state.job];
    page = 0;
    results.hidden = true;
    lead.textContent = drawing.lead;
    list.dataset.job = state.job;
    fields.draw(exampleOptions(state.job), drawing.main);
    fill(legend, ...drawing.legend());
    fill(
      wayOut,
      button(`Use ${titleOf({ name: drawing.suited })}`, () => loadNamed(drawing.suited), "primary"),
      h("span", "hint", "Not every tokenizer has the special tokens for every objective."),
    );
  });

  const element = h("div", {}, h("div", "intro", jobChoice(), lead), fields.element, wayOut, note, results);
  const setNote = (text: string) => {
    if (note.textContent !== text) note.textContent = text;
  };
  const refresh = keepCurrent(element, {
    view: "examples",
    keys: ["job", "values"],
    ask: () => askForExamples(page),
    show(result) {
      page = result.page;
      fields.report();
      pages.show(result);
      results.hidden = false;
      wayOut.hidden = true;
      setNote(adaptationNote(result.adapted));
      fill(
        list,
        ...result.examples.map((example) => drawings[state.job].example(example, result.manifest.options)),
      );
      const lines = result.summary.filter(({ label }) =>
        ["Documents", "Examples", "Labels", "Dropped"].includes(label),
      );
      fill(statistics, ratePlot(result), lengthPlot(result), summaryList(lines));
    },
    fail(error) {
      const isEmpty = state.text.length === 0 && error.name === "bad_input";
      results.hidden = true;
      wayOut.hidden = !error.message.startsWith("the tokenizer has no ");
      fields.report(isEmpty ? undefined : error);
      setNote(isEmpty ? "Type or paste some text to see its examples." : "");
    },
  });
  return element;
}
