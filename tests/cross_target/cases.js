// Prints the suite's cases as one line of JSON for test_python.py, and keeps their files until its input ends.
import { jobOptions } from "tokenloom/options";

import { baseOptions, changesOf, corpusOf } from "./matrix.js";

const cases = Object.keys(jobOptions).map((job) => [
  job,
  { base: baseOptions(job), changes: changesOf(job) },
]);
const exact = (_name, value) => (typeof value === "bigint" ? String(value) : (value ?? null));
console.log(JSON.stringify({ jobs: Object.fromEntries(cases), large: corpusOf(3000) }, exact));
process.stdin.resume();
