// A job's work, for one scenario or for every combination of its `vary`.
import { InputError } from "../formats/input-error.js";
import { diskCache } from "../node/disk-cache.js";
import type { JobInput } from "../node/job-input.js";
import { checkNoInputReplaced, type OutputKind } from "../node/output-folder.js";
import { variedOutputs, writeVaried } from "../node/write-varied.js";
import { variedAnswer, variedTable } from "../report/varied.js";
import { checkPointCount } from "../study/feasibility.js";
import type { Ledger, Shard } from "../study/ledger.js";
import { readPaths, type SitePaths } from "../study/paths-file.js";
import type { StudyOptions } from "../study/run.js";
import type { ScenarioDocument } from "../study/scenario.js";
import { buildSite, type Site } from "../study/site.js";
import { type ScoredResults, VARIED_RESULTS_VERSION, type VariedResults } from "../study/variant-results.js";
import { blame, describeValues, type Variant, variantsOf } from "../study/variants.js";
import type { Job } from "./jobs.js";
import { tableText, withProgress, wrapped } from "./terminal.js";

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
export interface Work {
  readonly outputs: OutputKind;
  readonly whyUnsplittable?: string;
  /** Computes and writes, and gives blocks of text for the terminal. */
  readonly perform: (ledger: Ledger) => Promise<string[]>;
}

const MOST_PRINTED_ROWS = 50;

async function checkedSite(
  job: Job,
  document: ScenarioDocument,
  { readFile, pathsFile }: JobInput,
): Promise<{ site: Site; paths?: SitePaths }> {
  checkPointCount(document);
  const site = await buildSite(document, readFile);
  job.check(site, pathsFile !== undefined);
  return { site, paths: pathsFile && readPaths(site, pathsFile) };
}

function studyOptionsOf({ threads, seed, cache }: JobOptions): StudyOptions {
  return { threads, seed, cache: cache ? diskCache() : undefined };
}

export async function singleWork(job: Job, input: JobInput, options: JobOptions): Promise<Work> {
  const { site, paths } = await checkedSite(job, input.document, input);
  checkNoInputReplaced(options.out, job.outputs, input.pathsRead());
  return {
    outputs: job.outputs,
    whyUnsplittable: job.whyUnsplittable?.(site),
    perform: (ledger) =>
      withProgress(!options.quiet, async (onProgress) => {
        const outcome = await job.compute(site, { ...studyOptionsOf(options), onProgress, paths, ledger });
        await job.write(outcome, options.out, { threads: options.threads, onProgress });
        return job.summary(outcome);
      }),
  };
}

/** An option that stands in for a varied value would give the same result under different labels. */
function checkOptions(document: ScenarioDocument, variants: readonly Variant[], options: JobOptions): void {
  const replaced = [
    ["seed", "seed"],
    ["paths", "scene"],
    ["paths", "propagation"],
  ] as const;
  for (const [option, key] of replaced) {
    const values = new Set(variants.map((own) => JSON.stringify(own.document.settings[key])));
    if (options[option] !== undefined && values.size > 1) {
      const problem = `vary changes ${key}, which --${option} would replace. Leave out one of the two.`;
      throw new InputError(document.placeOf(["vary"]), problem);
    }
  }
}

/** Each combination is one unit. Its site is built anew when its turn comes, so that only one holds memory. */
export async function variedWork(job: Job, input: JobInput, options: JobOptions): Promise<Work> {
  const { command } = job.outputs;
  const variants = variantsOf(input.document);
  checkOptions(input.document, variants, options);
  const butForSeed = variants.map((own) => [JSON.stringify({ ...own.document.settings, seed: 0 }), own] as const);
  for (const { document, values } of new Map(butForSeed).values()) {
    await checkedSite(job, document, input).catch((error: unknown) => Promise.reject(blame(values, error)));
  }
  const compute = (name: string, index: number, ledger: Ledger): Promise<ScoredResults> =>
    withProgress(!options.quiet, async (onProgress) => {
      if (!options.quiet) console.error(`Combination ${index + 1} of ${variants.length}: ${name}`);
      const { site, paths } = await checkedSite(job, variants[index].document, input);
      return (await job.compute(site, { ...studyOptionsOf(options), onProgress, paths, ledger })).results;
    }).catch((error: unknown) => Promise.reject(blame(variants[index].values, error)));

  return {
    outputs: variedOutputs(command),
    async perform(ledger) {
      const names = variants.map(({ values }) => describeValues(values));
      const each = await ledger.all("vary", names, compute, 1);
      const { settings } = input.document;
      const results: VariedResults = {
        formatVersion: VARIED_RESULTS_VERSION,
        kind: "sweep",
        command,
        combinations: variants.map(({ values }, i) => ({ values, configurations: each[i].configurations })),
        scenario: { ...settings, seed: options.seed ?? settings.seed },
      };
      await writeVaried(results, each, options.out);
      const table = variants.length > MOST_PRINTED_ROWS ? [] : [tableText(variedTable(results))];
      return [wrapped(variedAnswer(results)), ...table];
    },
  };
}
