// Independent units of work: done here, perhaps after an interruption, split among shards, or read back from those.
import { InputError } from "../formats/input-error.js";

export interface Ledger {
  /**
   * The result of each unit, in order, with at most `atOnce` under way. A result is plain data, and depends on the
   * unit's name and the job's input alone. Shards share only a job's first call: it ends a shard, and the merge
   * computes any later one itself. A unit that has units of its own hands them to `inner`.
   */
  all<Result>(
    stage: string,
    names: readonly string[],
    compute: (name: string, index: number, inner: Ledger) => Promise<Result>,
    atOnce?: number,
  ): Promise<Result[]>;
}

/** `index` counts from 1. It owns every `count`th unit, so that costly neighbours spread out. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** What the shards of a job agree on. Units stay valid when the number of shards changes. */
interface Plan {
  readonly stage: string;
  readonly names: readonly string[];
  readonly shards: number;
}

/** The finished units of one job. It refuses those of any other. */
export interface Units {
  /** Undefined if the unit is missing or damaged. */
  read(index: number, name: string): { readonly result: unknown } | undefined;
  /** The unit is there whole, or not at all. */
  write(index: number, name: string, result: unknown): void;
}

export interface UnitStore extends Units {
  /** What messages call it. */
  readonly name: string;
  readPlan(): Plan | undefined;
  writePlan(plan: Plan): void;
}

export interface ShardTally {
  readonly units: number;
  readonly computed: number;
  /** This shard's units that were stored already. */
  readonly recalled: number;
}

async function mapInLanes<Item, Result>(
  items: readonly Item[],
  work: (item: Item, index: number) => Promise<Result>,
  lanes: number = Infinity,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = [...items.entries()].reverse();
  const lane = async (): Promise<void> => {
    try {
      for (let next; (next = queue.pop());) results[next[0]] = await work(next[1], next[0]);
    } finally {
      queue.length = 0;
    }
  };
  await Promise.all(Array.from({ length: Math.min(lanes, items.length) }, lane));
  return results;
}

/** Computes every unit, and stores none. */
export const ONE_MACHINE: Ledger = {
  all: (_stage, names, compute, atOnce) => mapInLanes(names, (name, unit) => compute(name, unit, ONE_MACHINE), atOnce),
};

/** Stores each unit as it ends, and computes only those that are not stored. A place is a path, as in vary/3/search. */
export function resumingLedger(unitsAt: (place: string) => Units, onRecall: () => void): Ledger {
  return {
    all(stage, names, compute, atOnce) {
      const units = unitsAt(stage);
      const resultOf = async (name: string, unit: number): ReturnType<typeof compute> => {
        const stored = units.read(unit, name);
        if (stored) {
          onRecall();
          return stored.result as never;
        }
        const inner = resumingLedger((place) => unitsAt(`${stage}/${unit + 1}/${place}`), onRecall);
        const result = await compute(name, unit, inner);
        units.write(unit, name, result);
        return result;
      };
      return mapInLanes(names, resultOf, atOnce);
    },
  };
}

function shardOf(unit: number, shards: number): number {
  return (unit % shards) + 1;
}

/** Unwinds a job once its shard's units are stored. */
class ShardEnd extends Error {
  constructor(readonly tally: ShardTally) {
    super("The shard is finished.");
  }
}

/** Runs a job as far as its first units, and stores those of this shard that are not there yet. */
export async function runShard(
  store: UnitStore,
  shard: Shard,
  job: (ledger: Ledger) => Promise<unknown>,
): Promise<ShardTally> {
  const all: Ledger["all"] = async (stage, names, compute, atOnce) => {
    store.writePlan({ stage, names, shards: shard.count });
    const own = [...names.keys()].filter((unit) => shardOf(unit, shard.count) === shard.index);
    const open = own.filter((unit) => !store.read(unit, names[unit]));
    const keep = async (unit: number): Promise<void> =>
      store.write(unit, names[unit], await compute(names[unit], unit, ONE_MACHINE));
    await mapInLanes(open, keep, atOnce);
    throw new ShardEnd({ units: names.length, computed: open.length, recalled: own.length - open.length });
  };
  try {
    await job({ all });
  } catch (error) {
    if (error instanceof ShardEnd) return error.tally;
    throw error;
  }
  throw new InputError({ file: store.name }, "this job has no work to split. Run it without --shard.");
}

/**
 * A ledger of every stored unit. If one is missing it throws at once, before the job does any work; `advise` then
 * says how to run those shards again.
 */
export function mergingLedger(
  store: UnitStore,
  advise: (missing: readonly number[], shards: number) => string,
): Ledger {
  const place = { file: store.name };
  const plan = store.readPlan();
  if (!plan) throw new InputError(place, "no shard has stored anything here. Run the shards first, or check --out.");
  const units = plan.names.map((name, unit) => store.read(unit, name));
  const absent = [...units.keys()].filter((unit) => !units[unit]);
  if (absent.length > 0) {
    const missing = [...new Set(absent.map((unit) => shardOf(unit, plan.shards)))].sort((a, b) => a - b);
    const which = `${missing.length > 1 ? "shards" : "shard"} ${describeRuns(missing)} of ${plan.shards}`;
    const problem = `${which} did not finish: ${absent.length} of ${units.length} results are missing or damaged`;
    throw new InputError(place, `${problem}, so nothing was merged. ${advise(missing, plan.shards)}`);
  }
  let merged = false;
  return {
    async all(stage, names, compute, atOnce) {
      if (merged) return ONE_MACHINE.all(stage, names, compute, atOnce);
      merged = true;
      if (JSON.stringify([stage, names]) !== JSON.stringify([plan.stage, plan.names]))
        throw new InputError(place, "these shards split other work than this job has. Run them again in a new folder.");
      return units.map((unit) => unit!.result as never);
    },
  };
}

/** Rising whole numbers, as in 2,5-7. Slurm reads the same form. */
export function describeRuns(numbers: readonly number[]): string {
  const starts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const ends = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return starts.map((start, i) => (start === ends[i] ? start : `${start}-${ends[i]}`)).join(",");
}
