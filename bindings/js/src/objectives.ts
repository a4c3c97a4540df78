import { dataset, type Dataset, type DatasetOptions, type Example } from "./dataset.js";
import type { Document } from "./documents.js";
import type { DatasetName } from "./generated/options.js";

type Objective<Job extends DatasetName> = <Item = Example>(
  documents: Iterable<Document>,
  options: DatasetOptions<Job>,
) => Dataset<Item>;

/** Examples for masked language modelling. */
export const mlm: Objective<"mlm"> = (documents, options) => dataset("mlm", documents, options);
