import { datasetNames, type DatasetName } from "tokenloom/options";

import { change, state, watch } from "../state.js";
import { h, newId } from "./dom.js";

const titles: Record<DatasetName, [string, string]> = {
  mlm: ["Masked", "BERT"],
  causal: ["Causal", "GPT"],
  dialogue: ["Dialogue", "chat"],
};

export function jobChoice(): HTMLElement {
  const name = newId();
  const choices = datasetNames.map((job) => {
    const radio = h("input", { type: "radio", name, change: () => change({ job }) });
    watch(["job"], () => (radio.checked = state.job === job));
    return h("label", {}, radio, titles[job][0], " ", h("small", {}, titles[job][1]));
  });
  return h("div", { class: "segmented", role: "radiogroup", "aria-label": "Objective" }, ...choices);
}
