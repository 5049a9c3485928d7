// The arguments of shards, and of the commands that go with them.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Shard } from "../study/ledger.js";
import { LIMITS } from "../study/limits.js";
import type { JobOptions } from "./job-runner.js";

function parseShard(text: string): Shard {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count && count <= LIMITS.shards) return { index, count };
  throw new InvalidArgumentError(`Give i/n, such as 3/8, with i from 1 to n, and n at most ${LIMITS.shards}.`);
}

export function shardOption(): Option {
  return new Option("--shard <i/n>", "do only part i of n, and keep it in --out for skinchart merge").argParser(
    parseShard,
  );
}

/** `merge` has the options of any command that computes. */
export function defineMerge(merge: Command): void {
  merge
    .argument("<scenario>", "the scenario that the shards ran")
    .option("--paths <file>", "the paths.npz that the shards ran with")
    .addHelpText(
      "after",
      `
Writes what the command would have written on one machine. If a shard is unfinished, it names it and writes nothing.

Example:
  skinchart run city.yaml --shard 1/2 --out study
  skinchart run city.yaml --shard 2/2 --out study
  skinchart merge city.yaml --out study`,
    )
    .action(async (path: string, options: JobOptions) => (await import("./job-runner.js")).merge(path, options));
}
