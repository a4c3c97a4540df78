// One job, spelt for the command line, JavaScript and Python.
import { jobOptions, type JobName, type OptionInfo } from "tokenloom/options";

import type { Options } from "./options.js";

export interface Call {
  job: JobName;
  /** Files in the current folder. */
  inputs: string[];
  tokenizer?: string;
  output: string;
  options: Options;
}

type Setting = readonly [OptionInfo, string | string[]];

/** Keeps a file's name from being taken for a flag, or for standard input. */
const asPath = (name: string): string => (name.startsWith("-") ? `./${name}` : name);

function settingsOf({ job, inputs, tokenizer, output, options }: Call): Setting[] {
  const all: Record<string, Options[string] | undefined> = {
    ...options,
    inputs: inputs.map(asPath),
    tokenizer,
    output,
  };
  return jobOptions[job].flatMap((option): Setting[] => {
    const value = all[option.name];
    return value === undefined ? [] : [[option, value]];
  });
}

const shellWord = (word: string) =>
  /^[\w./-][\w./=-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

function shellWords([{ flag, kind }, value]: Setting): string[] {
  const values = [value].flat();
  if (flag === "inputs") return values;
  if (kind === "flag") return [value === "true" ? `--${flag}` : `--no-${flag}`];
  return values.some((one) => one.startsWith("-"))
    ? values.map((one) => `--${flag}=${one}`)
    : [`--${flag}`, ...values];
}

function commandLine(call: Call): string {
  const [inputs, ...flags] = settingsOf(call).map((setting) => shellWords(setting).map(shellWord).join(" "));
  return [`tokenloom ${call.job} ${inputs!}`, ...flags].join(" \\\n  ");
}

/** JSON's strings are also those of JavaScript and Python. */
function literal([{ kind }, value]: Setting): string {
  if (typeof value !== "string") return `[${value.map((one) => JSON.stringify(one)).join(", ")}]`;
  const isNumber = (kind === "integer" || kind === "number") && /^(0|[1-9]\d*)(\.\d+)?$/.test(value);
  return isNumber || kind === "flag" ? value : JSON.stringify(value);
}

function javaScript(call: Call): string {
  const lines = settingsOf(call).map((setting) => {
    const value = literal(setting);
    const isBig = /^\d+$/.test(value) && !Number.isSafeInteger(Number(value));
    return `  ${setting[0].name}: ${value}${isBig ? "n" : ""},\n`;
  });
  return `import { run } from "tokenloom/node";\n\nawait run("${call.job}", {\n${lines.join("")}});`;
}

function python(call: Call): string {
  const lines = settingsOf(call).map((setting) => {
    const value = literal(setting).replace(/^[tf]/, (letter) => letter.toUpperCase());
    return `    ${setting[0].flag.replaceAll("-", "_")}=${value},\n`;
  });
  return `import tokenloom\n\ntokenloom.run(\n    "${call.job}",\n${lines.join("")})`;
}

export const spellings = { "Command line": commandLine, JavaScript: javaScript, Python: python };
