// The finished units of a job on one machine, kept in its output folder until its results are there.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Ledger, resumingLedger, type Units } from "../study/ledger.js";
import { digest } from "./digest.js";
import { type JobIdentity, unitFiles } from "./shard-store.js";
import { writingTo } from "./whole-file.js";

const RESUME_FOLDER = ".skinchart-resume";

function remove(folder: string): void {
  writingTo(folder, () => rmSync(folder, { recursive: true, force: true }));
}

/** A finished unit no longer needs its inner ones. */
function unitsIn(folder: string, job: JobIdentity): Units {
  const units = unitFiles(folder, job);
  return {
    ...units,
    write(index, name, result) {
      units.write(index, name, result);
      remove(join(folder, String(index + 1)));
    },
  };
}

/** `recalled` counts the units that an interrupted run of the very same job had finished. */
export async function withResuming<Result>(
  out: string,
  job: JobIdentity,
  work: (ledger: Ledger) => Promise<Result>,
): Promise<{ result: Result; recalled: number }> {
  const root = join(out, RESUME_FOLDER);
  // V8 lays out the units' bytes.
  const folder = join(root, digest(JSON.stringify([job.digests, process.versions.v8])));
  let recalled = 0;
  const ledger = resumingLedger(
    (place) => unitsIn(join(folder, place), job),
    () => recalled++,
  );
  const result = await work(ledger);
  remove(root);
  return { result, recalled };
}
