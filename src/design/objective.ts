import type { Metric, PointScores } from "../chart/scores.js";
import { type Estimate, estimate, quantiles } from "../numeric/statistics.js";

/** Q of Eq. (21): the score that a share `quantile` of the points reach or beat. */
export interface Objective {
  readonly metric: Metric;
  readonly quantile: number;
}

/** A metric times this is lower where the chart is better. */
export function costSign(metric: Metric): 1 | -1 {
  return metric === "error" ? 1 : -1;
}

export function scoredOnly(scores: Float64Array): Float64Array {
  return scores.filter((score) => !Number.isNaN(score));
}

/** Quantiles of the error, −TW or −CT. */
export function costQuantiles(scores: PointScores, metric: Metric, shares: readonly number[]): number[] {
  return quantiles(
    scoredOnly(scores[metric]).map((score) => costSign(metric) * score),
    shares,
  );
}

/** How a design compares with another over the same draws. */
export interface Gain extends Estimate {
  /** `unclear` when the 95 % interval includes no gain at all. */
  readonly verdict: "better" | "worse" | "unclear";
}

/** From each draw's cost without the design and with it. Positive is better. */
export function pairedGain(costsBefore: readonly number[], costsAfter: readonly number[]): Gain {
  const gain = estimate(costsBefore.map((before, draw) => before - costsAfter[draw]));
  const [low, high] = gain.interval95;
  return { ...gain, verdict: low > 0 ? "better" : high < 0 ? "worse" : "unclear" };
}
