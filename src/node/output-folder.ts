// Writes a command's files all at once, and never over a file that it did not write or that was edited since.
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { crc32 } from "../formats/checksums.js";
import { InputError } from "../formats/input-error.js";
import { swapFiles, undoSwaps } from "./file-swap.js";
import { writingTo } from "./whole-file.js";

/** The files that a command may write, relative to its folder. */
export interface OutputKind {
  readonly command: string;
  readonly names: readonly string[];
  /** Those of which an earlier run may have written more than `names` has. */
  readonly numbered?: RegExp;
}

const RECORD_NAME = ".skinchart.json";
const recordSchema = z.object({
  formatVersion: z.literal(1),
  /** Those that each command has written here. */
  files: z.record(z.string(), z.array(z.string())),
  /** Each file's CRC-32 when it was written. Release 0.1 kept none. */
  checksums: z.record(z.string(), z.number()).default({}),
});

type FolderRecord = z.output<typeof recordSchema>;

function readRecord(folder: string): FolderRecord {
  const path = join(folder, RECORD_NAME);
  if (!existsSync(path)) return { formatVersion: 1, files: {}, checksums: {} };
  try {
    return recordSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    throw new InputError(
      { file: path },
      "this record of the folder's files is damaged, or from a newer skinchart. Upgrade skinchart, or choose another folder.",
    );
  }
}

/** The command's earlier files that are still there, in the order of their writing. */
function earlierFiles(folder: string, { command, names, numbered }: OutputKind): string[] {
  const statsOf = (name: string): Stats | undefined => lstatSync(join(folder, name), { throwIfNoEntry: false });
  const { files, checksums } = readRecord(folder);
  const own = (files[command] ?? []).filter(
    (name) => (names.includes(name) || numbered?.test(name)) && statsOf(name)?.isFile(),
  );
  const refuse = (name: string, problem: string): never => {
    throw new InputError({ file: join(folder, name) }, `${problem} Move it, or choose another folder.`);
  };
  const foreign = names.find((name) => statsOf(name) && !own.includes(name));
  if (foreign) refuse(foreign, `this file was not written by skinchart ${command}, which would overwrite it.`);
  const edited = own.find((name) => name in checksums && checksums[name] !== crc32(readFileSync(join(folder, name))));
  if (edited)
    refuse(edited, `this file has changed since skinchart ${command} wrote it, and the change would be lost.`);
  return own;
}

/**
 * Call this before long work: it refuses a folder that `writeOutputs` would. If the same command was killed while it
 * wrote here, this brings back the result before that. It gives the names of that result's files.
 */
export function checkOutputFolder(folder: string, kind: OutputKind): string[] {
  return writingTo(folder, () => {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    undoSwaps(folder, kind.command);
    return earlierFiles(folder, kind);
  });
}

/** An earlier result may be this run's input, as designed.yaml is to a second design. */
export function checkNoInputReplaced(folder: string, { command, names }: OutputKind, inputs: readonly string[]): void {
  const read = new Set(inputs.map((path) => realpathSync(path)));
  const path = names.map((name) => join(folder, name)).find((own) => existsSync(own) && read.has(realpathSync(own)));
  if (path)
    throw new InputError(
      { file: path },
      `skinchart ${command} reads this file, and would then replace it. Choose another folder.`,
    );
}

/** Replaces all of the command's earlier files, or on any failure none. The last of `files` is there only with the rest. */
export function writeOutputs(folder: string, kind: OutputKind, files: ReadonlyMap<string, string | Uint8Array>): void {
  const old = checkOutputFolder(folder, kind);
  const text = (): string => {
    const record = readRecord(folder);
    // A name passes to this command if another's file of that name was removed.
    for (const [command, names] of Object.entries(record.files))
      record.files[command] = names.filter((name) => !files.has(name));
    record.files[kind.command] = [...files.keys()];
    for (const [name, content] of files)
      record.checksums[name] = crc32(typeof content === "string" ? Buffer.from(content) : content);
    return JSON.stringify(record);
  };
  writingTo(folder, () => swapFiles(folder, kind.command, { old, files, seal: { name: RECORD_NAME, text } }));
}
