import { dataset, type Dataset, type DatasetOptions, type Example } from "./dataset.js";
import type { Document } from "./documents.js";
import type { DatasetName } from "./generated/options.js";

type Objective<Job extends DatasetName> = <Item = Example>(
  documents: Iterable<Document>,
  options: DatasetOptions<Job>,
) => Dataset<Item>;

/** Examples for masked language modelling. */
export const mlm: Objective<"mlm"> = (documents, options) => dataset("mlm", documents, options);
/** Packed rows for next-token prediction. */
export const causal: Objective<"causal"> = (documents, options) => dataset("causal", documents, options);
/** Conversations with a loss on the responses. Each document is an array of turns. */
export const dialogue: Objective<"dialogue"> = (documents, options) =>
  dataset("dialogue", documents, options);
