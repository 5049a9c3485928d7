// From features and a few known positions to a position for every point.
import { median } from "d3-array";
import { fitAffine } from "../numeric/affine-fit.js";
import { columnMeans, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { normalDraws, streamKey } from "../numeric/random.js";
import { type Affinities, type AffinityKernel, jointAffinities } from "./affinities.js";
import { type Anchors, placeAtNearestAnchors } from "./anchors.js";
import { type Features, positionFeatures } from "./features.js";
import { findNeighbours, type Neighbours } from "./neighbours.js";
import { type Descent, harmonicLayout, optimiseLayout } from "./tsne.js";

export interface ChartSettings extends Partial<Descent> {
  /** `st-sne` holds the anchors in place; `t-sne` ignores them, and is fitted to them affinely afterwards. */
  readonly method: "st-sne" | "t-sne";
  readonly perplexity?: number;
  /** How many nearest points each one has an affinity with. Default: three times the perplexity. */
  readonly neighbours?: number;
  readonly kernel?: AffinityKernel;
  /** Where St-SNE's unlabelled points begin. Default: `harmonic`. */
  readonly start?: "harmonic" | "nearest-anchor" | "random";
  /** The width of St-SNE's Student-t kernel in Eq. (10). Default: half the spacing of the points. */
  readonly kernelWidthM?: number;
}

/** Both are [points, dimensions]. */
export interface Chart {
  readonly positionsM: Float64Array;
  /** The mean of each point's three nearest anchors, as a yardstick. */
  readonly fingerprintM: Float64Array;
}

export const FINGERPRINT_ANCHORS = 3;
const DEFAULT_PERPLEXITY = { "st-sne": 10, "t-sne": 30 } as const;

/** The perplexity, and how many neighbours each of this many points gets, with the defaults filled in. */
export function neighbourhoodOf(settings: ChartSettings, points: number): { perplexity: number; neighbours: number } {
  const perplexity = settings.perplexity ?? DEFAULT_PERPLEXITY[settings.method];
  return { perplexity, neighbours: Math.min(points - 1, settings.neighbours ?? Math.ceil(3 * perplexity)) };
}

export function chartFeatures(features: Features, anchors: Anchors, settings: ChartSettings, key: number): Chart {
  const everyPoint = indicesUpTo(features.points);
  const { perplexity, neighbours: wanted } = neighbourhoodOf(settings, features.points);
  const [neighbours, nearestAnchors] = findNeighbours(
    features,
    [
      { queries: everyPoint, members: everyPoint, wanted },
      { queries: anchors.unlabelled, members: anchors.indices, wanted: FINGERPRINT_ANCHORS },
    ],
    streamKey(key, "ties"),
  );
  const affinities = jointAffinities(neighbours, perplexity, settings.kernel ?? "gaussian");
  const draws = normalDraws(features.points * anchors.dimensions, streamKey(key, "start"));
  return {
    positionsM:
      settings.method === "t-sne"
        ? unsupervised(affinities, anchors, settings, draws)
        : semiSupervised(affinities, anchors, nearestAnchors, settings, draws),
    fingerprintM: placeAtNearestAnchors(anchors, nearestAnchors, FINGERPRINT_ANCHORS),
  };
}

function descentOf(settings: ChartSettings, defaults: Descent): Descent {
  return {
    iterations: settings.iterations ?? defaults.iterations,
    learningRate: settings.learningRate ?? defaults.learningRate,
    momentum: settings.momentum ?? defaults.momentum,
    exaggeration: settings.exaggeration ?? defaults.exaggeration,
    tolerance: settings.tolerance ?? defaults.tolerance,
  };
}

function unsupervised(
  affinities: Affinities,
  anchors: Anchors,
  settings: ChartSettings,
  draws: Float64Array,
): Float64Array {
  const { dimensions } = anchors;
  const everyPoint = indicesUpTo(draws.length / dimensions);
  const descent = descentOf(settings, {
    iterations: 750,
    learningRate: everyPoint.length / 48,
    momentum: { initial: 0.5, final: 0.8, switchAt: 250 },
    exaggeration: { factor: 12, iterations: 250 },
    tolerance: 0,
  });
  const start = Float32Array.from(pickRows(draws, dimensions, everyPoint, 4), (value) => 1e-4 * value);
  const layout = optimiseLayout(start, dimensions, everyPoint, affinities, descent);
  const toMetres = fitAffine(pickRows(layout, 4, anchors.indices, dimensions), anchors.positionsM, dimensions);
  return toMetres(pickRows(layout, 4, everyPoint, dimensions));
}

function semiSupervised(
  affinities: Affinities,
  anchors: Anchors,
  nearestAnchors: Neighbours,
  settings: ChartSettings,
  draws: Float64Array,
): Float64Array {
  const { dimensions, unlabelled } = anchors;
  const everyPoint = indicesUpTo(draws.length / dimensions);
  const centreM = columnMeans(anchors.positionsM, dimensions);
  const spreadM = columnMeans(
    anchors.positionsM.map((value, i) => (value - centreM[i % dimensions]) ** 2),
    dimensions,
  ).map(Math.sqrt);
  const widthM = settings.kernelWidthM ?? halfSpacingM(anchors);
  const start = settings.start ?? "harmonic";

  const guessM = placeAtNearestAnchors(anchors, nearestAnchors, start === "nearest-anchor" ? 1 : FINGERPRINT_ANCHORS);
  if (start === "random") {
    for (const point of unlabelled) {
      centreM.forEach(
        (middle, axis) =>
          (guessM[point * dimensions + axis] = middle + spreadM[axis] * draws[point * dimensions + axis]),
      );
    }
  }
  const centred = guessM.map((value, i) => (value - centreM[i % dimensions]) / widthM);
  const guess = Float32Array.from(pickRows(centred, dimensions, everyPoint, 4));
  const descent = descentOf(settings, {
    iterations: start === "harmonic" ? 100 : 750,
    learningRate: everyPoint.length / 4,
    momentum: { initial: 0.8, final: 0.8, switchAt: 0 },
    exaggeration: { factor: 1, iterations: 0 },
    tolerance: 0,
  });
  const first = start === "harmonic" ? harmonicLayout(guess, unlabelled, affinities) : guess;
  const layout = optimiseLayout(first, dimensions, unlabelled, affinities, descent);
  for (const point of unlabelled) {
    centreM.forEach((middle, axis) => (guessM[point * dimensions + axis] = middle + widthM * layout[4 * point + axis]));
  }
  return guessM;
}

/** Half the spacing of all points, judged from the anchors'. A much wider kernel pushes points out of the area. */
function halfSpacingM({ dimensions, indices, positionsM, unlabelled }: Anchors): number {
  const places = indicesUpTo(indices.length);
  const [{ distances }] = findNeighbours(
    positionFeatures(positionsM, dimensions),
    [{ queries: places, members: places, wanted: 1 }],
    0,
  );
  const gapM = median(distances.filter((distanceM) => distanceM > 0)) ?? 1;
  return gapM * Math.sqrt(indices.length / (indices.length + unlabelled.length));
}
