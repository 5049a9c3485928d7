import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { OpenedDataset } from "../dataset/channels.js";
import type { DataSource } from "../dataset/inputs.js";
import { openDataset } from "../dataset/open.js";
import type { OpenOptions } from "../dataset/options.js";
import type { ByteSource } from "../formats/byte-source.js";
import { asText, InputError } from "../formats/input-error.js";
import { type Links, openLinks } from "../study/links.js";
import { openFile } from "./load.js";

const MOST_BYTES_A_CALL = 2 ** 30;

// Only the file last read is open, and only until the caller yields. So a dataset needs no closing, and a folder may
// hold more files than a process may open.
let current: { path: string; descriptor: number } | undefined;

function closeCurrent(): void {
  if (current) closeSync(current.descriptor);
  current = undefined;
}

function descriptorOf(path: string): number {
  if (current?.path === path) return current.descriptor;
  if (current) closeCurrent();
  else queueMicrotask(closeCurrent);
  current = { path, descriptor: openSync(path, "r") };
  return current.descriptor;
}

function onDisk<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw new InputError({ file: path }, `it cannot be read (${(error as Error).message}). Check the path.`);
  }
}

function fileSource(path: string, size: number): ByteSource {
  const read = (offset: number, length: number): Uint8Array => {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length;) {
      const wanted = Math.min(MOST_BYTES_A_CALL, length - filled);
      const count = onDisk(path, () => readSync(descriptorOf(path), bytes, filled, wanted, offset + filled));
      if (count === 0)
        throw new InputError({ file: path }, "it shrank while it was read. Let its writer finish first.");
      filled += count;
    }
    return bytes;
  };
  return { name: path, size, read };
}

/** The file at a path, or the files directly in the folder there. */
export function findSource(path: string): DataSource | undefined {
  const stats = onDisk(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  if (stats.isFile()) return fileSource(path, stats.size);
  if (!stats.isDirectory()) throw new InputError({ file: path }, "a pipe or device cannot be read twice. Give a file.");
  const files = onDisk(path, () => readdirSync(path)).flatMap((name) => {
    const own = join(path, name);
    const entry = onDisk(own, () => statSync(own, { throwIfNoEntry: false }));
    return entry?.isFile() ? [fileSource(own, entry.size)] : [];
  });
  return { name: path, files };
}

export function sourceAt(path: string): DataSource {
  const source = findSource(path);
  if (source) return source;
  throw new InputError({ file: path }, "there is no such file or folder. Check the path.");
}

/** Opens files or folders of channels. Bad input rejects with an `InputError`. */
export async function loadDataset(
  paths: string | readonly string[],
  options: OpenOptions = {},
): Promise<OpenedDataset> {
  return openDataset([paths].flat().map(sourceAt), options, findSource);
}

/** Opens a links file (.yaml), or the data itself with defaults. Bad input rejects with an `InputError`. */
export async function loadLinks(path: string): Promise<Links> {
  if (!/\.ya?ml$/i.test(path)) return openLinks({ file: path }, (name) => (name === path ? sourceAt(path) : undefined));
  const description = asText(await openFile(path, "the links file"));
  return openLinks(description, (name) => findSource(isAbsolute(name) ? name : join(dirname(path), name)));
}
