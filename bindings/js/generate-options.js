// Turns the core's option tables into TypeScript: an interface for each job, and the tables as data.
import { camelCase, respell } from "./src/names.ts";

const readers = { flag: (text) => text === "true", integer: Number, number: Number };

function infoOf(option) {
  const { flag, kind, group, recorded } = option;
  const info = { name: camelCase(flag), flag, kind, help: respell(option.help), group, recorded };
  if (option.default) info.default = (readers[kind] ?? String)(option.default);
  if (kind === "integer" || kind === "number")
    Object.assign(info, { minimum: option.minimum, maximum: option.maximum });
  if (kind === "choice") info.choices = option.choices;
  if (option.bareValue) info.bareValue = option.bareValue;
  return info;
}

function typeOf({ kind, choices, bareValue, maximum }) {
  if (kind === "choice")
    return [...choices, ...(bareValue ? [true] : [])].map((c) => JSON.stringify(c)).join(" | ");
  if (maximum > Number.MAX_SAFE_INTEGER) return "number | bigint";
  return {
    flag: "boolean",
    integer: "number",
    number: "number",
    text: "string",
    list: "string | readonly string[]",
  }[kind];
}

function interfaceOf(name, table) {
  const members = table.map((option) => {
    const fallback = option.default === undefined ? "" : ` Default: ${JSON.stringify(option.default)}.`;
    const comment = (option.help + fallback).replaceAll("*/", "*\\/");
    return `  /** ${comment} */\n  ${option.name}?: ${typeOf(option)} | undefined;\n`;
  });
  return `export interface ${name} {\n${members.join("")}}\n`;
}

export function generateOptions({ tokenizer, jobs, datasets }) {
  const tokenizerTable = tokenizer.map(infoOf);
  const tables = Object.entries(jobs).map(([job, table]) => [job, table.map(infoOf)]);
  const typeName = (job) => camelCase(`-${job}-job-options`);
  return `// Generated from the core's option tables by ./run js.
import type { OptionInfo } from "../option-info.js";

${interfaceOf("TokenizerOptions", tokenizerTable)}
${tables.map(([job, table]) => interfaceOf(typeName(job), table)).join("\n")}
export interface JobOptions {
${tables.map(([job]) => `  "${job}": ${typeName(job)};\n`).join("")}}
export type JobName = keyof JobOptions;

/** The jobs that make training examples. */
export const datasetNames = ${JSON.stringify(datasets)} as const;
export type DatasetName = (typeof datasetNames)[number];

/** The options of \`Tokenizer.load\`. Jobs have them too. */
export const tokenizerOptions: readonly OptionInfo[] = ${JSON.stringify(tokenizerTable)};
/** Each job's options, in the order of its help. */
export const jobOptions: Readonly<Record<JobName, readonly OptionInfo[]>> = ${JSON.stringify(Object.fromEntries(tables))};
`;
}
