// From samples to features of a size that fits in memory. A map is learnt once, from some of the samples.
import type { Batch, Signal } from "../channel/recording.js";
import type { Features } from "../chart/features.js";
import type { Levels } from "../chart/levels.js";
import { centred, mainSubspace, project, type Projection } from "../chart/linear-maps.js";
import { levelsOf, type Samples, VIEW_NAMES, viewLength, type ViewName, viewOf } from "../chart/views.js";
import type { ChartSettings } from "./settings.js";

export interface MappedView {
  readonly name: ViewName;
  /** Its main directions, if it is too long to keep whole. */
  readonly axes?: Projection;
}

export interface FeatureMap {
  readonly signals: readonly Signal[];
  /** For each signal. */
  readonly levels: readonly Levels[];
  readonly views: readonly MappedView[];
}

export interface MapJob {
  /** Spread over the whole recording. */
  readonly examples: Samples;
  /** The recording's length. */
  readonly points: number;
  readonly settings: Pick<ChartSettings, "method" | "features">;
  /** Added to each covariance's diagonal before a plain logarithm. Default: from the data. */
  readonly floor?: number;
}

/** Views that only add to `auto`'s time: the others hold what they tell. */
const NOT_TRIED: readonly ViewName[] = ["log-euclidean", "correlation"];
/** How many directions `auto` keeps of each view. */
const JOINED_AXES = 64;
/** A named method gets a view whole while that takes at most this many numbers, and else its main directions. */
const MOST_WHOLE_NUMBERS = 2 ** 24;
const SINGLE_AXES = 128;

/** The features as the paper, or the user's table, has them. */
export function plainView(signals: readonly Signal[]): ViewName {
  return signals.some(({ kind }) => kind !== "features") ? "log-euclidean" : "values";
}

/** Its first view is the plain one, for fingerprinting. Any others are for the chart, in place of that one. */
export function fitFeatureMap({ examples, points, settings: { method, features }, floor }: MapJob): FeatureMap {
  const { signals } = examples;
  const levels = levelsOf(examples, floor);
  const suited = VIEW_NAMES.filter((name) => viewLength(name, signals, levels) > 0);
  const unsuited = features?.find((name) => !suited.includes(name));
  if (unsuited)
    throw new RangeError(`The features ${unsuited} cannot be made from this data. Choose among ${suited.join(", ")}.`);

  const mapped = (name: ViewName, joined: boolean): MappedView => {
    const length = viewLength(name, signals, levels);
    const axes = joined ? JOINED_AXES : points * length > MOST_WHOLE_NUMBERS ? SINGLE_AXES : length;
    return length > axes ? { name, axes: mainSubspace(centred(viewOf(name, examples, levels)), axes) } : { name };
  };
  const charted = features ?? (method === "auto" ? suited.filter((name) => !NOT_TRIED.includes(name)) : []);
  return {
    signals,
    levels,
    views: [mapped(plainView(signals), false), ...charted.map((name) => mapped(name, method === "auto"))],
  };
}

/** A table for each view. */
export function mapBatch({ signals, levels, views }: FeatureMap, batch: Batch): Features[] {
  return views.map(({ name, axes }) => {
    const whole = viewOf(name, { signals, batch }, levels);
    return axes ? project(whole, axes) : whole;
  });
}
