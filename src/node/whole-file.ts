// Writing that leaves no half of a file, and says plainly why it failed.
import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../formats/input-error.js";

const OUT_OF_ROOM = new Set(["ENOSPC", "EDQUOT", "EFBIG"]);

/** The file is there whole, or as it was. One that has a checksum need not wait for the disk to `flush`. */
export function writeWhole(path: string, bytes: string | Uint8Array, { flush }: { flush: boolean }): void {
  mkdirSync(dirname(path), { recursive: true });
  const partial = join(dirname(path), `${randomUUID()}.partial`);
  try {
    writeFileSync(partial, bytes, { flush });
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Turns the file system's errors into ones that name the folder and the fix. */
export function writingTo<Result>(folder: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    const fix = OUT_OF_ROOM.has(code) ? "Make room and repeat the command" : "Check its path and permissions";
    throw new InputError({ file: folder }, `this folder cannot be written (${message}). ${fix}, or choose another.`);
  }
}
