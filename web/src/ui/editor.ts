// CodeMirror lays out only the lines in view. A <textarea> lays out a whole megabyte at each keystroke.
import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, placeholder } from "@codemirror/view";

import { samples } from "../samples.js";
import { change, state, watch } from "../state.js";
import { button, h } from "./dom.js";
import { grouped } from "./figures.js";
import { acceptDrops } from "./files.js";
import { Problem } from "./problem.js";

export interface Range {
  start: number;
  end: number;
}

const longestText = 5_000_000;
const tooLong = `This box holds up to ${grouped(longestText)} characters. Give a larger file to Export.`;

const setMark = StateEffect.define<Range | undefined>();
const markStyle = Decoration.mark({ class: "marked" });
const mark = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((one) => one.is(setMark));
    if (!effect) return docChanged ? Decoration.none : marks;
    const { start = 0, end = 0 } = effect.value ?? {};
    return start < end && end <= newDoc.length
      ? Decoration.set(markStyle.range(start, end))
      : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

const problem = new Problem();
const view = new EditorView({
  extensions: [
    history(),
    // The standard Enter would indent, and trim the line's spaces.
    keymap.of([
      { key: "Enter", run: insertNewline, shift: insertNewline },
      ...standardKeymap,
      ...historyKeymap,
    ]),
    placeholder("Type, paste or drop some text."),
    mark,
    // A browser takes seconds to lay out thousands of accents on one letter.
    highlightSpecialChars({ specialChars: /\p{M}{64,}/gu }),
    EditorView.lineWrapping,
    EditorView.perLineTextDirection.of(true),
    EditorView.contentAttributes.of({ "aria-labelledby": "text-title", tabindex: "0" }),
    EditorState.transactionFilter.of((transaction) => {
      const fits = transaction.newDoc.length <= longestText;
      if (transaction.docChanged) problem.show(fits ? "" : tooLong);
      return fits ? transaction : [];
    }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) change({ text: update.state.doc });
    }),
  ],
});

function setText(insert: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: 0 } });
}

async function openFile(file: File): Promise<void> {
  if (file.size > 3 * longestText) return problem.show(tooLong);
  try {
    setText(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
  } catch {
    problem.show(`${file.name} cannot be read as UTF-8 text.`);
  }
}

export const caretOffset = (): number => view.state.selection.main.head;

export function markInEditor(range: Range | undefined): void {
  view.dispatch({ effects: setMark.of(range) });
}

export function editor(): HTMLElement {
  // Dialogues need another kind of sample, but the user's own text is never replaced.
  setText(samples.Prose);
  watch(["job"], () => {
    const isDialogue = state.job === "dialogue";
    const [from, to] = isDialogue ? [samples.Prose, samples.Dialogue] : [samples.Dialogue, samples.Prose];
    if (state.text.length === from.length && state.text.toString() === from) setText(to);
  });

  const choices = Object.entries(samples).map(([name, text]) => button(name, () => setText(text), "quiet"));
  const element = h(
    "section",
    "card editor",
    h(
      "div",
      "card-head",
      h("h2", { id: "text-title" }, "Your text"),
      h("div", { role: "group", "aria-label": "Sample texts" }, h("span", "hint", "Try"), ...choices),
    ),
    problem.element,
    view.dom,
  );
  acceptDrops(element, ([file]) => void (file && openFile(file)));
  return element;
}
