// Several views, of several arrays, as one table. Each counts by how well it places the anchors on its own.
import { group, max, mean, min, sort, sum } from "d3-array";
import type { Anchors } from "../chart/anchors.js";
import { type Features, joinColumns, pickPoints } from "../chart/features.js";
import { KERNEL_FIT, regressOnAnchors } from "../chart/kernel-regression.js";
import { centred } from "../chart/linear-maps.js";
import type { ViewName } from "../chart/views.js";
import { columnMeans, indicesUpTo, pickRows, spreadOut, sumOfSquares } from "../numeric/arrays.js";
import { type ErrorSummary, errorSummary, gapsM } from "./errors.js";
import type { MappedView } from "./feature-map.js";

export type ViewLabel = Omit<MappedView, "axes">;

export interface ViewScore {
  readonly name: ViewName;
  /** Its share of the joined features' variance. */
  readonly share: number;
  /** Of kernel regression on this view alone, with each anchor left out in turn. */
  readonly errorM?: ErrorSummary;
}

export interface Fusion {
  /** What each view's table is multiplied by; 0 leaves it out. */
  readonly factors: readonly number[];
  readonly scores: readonly ViewScore[];
}

/** The error on the anchors when each table is multiplied by its factor. */
type Judge = (factors: readonly number[]) => ErrorSummary;

const MOST_JUDGING_POINTS = 600;
/** The anchors are few, so a view is dropped only if the error falls to this share without it. */
const CLEAR_GAIN = 0.97;
const ROUNDING_SHARE = 1e-11;

export function fuseViews(
  views: readonly ViewLabel[],
  tables: readonly Features[],
  anchors: Anchors,
  key: number,
): Fusion {
  if (views.length === 1) return { factors: [1], scores: [{ name: views[0].name, share: 1 }] };
  const judge = anchors.indices.length > 1 ? judgeOf(tables, anchors, key) : undefined;
  const gates = judge ? signalGates(views, judge, chanceErrorM(anchors)) : views.map(() => 1);
  const variances = tables.map(varianceOf);
  const kinds = Array.from(
    group(views.keys(), (i) => views[i].name),
    ([name, members]) => {
      const spread = Math.sqrt(sum(members, (i) => gates[i] ** 2 * variances[i]));
      const unit = views.map((_, i) => (members.includes(i) && spread > 0 ? gates[i] / spread : 0));
      return { name, unit, errorM: spread > 0 ? judge?.(unit) : undefined, weight: Number(spread > 0) };
    },
  );
  const factorsOf = (own: typeof kinds): number[] =>
    views.map((_, i) => sum(own, ({ unit, weight }) => unit[i] * weight));

  const bestM = min(kinds, ({ errorM }) => errorM?.mean);
  if (judge && bestM) {
    const judged = sort(
      kinds.filter(({ errorM }) => errorM),
      ({ errorM }) => -errorM!.mean,
    );
    for (const kind of judged) kind.weight = bestM / kind.errorM!.mean;
    let jointM = judge(factorsOf(kinds)).mean;
    for (const kind of judged.slice(0, -1).filter(({ weight }) => weight > 0.25)) {
      const withoutM = judge(factorsOf(kinds.filter((other) => other !== kind))).mean;
      if (withoutM < CLEAR_GAIN * jointM) [kind.weight, jointM] = [0, withoutM];
    }
  }
  const factors = factorsOf(kinds);
  const total = sum(kinds, ({ weight }) => weight ** 2) || 1;
  return {
    // Samples that are all alike still need a table.
    factors: factors.some(Boolean) ? factors : factors.with(0, 1),
    scores: kinds.map(({ name, weight, errorM }) => ({ name, share: weight ** 2 / total, errorM })),
  };
}

/**
 * For each view, how much its array counts: the root of the share of the error by chance that the array's best view
 * removes, against the best array's. One that hears only part of the area keeps much of its weight, and junk none.
 */
function signalGates(views: readonly ViewLabel[], judge: Judge, chanceM: number): number[] {
  if (views[0].signal === undefined) return views.map(() => 1);
  const skills = views.map((_, only) => 1 - judge(views.map((__, i) => Number(i === only))).mean / chanceM);
  const best = max(skills)!;
  if (!(best > 0)) return views.map(() => 1);
  return views.map(({ signal }) =>
    Math.sqrt(
      Math.max(
        0,
        max(skills, (skill, i) => (views[i].signal === signal ? skill : undefined))!,
      ) / best,
    ),
  );
}

export function joinViews(tables: readonly Features[], factors: readonly number[]): Features {
  return joinColumns(
    tables.filter((_, i) => factors[i] > 0),
    factors.filter((factor) => factor > 0),
  );
}

/** 0 for a constant, whose rounding would else be scaled up into a view. */
function varianceOf(table: Features): number {
  const some = pickPoints(table, spreadOut(indicesUpTo(table.points), MOST_JUDGING_POINTS));
  const squares = sumOfSquares(centred(some).values);
  return squares > ROUNDING_SHARE * sumOfSquares(some.values) ? squares / some.points : 0;
}

/** What kernel regression gives where all features are alike: the mean of a few anchors drawn at random. */
function chanceErrorM({ positionsM, dimensions }: Anchors): number {
  const centreM = columnMeans(positionsM, dimensions);
  return (
    Math.sqrt(1 + 1 / KERNEL_FIT.neighbours) *
    mean(
      gapsM(
        positionsM,
        positionsM.map((_, at) => centreM[at % dimensions]),
        dimensions,
      ),
    )!
  );
}

function judgeOf(tables: readonly Features[], { dimensions, indices, positionsM }: Anchors, key: number): Judge {
  const members = spreadOut(indicesUpTo(indices.length), 4 * MOST_JUDGING_POINTS);
  const places = indicesUpTo(members.length);
  const alone = {
    dimensions,
    indices: places,
    positionsM: pickRows(positionsM, dimensions, members),
    unlabelled: new Int32Array(),
  };
  const judging = spreadOut(places, MOST_JUDGING_POINTS);
  const own = tables.map((table) =>
    pickPoints(
      table,
      members.map((place) => indices[place]),
    ),
  );
  return (factors) => {
    const joined = joinViews(own, factors);
    return errorSummary(
      gapsM(regressOnAnchors(joined, alone, judging, key), pickRows(alone.positionsM, dimensions, judging), dimensions),
    );
  };
}
