// One configuration on one draw: channels → covariances → features → chart → scores.
import { type Measurement, measureCovariances } from "../channel/covariance.js";
import type { PathVectors } from "../channel/path-vectors.js";
import { drawAnchors } from "../chart/anchors.js";
import { chartFeatures } from "../chart/chart.js";
import { logEuclideanFeatures, positionFeatures } from "../chart/features.js";
import {
  neighbourhoodScores,
  type PointScores,
  positionErrorsM,
  rankReference,
  type RankReference,
} from "../chart/scores.js";
import { streamKey } from "../numeric/random.js";
import { fromDb } from "../numeric/units.js";
import type { Scenario } from "./schema.js";

export interface EvaluationInput {
  /** For each station, the direct paths and those through each skin. */
  readonly channels: readonly (readonly PathVectors[])[];
  /** [points, 3]. Only the anchors' rows reach the chart. */
  readonly truthM: Float64Array;
  readonly measurement: Measurement;
  readonly chart: Scenario["chart"];
  readonly neighbourShare: number;
  /** The true positions' ranks. Without them, the chart is held against its own features. */
  readonly reference?: RankReference;
  /** Names the draw. Configurations that share it meet the same anchors and the same noise. */
  readonly drawKey: number;
}

export interface Evaluation {
  readonly anchors: Int32Array;
  /** [points, dimensions] */
  readonly positionsM: Float64Array;
  readonly scores: PointScores;
  /** The error of 3-nearest-anchor fingerprinting. */
  readonly fingerprintErrorsM: Float64Array;
}

export function chartMethod({ method }: Scenario["chart"]): "st-sne" | "t-sne" {
  return method === "auto" ? "st-sne" : method;
}

export function evaluateDraw({
  channels,
  truthM,
  measurement,
  chart,
  neighbourShare,
  reference,
  drawKey,
}: EvaluationInput): Evaluation {
  const covariances = measureCovariances(channels, measurement, streamKey(drawKey, "measurement"));
  const features = logEuclideanFeatures(covariances, chart.floorDb === undefined ? 0 : fromDb(chart.floorDb));
  const anchors = drawAnchors(truthM, chart.anchors, chart.dimensions, streamKey(drawKey, "anchors"));
  const settings = { ...chart, method: chartMethod(chart) };
  const { positionsM, fingerprintM } = chartFeatures(features, anchors, settings, streamKey(drawKey, "chart"));
  if (!positionsM.every(Number.isFinite)) throw new Error("The chart diverged. Lower chart.learningRate.");

  const neighbourhoods = neighbourhoodScores(
    reference ?? rankReference(features, streamKey(drawKey, "ranks")),
    positionFeatures(positionsM, chart.dimensions),
    anchors.unlabelled,
    neighbourShare,
  );
  return {
    anchors: anchors.indices,
    positionsM,
    scores: { error: positionErrorsM(positionsM, truthM, anchors.unlabelled), ...neighbourhoods },
    fingerprintErrorsM: positionErrorsM(fingerprintM, truthM, anchors.unlabelled),
  };
}
