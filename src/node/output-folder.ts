// Writes a command's files all at once, and never over a file that it did not write.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { InputError } from "../formats/input-error.js";

/** The files that a command may write, relative to its folder. */
export interface OutputKind {
  readonly command: string;
  readonly names: readonly string[];
}

const RECORD_NAME = ".skinchart.json";
const recordSchema = z.object({ formatVersion: z.literal(1), files: z.record(z.string(), z.array(z.string())) });

/** The files that each command has written here. */
function readRecord(folder: string): Record<string, string[]> {
  const path = join(folder, RECORD_NAME);
  if (!existsSync(path)) return {};
  try {
    return recordSchema.parse(JSON.parse(readFileSync(path, "utf8"))).files;
  } catch {
    throw new InputError(
      { file: path },
      "this record of the folder's files is damaged, or from a newer skinchart. Choose another folder.",
    );
  }
}

/** Lends `work` an empty folder on the same disk, from which files move into place in one step. */
function withStaging(folder: string, work: (staging: string) => void): void {
  try {
    mkdirSync(folder, { recursive: true });
    const staging = mkdtempSync(join(folder, ".skinchart-"));
    try {
      work(staging);
    } finally {
      rmSync(staging, { recursive: true });
    }
  } catch (error) {
    throw new InputError(
      { file: folder },
      `this folder cannot be written (${(error as Error).message}). Choose another.`,
    );
  }
}

/** Call this before long work: it refuses a folder that `writeOutputs` would. */
export function checkOutputFolder(folder: string, { command, names }: OutputKind): void {
  const own = readRecord(folder)[command] ?? [];
  const foreign = names.find((name) => existsSync(join(folder, name)) && !own.includes(name));
  if (foreign) {
    const problem = `this file was not written by skinchart ${command}, which would overwrite it.`;
    throw new InputError({ file: join(folder, foreign) }, `${problem} Move it, or choose another folder.`);
  }
  withStaging(folder, () => undefined);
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

/** Earlier results stay whole until every new file is on the disk. Those that this run does not replace are removed. */
export function writeOutputs(folder: string, kind: OutputKind, files: ReadonlyMap<string, string | Uint8Array>): void {
  checkOutputFolder(folder, kind);
  const record = readRecord(folder);
  const stale = kind.names.filter((name) => record[kind.command]?.includes(name) && !files.has(name));
  withStaging(folder, (staging) => {
    const saveRecord = (names: readonly string[]): void => {
      writeFileSync(
        join(staging, RECORD_NAME),
        JSON.stringify({ formatVersion: 1, files: { ...record, [kind.command]: names } }),
      );
      renameSync(join(staging, RECORD_NAME), join(folder, RECORD_NAME));
    };
    const names = [...files.keys()];
    names.forEach((name, i) => {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(staging, String(i)), files.get(name)!);
    });
    saveRecord([...names, ...stale]);
    names.forEach((name, i) => renameSync(join(staging, String(i)), join(folder, name)));
    for (const name of stale) rmSync(join(folder, name), { force: true });
    saveRecord(names);
  });
}
