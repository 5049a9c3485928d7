// Per-point scores, boiled down.
import { mean, range, transpose } from "d3-array";
import { type Metric, METRICS } from "../chart/scores.js";
import { costQuantiles, costSign, type Objective, scoredOnly } from "../design/objective.js";
import { type ErrorSummary, errorSummary } from "../locator/errors.js";
import { quantiles } from "../numeric/statistics.js";
import type { Evaluation } from "./evaluate.js";

/** The low end matters for a score where 1 is best. */
interface LowQuantiles {
  readonly p5: number;
  readonly p10: number;
  readonly p50: number;
}

/** Over the unlabelled points. */
export interface ScoreSummary {
  readonly errorM: ErrorSummary;
  /** The mean. */
  readonly trustworthiness: number;
  readonly trustworthinessQuantiles: LowQuantiles;
  /** The mean. */
  readonly continuity: number;
  readonly continuityQuantiles: LowQuantiles;
  /** Kruskal's, over all the points together; so a part of them has none. */
  readonly stress?: number;
  /** 3-nearest-anchor fingerprinting with the same anchors, on plain Log-Euclidean features. */
  readonly knnErrorM: ErrorSummary;
  /** The scenario's quantile of its metric, in that metric's own unit. */
  readonly objective: number;
}

/** The shares at which a distribution is kept for drawing. */
export const CURVE_SHARES = range(201).map((step) => step / 200);

/** The quantiles of error, −TW and −CT at `CURVE_SHARES`. */
export type Curves = Readonly<Record<Metric, readonly number[]>>;

export function curvesOf({ scores }: Evaluation): Curves {
  const [error, trustworthiness, continuity] = METRICS.map((metric) => costQuantiles(scores, metric, CURVE_SHARES));
  return { error, trustworthiness, continuity };
}

/** Undefined if none of the kept points has a score. */
export function summarise(
  evaluation: Evaluation,
  objective: Objective,
  keep?: (point: number) => boolean,
): ScoreSummary | undefined {
  const kept = (values: Float64Array): Float64Array =>
    scoredOnly(keep ? values.filter((_, point) => keep(point)) : values);
  const [error, trustworthiness, continuity] = METRICS.map((metric) => kept(evaluation.scores[metric]));
  if (trustworthiness.length === 0) return undefined;
  const [cost] = costQuantiles({ error, trustworthiness, continuity }, objective.metric, [objective.quantile]);
  return {
    errorM: errorSummary(error),
    trustworthiness: mean(trustworthiness)!,
    trustworthinessQuantiles: lowQuantiles(trustworthiness),
    continuity: mean(continuity)!,
    continuityQuantiles: lowQuantiles(continuity),
    ...(keep ? {} : { stress: evaluation.stress }),
    knnErrorM: errorSummary(kept(evaluation.fingerprintErrorsM)),
    objective: costSign(objective.metric) * cost,
  };
}

function lowQuantiles(scores: Float64Array): LowQuantiles {
  const [p5, p10, p50] = quantiles(scores, [0.05, 0.1, 0.5]);
  return { p5, p10, p50 };
}

/** The mean of every number, across records of one shape. */
export function averaged<Shape>(records: readonly Shape[]): Shape {
  const [first] = records;
  if (typeof first === "number") return mean(records as readonly number[]) as Shape;
  if (Array.isArray(first)) return transpose(records as unknown as unknown[][]).map(averaged) as Shape;
  const keys = Object.keys(first as object) as (keyof Shape)[];
  return Object.fromEntries(keys.map((key) => [key, averaged(records.map((record) => record[key]))])) as Shape;
}
