import { h } from "../ui/dom.js";
import { counted, grouped, percent } from "../ui/figures.js";
import type { ExamplePage } from "../worker/examples.js";

const plot = (title: string, ...content: HTMLElement[]) =>
  h("figure", "plot", h("figcaption", {}, title), ...content);

export function lengthPlot({ lengths: { binWidth, counts }, manifest }: ExamplePage): HTMLElement {
  const maxLength = Number(manifest.options.max_length);
  const most = Math.max(...counts);
  const titles = counts.map((count, bin) => {
    const [low, high] = [bin * binWidth + 1, Math.min(maxLength, (bin + 1) * binWidth)];
    return `${counted(count, "example")} of ${low === high ? low : `${low} to ${high}`} tokens`;
  });
  const bars = counts.map((count, bin) =>
    h("span", {
      title: titles[bin],
      class: count > 0 && "filled",
      style: `height: ${percent(count / most)}`,
      "data-count": bin === counts.indexOf(most) && grouped(count),
    }),
  );
  const label = titles.filter((_, bin) => counts[bin]! > 0).join("; ");
  return plot(
    "Examples by length",
    h("div", { class: "histogram", role: "img", "aria-label": label }, ...bars),
    h("div", "axis", h("span", {}, "1"), h("span", {}, counted(maxLength, "token"))),
  );
}

interface Rate {
  name: string;
  measured: number;
  requested?: number;
}

function rateRow({ name, measured, requested }: Rate): HTMLElement {
  const track = h(
    "span",
    { class: "track", "aria-hidden": "true" },
    h("span", { class: "measured", style: `width: ${percent(measured)}` }),
    requested !== undefined && h("span", { class: "requested", style: `left: ${percent(requested)}` }),
  );
  return h(
    "li",
    {},
    h("span", {}, name),
    track,
    h("b", {}, percent(measured)),
    requested !== undefined && h("span", "hint", ` asked ${percent(requested).replace(".0", "")}`),
  );
}

export function ratePlot({ manifest: { statistics, options } }: ExamplePage): HTMLElement {
  const count = (name: string) => statistics[name] ?? 0;
  const tokens = count("example_tokens");
  if ("mask" in options && options.mask !== "none") {
    const ofChosen = (name: string) => count(name) / (count("chosen_tokens") || 1);
    const rates = [
      {
        name: "Chosen",
        measured: count("chosen_tokens") / tokens,
        requested: Number(options.mask_probability),
      },
      // BERT's shares, which are no options.
      { name: "↳ masked", measured: ofChosen("masked_tokens"), requested: 0.8 },
      { name: "↳ replaced", measured: ofChosen("replaced_tokens"), requested: 0.1 },
      { name: "↳ kept", measured: ofChosen("kept_tokens"), requested: 0.1 },
    ];
    return plot("Mask rates, measured and requested", h("ul", "rates", ...rates.map(rateRow)));
  }
  const positions = count("examples") * Number(options.max_length);
  const learned = statistics.learned_tokens;
  const shares = learned === undefined ? { Tokens: tokens } : { Learned: learned, Context: tokens - learned };
  const rows = Object.entries({ ...shares, Padding: positions - tokens }).map(([name, share]) =>
    rateRow({ name, measured: share / positions }),
  );
  return plot("What fills the rows", h("ul", "rates", ...rows));
}
