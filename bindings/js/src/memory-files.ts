import { TokenloomError } from "./errors.js";
import type { FileStatus, FileSystem, HostFile } from "./file-system.js";

const pageBytes = 1 << 20;

/** Bytes in pages outside the module's memory, so that growing copies nothing and 4 GiB is no limit. */
export class MemoryFile implements HostFile {
  size = 0;
  readonly #pages: Uint8Array<ArrayBuffer>[] = [];

  #eachSpan(offset: number, length: number, visit: (span: Uint8Array, done: number) => void): void {
    for (let done = 0; done < length;) {
      const start = (offset + done) % pageBytes;
      const span = this.#pages[Math.floor((offset + done) / pageBytes)]!.subarray(
        start,
        start + length - done,
      );
      visit(span, done);
      done += span.length;
    }
  }

  read(offset: number, into: () => Uint8Array): number {
    const target = into();
    const length = Math.max(0, Math.min(target.length, this.size - offset));
    this.#eachSpan(offset, length, (span, done) => target.set(span, done));
    return length;
  }

  write(offset: number, bytes: Uint8Array): void {
    this.size = Math.max(this.size, offset + bytes.length);
    while (this.#pages.length * pageBytes < this.size) this.#pages.push(new Uint8Array(pageBytes));
    this.#eachSpan(offset, bytes.length, (span, done) => span.set(bytes.subarray(done, done + span.length)));
  }

  bytes(): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(this.size);
    this.read(0, () => bytes);
    return bytes;
  }

  blob(): Blob {
    return new Blob(this.#pages.map((page, index) => page.subarray(0, this.size - index * pageBytes)));
  }
}

/** A file to read. Without a size it is a stream. */
export interface Input extends HostFile {
  readonly size?: number;
}

/** Some inputs by name, and one folder that takes whatever is written. */
export class MemoryFiles implements FileSystem {
  /** Summaries show it as the place of the output. */
  static readonly folder = "(memory)";
  /** By their names in the folder. What is printed is "-". */
  readonly written = new Map<string, MemoryFile>();

  constructor(private readonly inputs: ReadonlyMap<string, Input>) {}

  #nameOf(path: string): string {
    return path.slice(path.lastIndexOf("/") + 1);
  }

  #find(path: string): Input | undefined {
    return path.startsWith(`${MemoryFiles.folder}/`)
      ? this.written.get(this.#nameOf(path))
      : this.inputs.get(path.replace(/^\.\//, ""));
  }

  status(path: string): FileStatus {
    if (path === MemoryFiles.folder || path === ".") return { kind: "folder" };
    const file = this.#find(path);
    if (!file) return { kind: "missing" };
    return file.size === undefined ? { kind: "stream" } : { kind: "file", size: file.size };
  }

  list(folder: string): string[] {
    return [...(folder === MemoryFiles.folder ? this.written : this.inputs).keys()];
  }

  canonical(path: string): string {
    return path;
  }

  open(path: string): HostFile {
    const file = this.#find(path);
    if (!file) throw new TokenloomError("not_found", "no such file", path);
    return file;
  }

  create(path: string): HostFile {
    const file = new MemoryFile();
    this.written.set(this.#nameOf(path), file);
    return file;
  }

  createTemporary(): HostFile {
    return new MemoryFile();
  }

  lock(): HostFile {
    return {};
  }

  createFolder(): void {
    // The only folder is always there.
  }

  rename(from: string, to: string): void {
    this.written.set(this.#nameOf(to), this.written.get(this.#nameOf(from))!);
    this.remove(from);
  }

  remove(path: string): void {
    this.written.delete(this.#nameOf(path));
  }
}
