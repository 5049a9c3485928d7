// The shards' folder: a plan, and a file for each finished unit. Many machines write to it at once, without locks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { z } from "zod";
import { crc32 } from "../formats/checksums.js";
import { InputError } from "../formats/input-error.js";
import type { Units, UnitStore } from "../study/ledger.js";
import { writeWhole, writingTo } from "./whole-file.js";

const SHARDS_VERSION = 1;
const CHECKSUM_BYTES = 4;

/** The part of a job's identity that stands for skinchart's own code. */
export const PROGRAM_PART = "skinchart's version";

const identitySchema = z.object({
  command: z.string(),
  /** From --seed. */
  seed: z.number().optional(),
  /** Of each thing that the results depend on, under the name that messages call it by. */
  digests: z.record(z.string(), z.string()),
});

export type JobIdentity = z.output<typeof identitySchema>;

const planSchema = z.object({
  formatVersion: z.literal(SHARDS_VERSION),
  job: identitySchema,
  stage: z.string(),
  names: z.array(z.string()),
  shards: z.int().positive(),
});

interface StoredUnit {
  readonly formatVersion: number;
  readonly job: JobIdentity;
  readonly name: string;
  readonly result: unknown;
}

export function shardFolder(out: string): string {
  return join(out, "shards");
}

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new InputError({ file: path }, `this file cannot be read (${(error as Error).message}). Check --out.`);
  }
}

/** The plan of the shards that have started in a folder, whatever their job. */
export function storedPlan(out: string): z.output<typeof planSchema> | undefined {
  const path = join(shardFolder(out), "plan.json");
  const bytes = readIfThere(path);
  try {
    return bytes && planSchema.parse(JSON.parse(bytes.toString()));
  } catch {
    const problem = "this plan of shards is damaged, or from a newer skinchart.";
    throw new InputError({ file: path }, `${problem} Remove it and run the shards again, or choose another folder.`);
  }
}

function checkSame(folder: string, job: JobIdentity, { digests }: JobIdentity): void {
  const changed = Object.keys({ ...digests, ...job.digests }).filter((part) => digests[part] !== job.digests[part]);
  if (changed.length === 0) return;
  const problem = changed.includes(PROGRAM_PART)
    ? "these shards are from another version of skinchart, whose results may differ. Finish them with that version"
    : `these shards are from another scenario, which differs in: ${changed.join(", ")}. Give what they ran with`;
  throw new InputError({ file: folder }, `${problem}, or choose another --out.`);
}

/** A file for each unit. Synchronous, since on one thread the units that follow would starve the event loop. */
export function unitFiles(folder: string, job: JobIdentity): Units {
  const pathOf = (index: number): string => join(folder, `${index + 1}.unit`);
  return {
    read(index, name) {
      const unit = readUnit(pathOf(index));
      if (unit) checkSame(folder, job, unit.job);
      return unit?.name === name ? unit : undefined;
    },
    write(index, name, result) {
      const body = serialize({ formatVersion: SHARDS_VERSION, job, name, result } satisfies StoredUnit);
      writingTo(folder, () => writeWhole(pathOf(index), Buffer.concat([body, checksumOf(body)]), { flush: false }));
    },
  };
}

/** Refuses at once a folder that holds another job's shards. */
export function shardStore(out: string, job: JobIdentity): UnitStore {
  const folder = shardFolder(out);
  const readPlan: UnitStore["readPlan"] = () => {
    const plan = storedPlan(out);
    if (plan) checkSame(folder, job, plan.job);
    return plan;
  };
  readPlan();
  return {
    ...unitFiles(folder, job),
    name: folder,
    readPlan,
    writePlan(plan) {
      const text = JSON.stringify({ formatVersion: SHARDS_VERSION, job, ...plan });
      if (JSON.stringify(readPlan()) !== text)
        writingTo(folder, () => writeWhole(join(folder, "plan.json"), text, { flush: true }));
    },
  };
}

function checksumOf(body: Uint8Array): Buffer {
  const bytes = Buffer.alloc(CHECKSUM_BYTES);
  bytes.writeUInt32LE(crc32(body));
  return bytes;
}

/** A unit is V8's serialisation, which keeps every bit of numbers and typed arrays, followed by its CRC. */
function readUnit(path: string): StoredUnit | undefined {
  const bytes = readIfThere(path);
  const body = bytes?.subarray(0, -CHECKSUM_BYTES);
  if (!body?.length || !checksumOf(body).equals(bytes!.subarray(body.length))) return undefined;
  try {
    return z
      .looseObject({ formatVersion: z.literal(SHARDS_VERSION) })
      .parse(deserialize(body)) as unknown as StoredUnit;
  } catch {
    throw new InputError(
      { file: path },
      "this result is from a newer skinchart or Node.js. Use that version here too.",
    );
  }
}
