// Places new points among charted ones, and says how far off each may be.
import { mean, median, sum } from "d3-array";
import { type Features, pickPoints } from "../chart/features.js";
import { type LocalFit, localWeights, weightedPositionsM } from "../chart/kernel-regression.js";
import { indexNeighbours } from "../chart/neighbours.js";
import { indicesUpTo } from "../numeric/arrays.js";
import { exp, log, pow } from "../numeric/elementary.js";
import { quantiles } from "../numeric/statistics.js";

/** The charted points. */
export interface Atlas {
  readonly features: Features;
  readonly dimensions: 2 | 3;
  /** [points, dimensions] */
  readonly positionsM: Float64Array;
  /** The points whose positions were given. */
  readonly anchors: Int32Array;
}

/** Two signs that a point is placed badly. Both are empty without anchors. */
export interface Doubts {
  /** How far the anchors that look most like it lie from where it is placed. */
  readonly scatterM: Float64Array;
  /** How unlike those anchors it is. */
  readonly novelty: Float64Array;
}

export interface Placement extends Doubts {
  /** [points, dimensions] */
  readonly positionsM: Float64Array;
}

/** radius = factor · Π (doubt + least)^power, over the scatter and the novelty. */
export interface RadiusModel {
  readonly factor: number;
  readonly least: readonly number[];
  readonly powers: readonly number[];
}

const COVERAGE = 0.9;
const ATLAS_FIT: LocalFit = { neighbours: 12, linear: false, nugget: 0.03 };
const DOUBT_ANCHORS = 4;
/** `least`, as a share of the median among the held-out points. */
const LEAST_SHARE = 0.05;
const TIE_KEY = 0;

/** Each new point's place depends on its own features alone. */
export function placerAmong({ features, dimensions, positionsM, anchors }: Atlas): (queries: Features) => Placement {
  const amongAll = indexNeighbours(features, TIE_KEY);
  const amongAnchors = anchors.length > 0 ? indexNeighbours(pickPoints(features, anchors), TIE_KEY) : undefined;
  return (queries) => {
    const nearest = amongAll(queries, Math.min(ATLAS_FIT.neighbours, features.points));
    const weights = localWeights(queries, indicesUpTo(queries.points), features, nearest, ATLAS_FIT);
    const placedM = weightedPositionsM(nearest, weights, positionsM, dimensions);
    if (!amongAnchors) return { positionsM: placedM, scatterM: new Float64Array(), novelty: new Float64Array() };

    const { indices, distances, width } = amongAnchors(queries, Math.min(DOUBT_ANCHORS, anchors.length));
    const [scatterM, novelty] = [new Float64Array(queries.points), new Float64Array(queries.points)];
    indices.forEach((place, at) => {
      const point = Math.floor(at / width);
      let squared = 0;
      for (let axis = 0; axis < dimensions; axis++)
        squared += (positionsM[anchors[place] * dimensions + axis] - placedM[point * dimensions + axis]) ** 2;
      scatterM[point] += Math.sqrt(squared) / width;
      novelty[point] += distances[at] / width;
    });
    return { positionsM: placedM, scatterM, novelty };
  };
}

/**
 * From the errors of points that were held out. The powers come from a regression of the errors' logarithms, and the
 * factor is the conformal quantile. Undefined for so few points that none of them can be the worst of ten.
 */
export function fitRadiusModel({ scatterM, novelty }: Doubts, errorsM: Float64Array): RadiusModel | undefined {
  const count = errorsM.length;
  const rank = COVERAGE * (count + 1);
  if (rank > count) return undefined;
  const least = [scatterM, novelty, errorsM].map(
    (values) => LEAST_SHARE * (median(values, (value) => value || undefined) ?? 1),
  );
  const [a, b, y] = [scatterM, novelty, errorsM].map((values, i) => {
    const logarithms = values.map((value) => log(value + least[i]));
    const middle = mean(logarithms)!;
    return logarithms.map((value) => value - middle);
  });
  // A prior worth a few points: errors grow as the scatter does, and as the root of the novelty.
  const dot = (u: Float64Array, v: Float64Array): number => sum(u, (value, i) => value * v[i]);
  const sums = [dot(a, a) + 2, dot(a, b), dot(b, b) + 2, dot(a, y) + 2, dot(b, y) + 1];
  const powersOf = ([aa, ab, bb, ay, by]: readonly number[]): number[] =>
    [bb * ay - ab * by, aa * by - ab * ay].map((value) => Math.max(0, value / (aa * bb - ab * ab)));
  // Each point is judged by the powers that the others give, as a new one would be.
  const ratios = errorsM.map((errorM, i) => {
    const own = [a[i] * a[i], a[i] * b[i], b[i] * b[i], a[i] * y[i], b[i] * y[i]];
    const [first, second] = powersOf(sums.map((total, term) => total - own[term]));
    return errorM / exp(first * a[i] + second * b[i]);
  });
  const powers = powersOf(sums);
  const middle = exp(
    sum([scatterM, novelty], (values, i) => powers[i] * mean(values, (value) => log(value + least[i]))!),
  );
  return { factor: quantiles(ratios, [(rank - 1) / (count - 1)])[0] / middle, least: least.slice(0, 2), powers };
}

export function radiiM({ factor, least, powers }: RadiusModel, { scatterM, novelty }: Doubts): Float64Array {
  return scatterM.map(
    (ownM, point) => factor * pow(ownM + least[0], powers[0]) * pow(novelty[point] + least[1], powers[1]),
  );
}

/** Each point's novelty, as a multiple of the median among the points that the radius was fitted to. */
export function strangenessOf({ least }: RadiusModel, { novelty }: Doubts): Float64Array {
  return novelty.map((own) => (own * LEAST_SHARE) / least[1]);
}
