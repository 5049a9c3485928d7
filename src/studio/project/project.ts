// A scenario with the files that it names.
import { baseName } from "../../formats/byte-source.js";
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

/** Dropped files have lost their folders, so a name that only one of them has stands for any path. */
function findFile(files: FileSet, path: string): Blob | undefined {
  const namesakes = [...files].filter(([name]) => baseName(name) === baseName(path));
  return files.get(path) ?? files.get(portablePath(path)) ?? (namesakes.length === 1 ? namesakes[0][1] : undefined);
}

/** `used` gathers the files that are read. */
export function readerOf(files: FileSet, used?: Map<string, Blob>): FileReader {
  return async (path) => {
    const blob = findFile(files, path);
    if (!blob) throw new Error("the studio does not have it: open it together with the file that names it");
    used?.set(path, blob);
    return { name: path, bytes: new Uint8Array(await blob.arrayBuffer()) };
  };
}

/** A path that stays within a download's folder. Files that lay together still do. */
export function portablePath(path: string): string {
  const parts: string[] = [];
  for (const part of path.replace(/^\w:/, "").split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.map((part) => (part === ".." ? "up" : part)).join("/");
}
