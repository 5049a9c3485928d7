// The work that a study hands to its threads.
import { cascadeVectors, type SkinLink } from "../channel/cascade.js";
import { directVectors } from "../channel/direct.js";
import type { LinkBudget, PathVectors } from "../channel/path-vectors.js";
import type { Station } from "../channel/station.js";
import type { Vec3 } from "../numeric/vec3.js";
import { type Pool, withPool } from "../parallel/pool.js";
import type { PathTable } from "../propagation/path-table.js";
import type { SceneIndex } from "../propagation/scene-index.js";
import { traceSector, type TraceSettings } from "../propagation/tracer.js";
import type { Slope } from "../skin/profile.js";
import { evaluateDraw } from "./evaluate.js";

export const studyTasks = {
  traceSector: (job: { index: SceneIndex; source: Vec3; sector: number; settings: TraceSettings }): PathTable =>
    traceSector(job.index, job.source, job.sector, job.settings),
  direct: (job: { station: Station; paths: PathTable; budget: LinkBudget }): PathVectors =>
    directVectors(job.station, job.paths, job.budget),
  cascade: (job: { link: SkinLink; slopes: readonly Slope[]; budget: LinkBudget }): PathVectors[] =>
    cascadeVectors(job.link, job.slopes, job.budget),
  evaluateDraw,
};

export type StudyPool = Pool<typeof studyTasks>;

export function withStudyPool<Result>(
  threads: number | undefined,
  work: (pool: StudyPool) => Promise<Result>,
): Promise<Result> {
  return withPool(
    { script: `${import.meta.dirname}/worker.js`, loadTasks: () => Promise.resolve(studyTasks) },
    threads,
    work,
  );
}
