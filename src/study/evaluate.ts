// One configuration on one draw: channels → covariances → features → chart → scores.
import { recordingOf } from "../channel/batches.js";
import { type Covariances, type Measurement, measureCovariances } from "../channel/covariance.js";
import type { PathVectors } from "../channel/path-vectors.js";
import type { Signal } from "../channel/recording.js";
import { drawAnchors } from "../chart/anchors.js";
import { positionFeatures } from "../chart/features.js";
import { fingerprintM } from "../chart/fingerprint.js";
import {
  kruskalStress,
  neighbourhoodScores,
  type PointScores,
  positionErrorsM,
  rankReference,
  type RankReference,
} from "../chart/scores.js";
import { scoreAnchorShares, type ShareScore } from "../locator/anchor-shares.js";
import { mapRecording } from "../locator/extract.js";
import { type Comparison, type Effort, fitChart, type FitJob } from "../locator/fit.js";
import type { Locator } from "../locator/locator.js";
import { type LocatorPool, locatorTasks } from "../locator/tasks.js";
import { inlinePool } from "../parallel/pool.js";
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
  readonly effort: Effort;
}

export interface Evaluation {
  readonly anchors: Int32Array;
  /** [points, dimensions] */
  readonly positionsM: Float64Array;
  readonly scores: PointScores;
  /** The error of 3-nearest-anchor fingerprinting. */
  readonly fingerprintErrorsM: Float64Array;
  readonly stress: number;
  readonly comparison: Comparison;
  /** These two come with the effort `locator`. */
  readonly locator?: Locator;
  readonly anchorShares?: readonly ShareScore[];
}

/** Measures the channels, and takes them to features. */
export async function surveyOf(
  {
    channels,
    measurement,
    chart: settings,
    drawKey,
  }: Pick<EvaluationInput, "channels" | "measurement" | "chart" | "drawKey">,
  pool: LocatorPool,
): Promise<{ covariances: Covariances[]; survey: Omit<FitJob, "anchors" | "effort"> }> {
  const covariances = measureCovariances(channels, measurement, streamKey(drawKey, "measurement"));
  const floor = settings.floorDb === undefined ? 0 : fromDb(settings.floorDb);
  const recording = await mapRecording(recordingOf(covariances), { settings, floor }, pool);
  return { covariances, survey: { recording, settings, key: streamKey(drawKey, "chart") } };
}

export async function evaluateDraw(input: EvaluationInput): Promise<Evaluation> {
  const { truthM, chart: settings, neighbourShare, reference, drawKey, effort } = input;
  const pool = inlinePool(locatorTasks);
  const { covariances, survey } = await surveyOf(input, pool);
  const anchors = drawAnchors(truthM, settings.anchors, settings.dimensions, streamKey(drawKey, "anchors"));
  const job = { ...survey, anchors, effort };
  const { positionsM, comparison, locator } = await fitChart(job, pool);

  const [plain] = survey.recording.tables;
  const neighbourhoods = neighbourhoodScores(
    reference ?? rankReference(plain, streamKey(drawKey, "ranks")),
    positionFeatures(positionsM, settings.dimensions),
    anchors.unlabelled,
    neighbourShare,
  );
  return {
    anchors: anchors.indices,
    positionsM,
    scores: { error: positionErrorsM(positionsM, truthM, anchors.unlabelled), ...neighbourhoods },
    fingerprintErrorsM: positionErrorsM(fingerprintM(plain, anchors, job.key), truthM, anchors.unlabelled),
    stress: kruskalStress(positionsM, truthM, anchors.unlabelled, streamKey(drawKey, "stress")),
    comparison,
    locator: locator && { ...locator, map: { ...locator.map, signals: covariances.map(asMatrix) } },
    anchorShares: locator && (await scoreAnchorShares(job, comparison, truthM, pool)),
  };
}

/** Users bring a station's covariances as matrices, not in the square-root form. */
function asMatrix({ antennas }: Covariances): Signal {
  return { kind: "covariance", width: antennas, rows: antennas };
}
