import builtInJson from "virtual:vocabulary";

/** Where a tokenizer comes from. Without files, its name is one at the hub. */
export interface Source {
  name: string;
  files?: File[];
  /** Whether the page made the files, so that a command needs them downloaded first. */
  ours?: boolean;
}

export const builtIn: Source = {
  name: "Built-in sample",
  files: [new File([builtInJson], "tokenizer.json")],
  ours: true,
};

export const wellKnown = new Map([
  ["openai-community/gpt2", "GPT-2"],
  ["google-bert/bert-base-uncased", "BERT, uncased"],
  ["google-bert/bert-base-cased", "BERT, cased"],
  ["google-bert/bert-base-multilingual-cased", "BERT, multilingual"],
  ["FacebookAI/roberta-base", "RoBERTa"],
  ["FacebookAI/xlm-roberta-base", "XLM-RoBERTa"],
  ["answerdotai/ModernBERT-base", "ModernBERT"],
  ["google-t5/t5-small", "T5"],
  ["HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2"],
]);

export const titleOf = ({ name, files }: Source): string => (files ? name : (wellKnown.get(name) ?? name));

/** The package would also take an address, and a link to this page must not choose whom it contacts. */
export const isHubName = (name: string): boolean => /^\w[\w.-]*(\/\w[\w.-]*)?$/.test(name);
