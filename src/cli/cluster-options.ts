// The arguments of shards, and of the commands that go with them.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Shard } from "../study/ledger.js";
import { LIMITS } from "../study/limits.js";
import type * as Runner from "./job-runner.js";
import { wholeNumber } from "./whole-number.js";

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
    .action(async (...input: Parameters<typeof Runner.merge>) => (await import("./job-runner.js")).merge(...input));
}

function matching(form: RegExp, example: string): (text: string) => string {
  return (text) => {
    if (form.test(text)) return text;
    throw new InvalidArgumentError(`Give ${example}.`);
  };
}

type Directives = NonNullable<Runner.SlurmOptions["sbatch"]>;

/** The scripts rely on these. */
const OWN_DIRECTIVES = ["array", "dependency", "job-name", "wrap"];

function addDirective(text: string, earlier: Directives = []): Directives {
  const [, name, value] = /^(?:--)?([a-z][a-z-]+)(?:=(\P{Cc}+))?$/u.exec(text) ?? [];
  if (!name)
    throw new InvalidArgumentError("Give one long option of sbatch on one line, such as qos=long or exclusive.");
  if (OWN_DIRECTIVES.includes(name)) throw new InvalidArgumentError(`skinchart sets ${name} itself. Leave it out.`);
  return [...earlier, [name, value]];
}

export function defineSlurm(slurm: Command): void {
  const name = matching(/^\P{Cc}+$/u, "a name on one line");
  slurm
    .description("write a Slurm job array for a command, its merge job, and a script that submits both")
    .argument("<command>", "the command to split, such as run")
    .argument("<scenario>", "the scenario's YAML file")
    .requiredOption("-o, --out <folder>", "where the scripts and the results go, on a disk that all nodes share")
    .requiredOption("--shards <n>", "how many tasks the array has", wholeNumber(1, LIMITS.slurmShards))
    .option("--cpus <n>", "for each task, and for the merge", wholeNumber(1, 1024), 1)
    .option(
      "--time <limit>",
      "for each (default: the cluster's)",
      matching(/^(\d+-)?\d+(:\d+){0,2}$/, "minutes, or a time such as 2:00:00 or 1-12:00:00"),
    )
    .option(
      "--memory <size>",
      "for each (default: the cluster's)",
      matching(/^\d+[KMGT]?$/i, "a size such as 4G or 1500M"),
    )
    .option("--partition <name>", "the queue", name)
    .option("--account <name>", "who is charged", name)
    .option("--sbatch <option>", "one more #SBATCH line, such as qos=long; repeat it for others", addDirective)
    .option("--seed <n>", "replaces the scenario's seed", wholeNumber(0, 2 ** 32 - 1))
    .option("--paths <file>", "a paths.npz to use in place of tracing")
    .addHelpText(
      "after",
      `
Example:
  skinchart slurm run city.yaml --shards 20 --cpus 4 --time 1:00:00 --out study
  sh study/slurm/submit.sh       every shard, then the merge
  sh study/slurm/submit.sh 7     after a failure: shard 7 again, then the merge`,
    )
    .action(async (...input: Parameters<typeof Runner.slurm>) => (await import("./job-runner.js")).slurm(...input));
}
