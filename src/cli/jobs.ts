// The commands that can be split into shards, merged, swept and sent to Slurm. Each is one entry of `JOBS`.
import type { OutputKind } from "../node/output-folder.js";
import { DESIGN_OUTPUTS, writeDesign } from "../node/write-design.js";
import { STUDY_OUTPUTS, writeStudy } from "../node/write.js";
import { answerOf, mapNotes, pointNotes } from "../report/answer.js";
import { designNotes } from "../report/design-sections.js";
import { skinTable, summaryTable } from "../report/tables.js";
import { useSections } from "../report/use-sections.js";
import { checkDesignable } from "../study/design-checks.js";
import type { DesignStudy } from "../study/design-results.js";
import { designSkins } from "../study/design.js";
import { checkFeasible } from "../study/feasibility.js";
import type { WorkOptions } from "../study/progress.js";
import type { Study } from "../study/results.js";
import { runStudy, type StudyOptions } from "../study/run.js";
import type { Site } from "../study/site.js";
import type { ScoredResults } from "../study/variant-results.js";
import { tableText, wrapped } from "./terminal.js";

/** A sweep keeps only `results`, which must be plain data. */
interface Outcome {
  readonly results: ScoredResults;
}

export interface Job<Own extends Outcome = Outcome> {
  readonly outputs: OutputKind;
  /** Refuses, before any work, what `compute` would. */
  check(site: Site, importedPaths: boolean): void;
  /** Why `compute` would hand its ledger no units, if so. */
  whyUnsplittable?(site: Site): string | undefined;
  compute(site: Site, options: StudyOptions): Promise<Own>;
  write(outcome: Own, folder: string, options: WorkOptions): Promise<void>;
  /** Blocks of text for the terminal. */
  summary(outcome: Own): string[];
}

const run: Job<Study> = {
  outputs: STUDY_OUTPUTS,
  check: checkFeasible,
  whyUnsplittable: ({ skins }) => (skins.every(({ fixed }) => fixed) ? "no skin has a codebook to search" : undefined),
  compute: runStudy,
  write: writeStudy,
  summary({ results }) {
    const { headline, realistic, evidence, caveats } = answerOf(results);
    const notes = [...mapNotes(results.map), ...pointNotes(results.points, results.scenario)];
    return [
      wrapped([headline, ...(realistic ? [realistic] : []), evidence[0]]),
      tableText(summaryTable(results)),
      ...useSections(results).map(({ table }) => tableText(table)),
      wrapped([...notes, ...caveats]),
    ];
  },
};

const design: Job<DesignStudy> = {
  outputs: DESIGN_OUTPUTS,
  check: checkDesignable,
  compute: designSkins,
  write: writeDesign,
  summary(study) {
    const [answer, ...rest] = run.summary(study);
    return [answer, wrapped(designNotes(study.results)), tableText(skinTable(study)), ...rest];
  },
};

export const JOBS: ReadonlyMap<string, Job> = new Map<string, Job>([
  ["run", run],
  ["design", design],
]);
