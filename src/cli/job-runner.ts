// Runs an entry of `JOBS`: whole, as one shard, or as the merge of all shards.
import { join } from "node:path";
import { InputError, quote } from "../formats/input-error.js";
import { diskCache } from "../node/disk-cache.js";
import { type JobInput, openJobInput } from "../node/job-input.js";
import { checkOutputFolder, type OutputKind } from "../node/output-folder.js";
import { shardFolder, shardStore, storedPlan } from "../node/shard-store.js";
import { describeRuns, type Ledger, mergingLedger, runShard, type Shard, type UnitStore } from "../study/ledger.js";
import { readPaths } from "../study/paths-file.js";
import type { StudyOptions } from "../study/run.js";
import { buildSite } from "../study/site.js";
import { type Job, JOBS } from "./jobs.js";
import { withProgress } from "./terminal.js";

export interface JobOptions {
  readonly out: string;
  readonly threads?: number;
  readonly seed?: number;
  readonly quiet?: boolean;
  readonly cache: boolean;
  readonly paths?: string;
  readonly shard?: Shard;
}

/** A job whose input has passed every check. */
interface Prepared {
  readonly outputs: OutputKind;
  readonly whyUnsplittable?: string;
  /** Computes and writes, and gives the text for the terminal. */
  readonly work: (options: StudyOptions) => Promise<string[]>;
}

async function prepareOne(job: Job, { document, readFile, pathsFile }: JobInput, out: string): Promise<Prepared> {
  const site = await buildSite(document, readFile);
  job.check(site, pathsFile !== undefined);
  const paths = pathsFile && readPaths(site, pathsFile);
  return {
    outputs: job.outputs,
    whyUnsplittable: job.whyUnsplittable?.(site),
    async work(options) {
      const outcome = await job.compute(site, { ...options, paths });
      await job.write(outcome, out, options);
      return job.summary(outcome);
    },
  };
}

interface OpenJob {
  readonly work: (ledger?: Ledger) => Promise<string[]>;
  readonly openStore: () => UnitStore;
}

export async function openJob(command: string, scenarioPath: string, options: JobOptions): Promise<OpenJob> {
  const { out, threads, seed, quiet, cache } = options;
  const job = JOBS.get(command);
  if (!job) {
    const known = [...JOBS.keys()].join(", ");
    throw new InputError({ file: "the command" }, `${quote(command)} has no shards. These do: ${known}.`);
  }
  const input = await openJobInput(scenarioPath, options.paths);
  const { outputs, whyUnsplittable, work } = await prepareOne(job, input, out);
  checkOutputFolder(out, outputs);
  return {
    work: (ledger) =>
      withProgress(!quiet, (onProgress) =>
        work({ threads, seed, onProgress, ledger, cache: cache ? diskCache() : undefined }),
      ),
    openStore() {
      if (whyUnsplittable) {
        const fix = "Run it on one machine, or sweep some values with vary.";
        throw new InputError({ file: scenarioPath }, `there is nothing to split, as ${whyUnsplittable}. ${fix}`);
      }
      return shardStore(out, input.identify(command, seed));
    },
  };
}

function printReport(blocks: readonly string[], out: string): void {
  console.log([...blocks, `Report: ${join(out, "report.html")}`].join("\n\n"));
}

export async function runJob(command: string, scenarioPath: string, options: JobOptions): Promise<void> {
  const { work, openStore } = await openJob(command, scenarioPath, options);
  const { shard, out } = options;
  if (!shard) return printReport(await work(), out);
  const { units, computed, recalled } = await runShard(openStore(), shard, work);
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
  const { work, openStore } = await openJob(command, scenarioPath, { ...options, seed: options.seed ?? plan.job.seed });
  const ledger = mergingLedger(
    openStore(),
    (missing, shards) => `Run ${command} again with --shard i/${shards} for i = ${describeRuns(missing)}, then merge.`,
  );
  printReport(await work(ledger), out);
}
