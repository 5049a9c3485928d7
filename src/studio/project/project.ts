// A scenario with the files that it names.
import { max } from "d3-array";
import type { FileReader } from "../../study/site.js";

export type FileSet = ReadonlyMap<string, Blob>;

export interface Project {
  /** The scenario's file name. */
  readonly name: string;
  readonly text: string;
  /** By the paths that the scenario gives. */
  readonly files: FileSet;
  /** Changes whenever `files` does. A copy in a worker has nothing else to tell by. */
  readonly filesId: string;
}

export function withFiles(project: Pick<Project, "name" | "text">, files: FileSet): Project {
  return { ...project, files, filesId: crypto.getRandomValues(new Uint32Array(2)).join("-") };
}

export function isSame(a: Project, b: Project): boolean {
  return a.text === b.text && a.filesId === b.filesId;
}

/** `used` gathers the files that are read. */
export function readerOf(files: FileSet, used?: Map<string, Blob>): FileReader {
  return async (path) => {
    const blob = files.get(path);
    if (!blob) throw new Error(NOT_AT_HAND);
    used?.set(path, blob);
    return { name: path, bytes: new Uint8Array(await blob.arrayBuffer()) };
  };
}

export const NOT_AT_HAND = "the studio does not have it: open it together with the file that names it";

/** A path's folders and name. Only the first may be "..", and a root or drive is dropped. */
export function partsOf(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.replace(/^\w:/, "").split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts;
}

/** Takes these paths into a download's folder, deep enough that each still leads to the others as it did. */
export function portablePaths(paths: Iterable<string>): (path: string) => string {
  const depth = max(paths, (path) => partsOf(path).lastIndexOf("..") + 1) ?? 0;
  return (path) => partsOf("in/".repeat(depth) + partsOf(path).join("/")).join("/");
}
