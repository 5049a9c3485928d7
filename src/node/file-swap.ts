// Replaces one set of files by another. Wherever this is cut short, the folder holds no mix of the two, and
// `undoSwaps` brings the old set back.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { crc32 } from "../formats/checksums.js";
import { InputError } from "../formats/input-error.js";

export interface Swap {
  /** Present files, which leave from the last to the first. */
  readonly old: readonly string[];
  /** These arrive in order, once all the old have left. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
  /** A file that is replaced last, in the one step that makes the swap final. */
  readonly seal: { readonly name: string; readonly text: () => string };
}

const JOURNAL = "journal.json";
/** It lies in the staging folder from before the first move until after the last. */
const SEAL = "seal";

const namesSchema = z.array(z.string().refine((name) => !name.split(/[\\/]/).includes("..")));
const journalSchema = z.object({ formatVersion: z.literal(1), old: namesSchema, fresh: namesSchema });

type Journal = z.output<typeof journalSchema>;

function stagingPrefix(owner: string): string {
  return `.skinchart-${crc32(new TextEncoder().encode(owner)).toString(16)}-`;
}

function newStaging(folder: string, owner: string): string {
  return join(folder, stagingPrefix(owner) + randomUUID());
}

function movesOf(folder: string, staging: string, { old, fresh }: Journal): { from: string; to: string }[] {
  return [
    ...old.map((name, i) => ({ from: join(folder, name), to: join(staging, `old-${i}`) })).reverse(),
    ...fresh.map((name, i) => ({ from: join(staging, `new-${i}`), to: join(folder, name) })),
  ];
}

function makeFolders(folder: string, names: readonly string[]): void {
  for (const name of names) mkdirSync(dirname(join(folder, name)), { recursive: true });
}

function readJournal(staging: string): Journal {
  const path = join(staging, JOURNAL);
  try {
    return journalSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    const problem = "this record of an interrupted command is damaged, or from a newer skinchart.";
    throw new InputError({ file: path }, `${problem} Upgrade skinchart, or choose another folder.`);
  }
}

/** Takes back the moves of a swap that is not final, and removes its staging folder. It may be cut short and repeated. */
function settle(folder: string, staging: string): void {
  if (existsSync(join(staging, SEAL))) {
    const journal = readJournal(staging);
    makeFolders(folder, journal.old);
    for (const { from, to } of movesOf(folder, staging, journal).reverse())
      if (existsSync(to) && !existsSync(from)) renameSync(to, from);
    // First, since a staged file that is gone would read as one that was moved.
    rmSync(join(staging, SEAL));
  }
  rmSync(staging, { recursive: true, force: true });
}

/** Settles what this owner's interrupted swaps left behind. */
export function undoSwaps(folder: string, owner: string): void {
  for (const name of readdirSync(folder).filter((own) => own.startsWith(stagingPrefix(owner)))) {
    // Every move goes through the staging folder, so this new name also stops a writer that is still alive.
    const claimed = newStaging(folder, owner);
    try {
      renameSync(join(folder, name), claimed);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") continue;
      throw error;
    }
    settle(folder, claimed);
  }
}

export function swapFiles(folder: string, owner: string, { old, files, seal }: Swap): void {
  const journal: Journal = { formatVersion: 1, old: [...old], fresh: [...files.keys()] };
  const staging = newStaging(folder, owner);
  const stage = (name: string, bytes: string | Uint8Array): void =>
    writeFileSync(join(staging, name), bytes, { flush: true });
  mkdirSync(staging);
  try {
    journal.fresh.forEach((name, i) => stage(`new-${i}`, files.get(name)!));
    makeFolders(folder, journal.fresh);
    stage(JOURNAL, JSON.stringify(journal));
    stage(SEAL, seal.text());
    for (const { from, to } of movesOf(folder, staging, journal)) renameSync(from, to);
    renameSync(join(staging, SEAL), join(folder, seal.name));
  } catch (error) {
    if (existsSync(staging)) throw error;
    const problem = `another skinchart ${owner} started on this folder while this one wrote to it.`;
    throw new InputError({ file: folder }, `${problem} Give each its own --out.`);
  } finally {
    settle(folder, staging);
  }
}
