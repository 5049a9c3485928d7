// Eqs. (13) to (16), for each unlabelled point.
import { indicesUpTo, pickRows, sharableBuffer } from "../numeric/arrays.js";
import { permutation } from "../numeric/random.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import { type Features, positionFeatures } from "./features.js";

export const METRICS = ["error", "trustworthiness", "continuity"] as const;

export type Metric = (typeof METRICS)[number];

/**
 * [points] for each metric, error in metres. NaN marks an anchor, a point with no truth, or a point outside a large
 * set's sample.
 */
export type PointScores = Readonly<Record<Metric, Float64Array>>;

/** Ranks take quadratic time, so a larger set is ranked on a random sample of this many points. */
const MOST_RANKED_POINTS = 5000;

/** Stress takes every pair, so a larger set is sampled too. */
const MOST_STRESSED_POINTS = 2000;

/** Those of the points whose true position [points, 3] is known. NaN marks the others. */
export function knownPoints(
  truthM: Float64Array,
  dimensions: number,
  among: Int32Array = indicesUpTo(truthM.length / 3),
): Int32Array {
  return among.filter((point) => truthM.subarray(3 * point, 3 * point + dimensions).every(Number.isFinite));
}

/** Eq. (13), from positions [points, dimensions] and the truth [points, 3]. It is NaN where the truth is. */
export function positionErrorsM(positionsM: Float64Array, truthM: Float64Array, scored: Int32Array): Float64Array {
  const errorsM = new Float64Array(truthM.length / 3).fill(NaN);
  const dimensions = positionsM.length / errorsM.length;
  for (const point of scored) {
    let squared = 0;
    for (let axis = 0; axis < dimensions; axis++)
      squared += (positionsM[point * dimensions + axis] - truthM[3 * point + axis]) ** 2;
    errorsM[point] = Math.sqrt(squared);
  }
  return errorsM;
}

/** What a chart's neighbours are held against. */
export interface RankReference {
  /** The points that take part. Equal distances rank in this order. */
  readonly order: Int32Array;
  /** A row for each of them, padded to a multiple of 16, with the ranks of all the others. */
  readonly ranks: Uint16Array;
}

export function rankReference(space: Features, key: number): RankReference {
  const order = permutation(space.points, key).slice(0, MOST_RANKED_POINTS);
  return inWorkspace((kernel) => {
    const table = new KernelArray(Uint16Array, order.length * 16 * Math.ceil(order.length / 16));
    kernel.rankTable(table.address, upload(space.values), space.length, upload(order), order.length);
    const ranks = new Uint16Array(sharableBuffer(2 * table.length));
    ranks.set(table.view());
    return { order, ranks };
  });
}

/** The ranks by true position [points, 3], among the points that have one. Scores need at least three. */
export function truthReference(truthM: Float64Array, dimensions: number, key: number): RankReference {
  const known = knownPoints(truthM, dimensions);
  const { order, ranks } = rankReference(positionFeatures(pickRows(truthM, 3, known), 3, dimensions), key);
  return { order: order.map((place) => known[place]), ranks };
}

/**
 * Trustworthiness and continuity by their standard definitions, over `neighbourShare` of the points, anchors included.
 */
export function neighbourhoodScores(
  { order, ranks }: RankReference,
  chart: Features,
  scored: Int32Array,
  neighbourShare: number,
): Omit<PointScores, "error"> {
  const { points } = chart;
  const isScored = new Set(scored);
  const queries = indicesUpTo(order.length).filter((place) => isScored.has(order[place]));
  const neighbours = Math.max(
    1,
    Math.min(Math.round(neighbourShare * order.length), Math.floor((order.length - 1) / 2)),
  );
  const eta = 2 / (neighbours * (2 * order.length - 3 * neighbours - 1));
  return inWorkspace((kernel) => {
    const intrusions = new KernelArray(Float64Array, queries.length);
    const extrusions = new KernelArray(Float64Array, queries.length);
    kernel.rankPenalties(
      intrusions.address,
      extrusions.address,
      upload(ranks),
      upload(chart.values),
      chart.length,
      upload(order),
      order.length,
      upload(queries),
      queries.length,
      neighbours,
    );
    const scoresOf = (penalties: Float64Array): Float64Array => {
      const scores = new Float64Array(points).fill(NaN);
      queries.forEach((place, i) => (scores[order[place]] = 1 - eta * penalties[i]));
      return scores;
    };
    return { trustworthiness: scoresOf(intrusions.view()), continuity: scoresOf(extrusions.view()) };
  });
}

/**
 * Kruskal's √(Σ (d − β·d̂)² / Σ d²) at the best β, over pairs of scored points with a true position: d is their true
 * distance and d̂ the charted one. 0 is the true shape at any size, and 1 no shape. It is NaN if no d exceeds 0.
 */
export function kruskalStress(positionsM: Float64Array, truthM: Float64Array, scored: Int32Array, key: number): number {
  const dimensions = positionsM.length / (truthM.length / 3);
  const known = knownPoints(truthM, dimensions, scored);
  const sample = permutation(known.length, key)
    .slice(0, MOST_STRESSED_POINTS)
    .map((place) => known[place]);
  const [chart, truth] = [pickRows(positionsM, dimensions, sample), pickRows(truthM, 3, sample, dimensions)];
  let [chartSquares, trueSquares, products] = [0, 0, 0];
  for (let a = 0; a < chart.length; a += dimensions) {
    for (let b = 0; b < a; b += dimensions) {
      let charted = 0;
      let real = 0;
      for (let axis = 0; axis < dimensions; axis++) {
        charted += (chart[a + axis] - chart[b + axis]) ** 2;
        real += (truth[a + axis] - truth[b + axis]) ** 2;
      }
      chartSquares += charted;
      trueSquares += real;
      products += Math.sqrt(charted * real);
    }
  }
  return Math.sqrt(Math.max(0, 1 - products ** 2 / (chartSquares || 1) / trueSquares));
}
