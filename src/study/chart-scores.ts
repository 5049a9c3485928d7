// Scores a chart of a user's channels on whatever truth it did not use.
import { mean } from "d3-array";
import { withoutAnchors } from "../chart/anchors.js";
import { positionFeatures } from "../chart/features.js";
import {
  knownPoints,
  kruskalStress,
  neighbourhoodScores,
  positionErrorsM,
  rankReference,
  truthReference,
} from "../chart/scores.js";
import { scoredOnly } from "../design/objective.js";
import { errorSummary } from "../locator/errors.js";
import type { Fit, FitJob } from "../locator/fit.js";
import { placerOf } from "../locator/locator.js";
import { dropoutsOf, smoothTracks } from "../locator/smoothing.js";
import type { LocatorPool } from "../locator/tasks.js";
import { fitAffine } from "../numeric/affine-fit.js";
import { concatenated, pickRows, putRows } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import type { ChartPlan } from "./chart-options.js";
import type { ChartResults, ChartScores, ChartStudy, Estimates, Scoring } from "./chart-results.js";

export interface ScoredChart
  extends Pick<ChartStudy, "estimates" | "radii90M" | "anchors">, Pick<ChartResults, "configurations" | "coverage90"> {
  readonly scoring: Scoring;
  readonly scoredCount: number;
}

/** κ of Eqs. (14) to (16). */
const NEIGHBOUR_SHARE = 0.05;

export async function scoreChart(
  job: FitJob,
  fit: Fit,
  truthM: Float64Array,
  plan: ChartPlan,
  pool: LocatorPool,
): Promise<ScoredChart> {
  const { recording, timesS, anchors } = job;
  const { dimensions } = anchors;
  const { scoring, scored } = scoringOf(job, fit, truthM);
  const heldOut = scoring === "cross-validation";
  const trusted = (heldOut ? withoutAnchors(anchors, scored) : anchors).indices;

  const placed = await estimatesOf(job, fit, heldOut, pool);
  if (scoring === "affine-fit") {
    const toMetres = fitAffine(
      pickRows(placed.chart, dimensions, scored),
      pickRows(truthM, 3, scored, dimensions),
      dimensions,
    );
    placed.chart = toMetres(placed.chart);
  }
  const { radii90M } = placerOf(fit.locator!)(
    fit.locator!.map.views.map((view) => recording.tables[recording.map.views.indexOf(view)]),
  );
  for (const point of trusted) radii90M[point] = 0;
  // The locator has since been given the held-out positions, so its radii for them would be too small.
  if (heldOut) for (const point of scored) radii90M[point] = NaN;
  // Held-out estimates come from several charts, among neighbours that know their positions: no track to smooth.
  if (timesS && scoring === "unlabelled")
    placed.smoothed = smoothTracks({ positionsM: placed.chart, radii90M, dimensions, timesS }).positionsM;

  const rankScoresOf = ranker(job, fit, truthM, scored, scoring);
  const estimates = Object.entries(placed).map(([name, positionsM]): Estimates => ({
    name,
    positionsM,
    scores: { error: positionErrorsM(positionsM, truthM, scored), ...rankScoresOf(positionsM) },
  }));
  const configurations = estimates.map(({ name, positionsM, scores }): ChartScores => ({
    name,
    errorM: scoring === "features" ? undefined : errorSummary(scoredOnly(scores.error)),
    // A large set is ranked on a sample, which may miss a few scored points.
    trustworthiness: mean(scores.trustworthiness),
    continuity: mean(scores.continuity),
    stress:
      scoring === "features" || scored.length < 3
        ? undefined
        : kruskalStress(positionsM, truthM, scored, streamKey(job.key, "stress")),
    dropouts: placed.smoothed && dropoutsOf(scores.error, timesS!, plan.dropoutM),
  }));
  const judgesRadius = scoring === "unlabelled" && fit.locator!.radius;
  const coverage90 = judgesRadius
    ? mean(scored, (point) => Number(estimates[0].scores.error[point] <= radii90M[point]))
    : undefined;
  return { scoring, scoredCount: scored.length, anchors: trusted, estimates, radii90M, configurations, coverage90 };
}

function scoringOf(
  { anchors }: FitJob,
  { folds }: Fit,
  truthM: Float64Array,
): { scoring: Scoring; scored: Int32Array } {
  const spare = knownPoints(truthM, anchors.dimensions, anchors.unlabelled);
  if (anchors.indices.length === 0)
    return spare.length > 0
      ? { scoring: "affine-fit", scored: spare }
      : { scoring: "features", scored: anchors.unlabelled };
  return spare.length > 0
    ? { scoring: "unlabelled", scored: spare }
    : { scoring: "cross-validation", scored: concatenated(folds) };
}

/** The chart and fingerprinting. If `heldOut`, each fold's anchors lie where they were put without their positions. */
async function estimatesOf(
  job: FitJob,
  fit: Fit,
  heldOut: boolean,
  pool: LocatorPool,
): Promise<Record<string, Float64Array>> {
  const { recording, anchors, key } = job;
  if (anchors.indices.length === 0) return { chart: fit.positionsM };
  const folds = heldOut ? fit.folds : [];
  const [knn, ...byFold] = await Promise.all(
    [anchors, ...folds.map((fold) => withoutAnchors(anchors, fold))].map((own) =>
      pool.run("fingerprint", { features: recording.tables[0], anchors: own, key }),
    ),
  );
  if (!heldOut) return { chart: fit.positionsM, knn };
  const tables = { chart: fit.positionsM.slice(), knn: knn.slice() };
  putRows(tables.chart, concatenated(folds), fit.heldOutM);
  folds.forEach((fold, i) => putRows(tables.knn, fold, pickRows(byFold[i], anchors.dimensions, fold)));
  return tables;
}

/** Trustworthiness and continuity among the points with a true position, or else against the charted features. */
function ranker(
  { anchors: { dimensions }, key }: FitJob,
  fit: Fit,
  truthM: Float64Array,
  scored: Int32Array,
  scoring: Scoring,
): (positionsM: Float64Array) => ReturnType<typeof neighbourhoodScores> {
  const reference =
    scoring === "features" ? rankReference(fit.locator!.atlas.features, key) : truthReference(truthM, dimensions, key);
  return (positionsM) =>
    neighbourhoodScores(reference, positionFeatures(positionsM, dimensions), scored, NEIGHBOUR_SHARE);
}
