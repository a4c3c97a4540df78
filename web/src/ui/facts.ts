import { h } from "./dom.js";

/** A row of large figures, each over its name. */
export const figures = (...items: (readonly [name: string, value: string] | false)[]): HTMLElement =>
  h(
    "dl",
    "figures",
    ...items.map((item) => item && h("div", {}, h("dt", {}, item[0]), h("dd", {}, item[1]))),
  );

/** Lines of the core's summary. */
export const summaryList = (lines: { label: string; text: string }[]): HTMLElement =>
  h("dl", "summary", ...lines.flatMap(({ label, text }) => [h("dt", {}, label), h("dd", {}, text)]));
