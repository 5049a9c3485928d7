// How the error falls as more points are labelled.
import { greatest } from "d3-array";
import { drawAnchors } from "../chart/anchors.js";
import { knownPoints } from "../chart/scores.js";
import { pickRows } from "../numeric/arrays.js";
import { type ErrorSummary, errorSummary, gapsM } from "./errors.js";
import { type Comparison, fitChart, type FitJob } from "./fit.js";
import type { LocatorPool } from "./tasks.js";

export interface ShareScore {
  /** Of the points with a known position. */
  readonly share: number;
  readonly anchors: number;
  readonly errorM: ErrorSummary;
  readonly knnErrorM: ErrorSummary;
}

const SHARES = [0.02, 0.05, 0.1, 0.2, 0.4];
const FEWEST_ANCHORS = 5;

/** By the recipe that has most of the blend, scored on the other known points of `truthM` [points, 3]. */
export async function scoreAnchorShares(
  job: FitJob,
  { recipes }: Comparison,
  truthM: Float64Array,
  pool: LocatorPool,
): Promise<ShareScore[]> {
  const { recording, key } = job;
  const { dimensions } = job.anchors;
  const recipe = greatest(recipes, ({ share }) => share)!;
  const known = knownPoints(truthM, dimensions);
  const scores = SHARES.filter((share) => share * known.length >= FEWEST_ANCHORS).map(async (share) => {
    const anchors = drawAnchors(truthM, share, dimensions, key);
    const scored = knownPoints(truthM, dimensions, anchors.unlabelled);
    const [{ positionsM }, fingerprintM] = await Promise.all([
      fitChart({ ...job, anchors, effort: "screen", recipe }, pool),
      pool.run("fingerprint", { features: recording.tables[0], anchors, key }),
    ]);
    const errorOf = (placedM: Float64Array): ErrorSummary =>
      errorSummary(gapsM(pickRows(placedM, dimensions, scored), pickRows(truthM, 3, scored, dimensions), dimensions));
    return { share, anchors: anchors.indices.length, errorM: errorOf(positionsM), knnErrorM: errorOf(fingerprintM) };
  });
  return Promise.all(scores);
}
