/// <reference lib="esnext.disposable" preserve="true" />
// The whole interface, without the module. The other entries add it.
export { init, memoryBytes, type InitOptions } from "./core.js";
export { dataset, Dataset } from "./dataset.js";
export type { DatasetOptions, Example, Field, FieldValue, OutputFile } from "./dataset.js";
export type { Document } from "./documents.js";
export type { DownloadOptions } from "./download.js";
export { TokenloomError, type ErrorCode } from "./errors.js";
export type { DownloadProgress } from "./http.js";
export * from "./objectives.js";
export * from "./option-tables.js";
export type { FileRecord, Manifest, Progress, Report } from "./report.js";
export { runInMemory, type MemoryReport, type MemoryRunOptions, type RunControls } from "./run-in-memory.js";
export type { FileContents, TokenizerSource } from "./sources.js";
export * from "./tokenizer.js";
export { train, type TrainOptions, type TrainReport } from "./train.js";
