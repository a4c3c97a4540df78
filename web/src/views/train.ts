import { engine, keepCurrent } from "../engine.js";
import { chosen, textOptions } from "../options.js";
import type { Source } from "../sources.js";
import { state } from "../state.js";
import { textFile, textFileName } from "../text-file.js";
import { callBox } from "../ui/call-box.js";
import { button, fill, h } from "../ui/dom.js";
import { figures } from "../ui/facts.js";
import { Fields } from "../ui/fields.js";
import { grouped } from "../ui/figures.js";
import { saveButton } from "../ui/files.js";
import { pager } from "../ui/pager.js";
import { visibleText } from "../ui/visible-text.js";
import type { Label } from "../worker/labels.js";
import type { Merge } from "../worker/merges.js";

function mergeRow({ rank, left, right, joined }: Merge): HTMLElement {
  const chip = ({ text, broken }: Label, kind: string) =>
    h("bdi", `chip ${kind}${broken ? " broken" : ""}`, ...visibleText(text));
  return h(
    "li",
    {},
    h("span", "hint", grouped(rank)),
    chip(left, ""),
    "+",
    chip(right, ""),
    "→",
    chip(joined, "hue-0"),
  );
}

export function trainView(onUse: (source: Source) => void): HTMLElement {
  const options = textOptions("train").filter(({ recorded }) => recorded);
  const fields = new Fields();
  fields.draw(options, ["vocabSize", "minFrequency", "specialToken"]);

  let files: File[] = [];
  const use = () => {
    const whole = files.filter(({ name }) => name === "tokenizer.json");
    onUse({ name: "Trained on your text", files: whole, ours: true });
  };
  let page = 0;
  const pages = pager("merges", (wanted) => {
    page = wanted;
    refresh();
  });
  const counts = h("div");
  const note = h("p", "note");
  const list = h("ol", { class: "merges whitespace", "aria-label": "Merges" });
  const key = h(
    "p",
    "hint",
    "A dotted piece is only part of a character. Each of its letters stands for one byte.",
  );
  const downloads = h("div", "needs");
  const call = callBox();
  const results = h(
    "div",
    { class: "stack", hidden: true },
    h("div", "toolbar spread", counts, button("Use this vocabulary", use, "primary")),
    h("div", "toolbar", h("h3", {}, "Merges, in the order learned"), pages.element),
    note,
    key,
    list,
    downloads,
    h(
      "details",
      "more",
      h("summary", {}, "Train it on your machine"),
      h(
        "div",
        "stack",
        call.element,
        h(
          "div",
          "needs",
          h("span", "hint", "It reads"),
          saveButton(textFileName, () => textFile(state.text.toString())),
        ),
      ),
    ),
  );

  const lead =
    "Byte-pair encoding starts from single bytes, and keeps joining the most frequent pair in your text.";
  const element = h("div", {}, h("p", "lead", lead), fields.element, results);
  const refresh = keepCurrent(element, {
    view: "train",
    keys: ["values"],
    ask: () => engine.merges(chosen(options), page),
    show(result) {
      ({ page, files } = result);
      const { size, mergeCount, tokenCount, byteCount } = result;
      fields.report();
      pages.show(result);
      results.hidden = false;
      fill(
        counts,
        figures(
          ["entries", grouped(size)],
          ["merges", grouped(mergeCount)],
          [`tokens for ${grouped(byteCount)} bytes`, grouped(tokenCount)],
        ),
      );
      note.textContent =
        mergeCount > 0 ? "" : "Nothing was merged. Add text, or allow more entries or rarer pairs.";
      fill(list, ...result.merges.map(mergeRow));
      key.hidden = !result.merges.some(({ left, right }) => left.broken || right.broken);
      fill(downloads, ...files.map((file) => saveButton(file.name, () => file)));
      call.show({ job: "train", inputs: [textFileName], output: "vocabulary", options: chosen(options) });
    },
    fail(error) {
      results.hidden = true;
      fields.report(error);
    },
  });
  return element;
}
