// What the autoencoder and the Siamese network share: their inputs, their batches and the anchors' loss.
import { columnMeans, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { cos } from "../numeric/elementary.js";
import { permutation, streamKey } from "../numeric/random.js";
import type { Anchors } from "./anchors.js";
import type { Features } from "./features.js";
import { type Network, paddedWidth } from "./network.js";
import { onMainAxes } from "./projection.js";

export interface TrainingSettings {
  readonly network?: Partial<Training>;
}

export interface Training {
  /** Longer features are projected on this many main axes. Like the layers, it is rounded up to a multiple of 8. */
  readonly inputs: number;
  /** The widths of the encoder's hidden layers. */
  readonly layers: readonly number[];
  readonly steps: number;
  /** Adam's first step size, which falls to 0 along half a cosine. */
  readonly rate: number;
}

/** A position takes the first two or three values of a row this wide. */
export const CODE_WIDTH = 8;

export function trainingOf({ network }: TrainingSettings, points: number): Training {
  const layers = (network?.layers ?? [128, 64, 32]).map(paddedWidth);
  return {
    inputs: paddedWidth(network?.inputs ?? 64),
    layers,
    steps: network?.steps ?? Math.min(10_000, 500 + points),
    // Adam moves every weight about as far, so a wide layer's output moves further.
    rate: network?.rate ?? 1 / Math.max(100, ...layers),
  };
}

export function rateAt({ rate, steps }: Training, step: number): number {
  return (rate * (1 + cos((Math.PI * step) / steps))) / 2;
}

/** Centred, with a mean square of 1. One factor serves all axes, which keeps the weight that the features give each. */
export function networkInputs(features: Features, { inputs }: Training): Features {
  const { points, length, values } = features.length > inputs ? onMainAxes(features, inputs) : features;
  const width = paddedWidth(length);
  const table = pickRows(values, length, indicesUpTo(points), width);
  const means = columnMeans(table, width).map(Math.fround);
  const centred = table.map((value, i) => value - means[i % width]);
  const spread = Math.sqrt(centred.reduce((total, value) => total + value ** 2, 0) / centred.length) || 1;
  return { points, length: width, values: new Float32Array(centred.map((value) => value / spread)) };
}

/** Gives `size` numbers below `count` at each call, and goes through all of them before it repeats any. */
export function dealer(count: number, size: number, key: number): () => number[] {
  let [deck, dealt]: [Int32Array, number] = [new Int32Array(0), 0];
  return () =>
    Array.from({ length: size }, () => {
      if (dealt % count === 0) deck = permutation(count, streamKey(key, dealt / count));
      return deck[dealt++ % count];
    });
}

export function batchOf({ length, values }: Features, points: readonly number[]): Float32Array {
  const batch = new Float32Array(points.length * length);
  points.forEach((point, row) => batch.set(values.subarray(point * length, (point + 1) * length), row * length));
  return batch;
}

/** The anchors' positions as a network should give them: centred, with a mean square distance of 1. */
export interface Labels {
  readonly codes: Features;
  /** Every point's position by the trained encoder, [points, dimensions]. */
  place(encoder: Network, inputs: Features): Float64Array;
}

export function labelsOf({ dimensions, indices, positionsM }: Anchors): Labels {
  const centreM = columnMeans(positionsM, dimensions);
  const centredM = positionsM.map((value, i) => value - centreM[i % dimensions]);
  const unitM = Math.sqrt(centredM.reduce((total, value) => total + value ** 2, 0) / indices.length) || 1;
  const codes = pickRows(centredM, dimensions, indicesUpTo(indices.length), CODE_WIDTH).map((value) => value / unitM);
  return {
    codes: { points: indices.length, length: CODE_WIDTH, values: new Float32Array(codes) },
    place(encoder, inputs) {
      const placedM = new Float64Array(inputs.points * dimensions);
      for (let first = 0; first < inputs.points; first += encoder.rows) {
        const rows = Math.min(encoder.rows, inputs.points - first);
        const found = encoder.forward(inputs.values.subarray(first * inputs.length, (first + rows) * inputs.length));
        placedM.set(pickRows(found, CODE_WIDTH, indicesUpTo(rows), dimensions), first * dimensions);
      }
      if (!placedM.every(Number.isFinite)) throw new RangeError("The network diverged. Lower network.rate.");
      return placedM.map((value, i) => centreM[i % dimensions] + unitM * value);
    },
  };
}

/** Adds the slopes of weight · Σ (found − wanted)², over the first `columns` of rows that are `width` wide. */
export function addSquaredError(
  slopes: Float32Array,
  found: Float32Array,
  wanted: Float32Array,
  weight: number,
  width: number = 1,
  columns: number = width,
): void {
  for (let i = 0; i < wanted.length; i++) if (i % width < columns) slopes[i] += 2 * weight * (found[i] - wanted[i]);
}
