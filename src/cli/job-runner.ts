// Runs an entry of `JOBS`: whole, as one shard, as the merge of all shards, or on Slurm.
import { join, resolve } from "node:path";
import { InputError, quote } from "../formats/input-error.js";
import { openJobInput } from "../node/job-input.js";
import { checkOutputFolder } from "../node/output-folder.js";
import { withResuming } from "../node/resume.js";
import { type JobIdentity, shardFolder, shardStore, storedPlan } from "../node/shard-store.js";
import { resubmitCommand, type SlurmJob, submitCommand, writeSlurm } from "../node/slurm.js";
import { counted } from "../report/words.js";
import { describeRuns, mergingLedger, runShard, type UnitStore } from "../study/ledger.js";
import { type JobOptions, singleWork, variedWork, type Work } from "./job-work.js";
import { JOBS } from "./jobs.js";

export interface SlurmOptions extends JobOptions {
  readonly shards: number;
  readonly cpus: number;
  readonly time?: string;
  readonly memory?: string;
  readonly partition?: string;
  readonly account?: string;
  readonly sbatch?: SlurmJob["directives"];
}

async function openJob(
  command: string,
  scenarioPath: string,
  options: JobOptions,
): Promise<Work & { readonly identity: JobIdentity; readonly openStore: () => UnitStore }> {
  const job = JOBS.get(command);
  if (!job) {
    const known = [...JOBS.keys()].join(", ");
    throw new InputError(
      { file: "the command" },
      `${quote(command)} cannot be split into shards. Give one of: ${known}.`,
    );
  }
  const input = await openJobInput(scenarioPath, options.paths);
  const work = await (input.document.settings.vary ? variedWork : singleWork)(job, input, options);
  checkOutputFolder(options.out, work.outputs);
  const identity = input.identify(command, options.seed);
  return {
    ...work,
    identity,
    openStore() {
      if (work.whyUnsplittable) {
        const fix = "Run it on one machine, or sweep some values with vary.";
        throw new InputError({ file: scenarioPath }, `there is nothing to split, as ${work.whyUnsplittable}. ${fix}`);
      }
      return shardStore(options.out, identity);
    },
  };
}

function printReport(blocks: readonly string[], out: string): void {
  console.log([...blocks, `Report: ${join(out, "report.html")}`].join("\n\n"));
}

export async function runJob(command: string, scenarioPath: string, options: JobOptions): Promise<void> {
  const { perform, identity, openStore } = await openJob(command, scenarioPath, options);
  const { shard, out } = options;
  if (!shard) {
    const { result: blocks, recalled } = await withResuming(out, identity, perform);
    const resumed = `Resumed an interrupted ${command}, which had finished ${counted(recalled, "result")}.`;
    return printReport(recalled > 0 ? [...blocks, resumed] : blocks, out);
  }
  const { units, computed, recalled } = await runShard(openStore(), shard, perform);
  const tally = `${computed} computed and ${recalled} stored already, of the job's ${units} results`;
  console.log(`Shard ${shard.index}/${shard.count} is finished: ${tally}. Once all are, run skinchart merge.`);
}

export async function merge(scenarioPath: string, options: JobOptions): Promise<void> {
  const { out } = options;
  const plan = storedPlan(out);
  if (!plan) {
    const problem = "no shard has stored anything here, so all are missing.";
    throw new InputError({ file: shardFolder(out) }, `${problem} Check --out, and the shards' own messages.`);
  }
  const { command } = plan.job;
  const { perform, openStore } = await openJob(command, scenarioPath, {
    ...options,
    seed: options.seed ?? plan.job.seed,
  });
  const ledger = mergingLedger(openStore(), (missing, shards) => {
    const resubmit = resubmitCommand(out, missing, shards);
    if (resubmit) return `To finish and merge: ${resubmit}`;
    const which = missing.length > 1 ? `i/${shards} for each i in ${describeRuns(missing)}` : `${missing[0]}/${shards}`;
    return `Repeat skinchart ${command} with --shard ${which}, then merge again.`;
  });
  printReport(await perform(ledger), out);
}

export async function slurm(command: string, scenarioPath: string, options: SlurmOptions): Promise<void> {
  const { out, seed, paths, cache, shards, cpus, time, memory, partition, account, sbatch = [] } = options;
  // Whatever a shard would refuse is refused now, and not after a wait in the queue.
  (await openJob(command, scenarioPath, options)).openStore();
  const words = [
    [resolve(scenarioPath), "--out", resolve(out)],
    seed === undefined ? [] : ["--seed", String(seed)],
    paths === undefined ? [] : ["--paths", resolve(paths)],
    cache ? [] : ["--no-cache"],
  ].flat();
  const resources = Object.entries({ "cpus-per-task": String(cpus), time, mem: memory, partition, account });
  const directives = [...resources.filter(([, value]) => value !== undefined), ...sbatch];
  const program = [process.execPath, join(import.meta.dirname, "main.js")];
  writeSlurm({ program, command, words, shards, directives }, out);
  console.log(`Scripts: ${join(out, "slurm")}\n\nNext: ${submitCommand(out)}`);
}
