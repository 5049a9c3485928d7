// The work that a study hands to its threads.
import { bandVectors } from "../channel/built-skin.js";
import type { SkinLink } from "../channel/cascade.js";
import { directVectors } from "../channel/direct.js";
import type { LinkModel } from "../channel/link.js";
import { matrixCascade, type MatrixLegs } from "../channel/matrix-cascade.js";
import type { PathVectors } from "../channel/path-vectors.js";
import { elementGain, type Station } from "../channel/station.js";
import type { Features } from "../chart/features.js";
import { rankReference, type RankReference } from "../chart/scores.js";
import { runChain } from "../design/chain.js";
import { type Outlook, type OutlookJob, outlookOf } from "../design/outlook.js";
import { locatorTasks } from "../locator/tasks.js";
import { dot } from "../numeric/vec3.js";
import { type OnSteps, openPool, type OpenPool, type Pool, withPool } from "../parallel/pool.js";
import type { PathTable } from "../propagation/path-table.js";
import { type Source, tracePaths, type Tracer } from "../propagation/tracer.js";
import type { Panel } from "../skin/panel.js";
import type { Profile, Slope } from "../skin/profile.js";
import { deploy } from "./deploy.js";
import { standInOf } from "./design-stand-in.js";
import { evaluateDraw } from "./evaluate.js";
import { previewFeatures, previewMap } from "./preview-features.js";

/** All of a station or skin that its paths depend on. A skin has no `pattern`. */
export type Emitter = Pick<Panel, "positionM" | "frame"> & Partial<Pick<Station, "pattern">>;

function sourceOf({ positionM, frame, pattern }: Emitter): Source {
  return {
    positionM,
    pattern: (direction) =>
      pattern ? elementGain({ frame, pattern }, direction) : Math.max(0, dot(direction, frame.normal)),
  };
}

export const studyTasks = {
  ...locatorTasks,
  trace: (
    job: { tracer: Tracer; emitters: readonly Emitter[]; targetsM: Float64Array },
    onSteps: OnSteps,
  ): PathTable[] => tracePaths(job.tracer, job.emitters.map(sourceOf), job.targetsM, onSteps),
  direct: (job: { station: Station; paths: PathTable; model: LinkModel }): PathVectors =>
    directVectors(job.station, job.paths, job.model),
  matrixCascade: (job: { legs: MatrixLegs; slopes: readonly Slope[] }): Float32Array[] =>
    matrixCascade(job.legs, job.slopes),
  cascade: (job: { link: SkinLink; profiles: readonly Profile[]; model: LinkModel }): PathVectors[] =>
    bandVectors(job.link, job.profiles, job.model),
  rank: (job: { space: Features; key: number }): RankReference => rankReference(job.space, job.key),
  lookOut: (
    job: Omit<OutlookJob, "panel" | "paths"> & { tracer: Tracer; panels: readonly Panel[]; targetsM: Float64Array },
  ): { paths: PathTable; outlook?: Outlook }[] =>
    tracePaths(job.tracer, job.panels.map(sourceOf), job.targetsM).map((paths, i) => ({
      paths,
      outlook: outlookOf({ ...job, panel: job.panels[i], paths }),
    })),
  standIn: standInOf,
  runChain,
  evaluateDraw,
  deploy,
  previewMap,
  previewFeatures,
};

export type StudyPool = Pool<typeof studyTasks>;

const source = { script: `${import.meta.dirname}/worker.js`, loadTasks: () => Promise.resolve(studyTasks) };

/** In a browser, the address that the bundler gave to skinchart/worker. */
export function useWorkerScript(url: string): void {
  source.script = url;
}

export function openStudyPool(threads: number | undefined): Promise<OpenPool<typeof studyTasks>> {
  return openPool(source, threads);
}

export function withStudyPool<Result>(
  threads: number | undefined,
  work: (pool: StudyPool) => Promise<Result>,
): Promise<Result> {
  return withPool(source, threads, work);
}

/** For few samples, starting workers takes longer than they save. */
export function threadsFor(samples: number, wanted: number | undefined): number | undefined {
  return samples < 500 ? 1 : wanted;
}
