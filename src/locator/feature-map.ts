// From samples to features of a size that fits in memory. A map is learnt once, from some of the samples.
import type { Batch, Signal } from "../channel/recording.js";
import type { Features } from "../chart/features.js";
import type { Levels } from "../chart/levels.js";
import { centred, mainSubspace, project, type Projection } from "../chart/linear-maps.js";
import { levelsOf, type Samples, VIEW_NAMES, viewLength, type ViewName, viewOf } from "../chart/views.js";
import type { ChartSettings } from "./settings.js";

export interface MappedView {
  readonly name: ViewName;
  /** The one signal that it is taken of. Default: all. */
  readonly signal?: number;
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
/** `auto` weighs up to this many arrays one by one. */
const MOST_SIGNALS_APART = 8;
/** A named method gets a view whole while that takes at most this many numbers, and else its main directions. */
const MOST_WHOLE_NUMBERS = 2 ** 24;
const SINGLE_AXES = 128;

/** The features as the paper, or the user's table, has them. */
function plainView(signals: readonly Signal[]): ViewName {
  return signals.some(({ kind }) => kind !== "features") ? "log-euclidean" : "values";
}

/** Its first view is the plain one, for fingerprinting. Any others are for the chart, in place of that one. */
export function fitFeatureMap({ examples, points, settings: { method, features }, floor }: MapJob): FeatureMap {
  const { signals } = examples;
  const levels = levelsOf(examples, floor, method === "auto" || features !== undefined);
  const suited = VIEW_NAMES.filter((name) => viewLength(name, signals, levels) > 0);
  const unsuited = features?.find((name) => !suited.includes(name));
  if (unsuited)
    throw new RangeError(`The features ${unsuited} cannot be made from this data. Choose among ${suited.join(", ")}.`);

  const mapped = (name: ViewName, signal: number | undefined, most?: number): MappedView[] => {
    const length = viewLength(name, signals, levels, signal);
    const kept = most ?? (points * length > MOST_WHOLE_NUMBERS ? SINGLE_AXES : length);
    const axes = length > kept ? mainSubspace(centred(viewOf(name, examples, levels, signal)), kept) : undefined;
    return length > 0 ? [{ name, signal, axes }] : [];
  };
  const apart = signals.length > 1 && signals.length <= MOST_SIGNALS_APART;
  const forAuto = (name: ViewName): MappedView[] =>
    apart
      ? signals.flatMap((_, signal) => mapped(name, signal, signals.length > 2 ? JOINED_AXES / 2 : JOINED_AXES))
      : mapped(name, undefined, JOINED_AXES);
  const charted =
    method === "auto"
      ? (features ?? suited.filter((name) => !NOT_TRIED.includes(name))).flatMap(forAuto)
      : (features ?? []).flatMap((name) => mapped(name, undefined));
  return { signals, levels, views: [...mapped(plainView(signals), undefined), ...charted] };
}

/** A table for each view. */
export function mapBatch({ signals, levels, views }: FeatureMap, batch: Batch): Features[] {
  return views.map(({ name, signal, axes }) => {
    const whole = viewOf(name, { signals, batch }, levels, signal);
    return axes ? project(whole, axes) : whole;
  });
}
