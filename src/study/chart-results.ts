// What charting a user's own channels finds. `ChartResults` is results.json; docs/outputs.md describes it.
import type { Signal } from "../channel/recording.js";
import type { PointScores } from "../chart/scores.js";
import type { ShareScore } from "../locator/anchor-shares.js";
import type { ErrorSummary } from "../locator/errors.js";
import type { Comparison } from "../locator/fit.js";
import type { Locator } from "../locator/locator.js";
import type { Dropouts } from "../locator/smoothing.js";
import type { ChartPlan } from "./chart-options.js";
import type { RESULTS_VERSION } from "./results.js";
import type { Omission } from "./screening.js";

/**
 * What the scores are taken on: `unlabelled` samples whose positions the chart was not given; anchors that
 * `cross-validation` held out; every known sample, after an `affine-fit` of a chart without anchors; or, with no
 * position at all, the `features`' own neighbours.
 */
export type Scoring = "unlabelled" | "cross-validation" | "affine-fit" | "features";

export interface ChartScores {
  /** `chart`, `knn`, and with time stamps `smoothed`. */
  readonly name: string;
  readonly errorM?: ErrorSummary;
  readonly trustworthiness?: number;
  readonly continuity?: number;
  readonly stress?: number;
  readonly dropouts?: Dropouts;
}

export interface SampleCounts extends Readonly<Record<Omission, number>> {
  readonly total: number;
  readonly charted: number;
  readonly anchors: number;
  readonly scored: number;
}

export interface ChartResults {
  readonly formatVersion: typeof RESULTS_VERSION;
  readonly assumptions: ChartPlan & {
    readonly reading: readonly string[];
    readonly signals: readonly Signal[];
    readonly hasTimes: boolean;
    readonly scoring: Scoring;
  };
  readonly samples: SampleCounts;
  readonly configurations: readonly ChartScores[];
  /** The share of the scored samples that lie within their 90 % radius, where the radius was not fitted to them. */
  readonly coverage90?: number;
  readonly comparison: Comparison;
  readonly anchorShares: readonly ShareScore[];
  readonly timingsS: Readonly<Record<string, number>>;
}

export interface Estimates {
  readonly name: string;
  /** [charted, dimensions] */
  readonly positionsM: Float64Array;
  readonly scores: PointScores;
}

/** Its arrays have a row for each charted sample. */
export interface ChartStudy {
  readonly results: ChartResults;
  readonly locator: Locator;
  /** Each row's sample in the data. */
  readonly samples: Int32Array;
  readonly omitted: ReadonlyMap<number, Omission>;
  /** [charted, 3], with NaN where unknown. */
  readonly truthM: Float64Array;
  readonly timesS?: Float64Array;
  /** The rows whose positions the estimates rest on. */
  readonly anchors: Int32Array;
  /** In the order of `results.configurations`. */
  readonly estimates: readonly Estimates[];
  /** 0 for an anchor, and NaN if there are too few of those to tell. */
  readonly radii90M: Float64Array;
}
