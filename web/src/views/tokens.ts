import { engine, keepCurrent } from "../engine.js";
import { titleOf } from "../sources.js";
import { change, state, watch } from "../state.js";
import { h } from "../ui/dom.js";
import { caretOffset, markInEditor, type Range } from "../ui/editor.js";
import { pager } from "../ui/pager.js";
import { Problem } from "../ui/problem.js";
import type { Place } from "../worker/tokens.js";
import { TokenPane } from "./token-pane.js";

export function tokensView(comparePicker: HTMLElement): HTMLElement {
  const onPoint = (range: Range | undefined, from: TokenPane) => {
    markInEditor(range);
    for (const pane of panes) pane.mark(pane === from ? undefined : range);
  };
  const panes = [new TokenPane(onPoint), new TokenPane(onPoint)];
  const results = h("div", { class: "panes", hidden: true }, ...panes.map(({ element }) => element));

  // The page follows the caret, until another is asked for.
  let place: Place = { offset: 0 };
  watch(["text"], () => (place = { offset: caretOffset() }));
  const pages = pager("tokens", (page) => {
    place = { page };
    refresh();
  });

  const whitespace = h("input", {
    type: "checkbox",
    change: () => change({ whitespace: whitespace.checked }),
  });
  watch(["whitespace"], () =>
    results.classList.toggle("whitespace", (whitespace.checked = state.whitespace)),
  );

  const problem = new Problem();
  const element = h(
    "div",
    {},
    h("p", "lead", "A tokenizer cuts text into tokens, and the model reads only their ids."),
    h("div", "toolbar", comparePicker, h("label", "check", whitespace, "Show whitespace"), pages.element),
    problem.element,
    results,
  );
  const refresh = keepCurrent(element, {
    view: "tokens",
    keys: ["compared"],
    ask: () => engine.tokens(place),
    show(page) {
      problem.clear();
      pages.show(page);
      results.hidden = false;
      results.classList.toggle("two", page.cuts.length > 1);
      [state.tokenizer, state.compared].forEach((source, index) => {
        const [pane, cut] = [panes[index]!, page.cuts[index]];
        pane.element.hidden = !cut;
        if (source && cut) pane.show(titleOf(source), cut, page);
      });
    },
    fail(error) {
      results.hidden = true;
      problem.show(error.message);
    },
  });
  return element;
}
