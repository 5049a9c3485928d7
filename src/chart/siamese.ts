// A Siamese network: one encoder places both ends of a pair, and learns to set them their geodesic distance apart.
import { streamKey } from "../numeric/random.js";
import { inWorkspace } from "../numeric/workspace.js";
import { type GeodesicSettings, geodesicsOf, STRESS_SOFTENING } from "./geodesics.js";
import type { Placer, Space } from "./learner.js";
import { Network } from "./network.js";
import {
  addSquaredError,
  batchOf,
  CODE_WIDTH,
  dealer,
  labelsOf,
  networkInputs,
  rateAt,
  trainingOf,
  type TrainingSettings,
} from "./training.js";

export type SiameseSettings = GeodesicSettings & TrainingSettings;

const BATCH = { anchors: 32, any: 64, landmarks: 32 };
const DEFAULT_LANDMARKS = 256;
/** The pairs' loss beside the anchors'. Geodesics bend round obstacles, so known positions count for more. */
const PAIR_WEIGHT = 0.01;

export function learnSiamese(space: Space, settings: SiameseSettings, key: number): Placer {
  const { features, dimensions } = space;
  const training = trainingOf(settings, features.points);
  const inputs = networkInputs(features, training);
  const geodesics = geodesicsOf(space, { ...settings, landmarks: settings.landmarks ?? DEFAULT_LANDMARKS }, key);
  const { landmarks, toLandmarks } = geodesics;
  return (anchors) =>
    inWorkspace(() => {
      const labels = labelsOf(anchors);
      const labelled = Math.min(BATCH.anchors, anchors.indices.length);
      const widths = [inputs.length, ...training.layers, CODE_WIDTH];
      const encoder = new Network(widths, labelled + BATCH.any + BATCH.landmarks, streamKey(key, "encoder"));
      const nextAnchors = dealer(anchors.indices.length, labelled, streamKey(key, "anchors"));
      const nextPoints = dealer(inputs.points, BATCH.any, streamKey(key, "points"));
      const nextLandmarks = dealer(landmarks.length, BATCH.landmarks, streamKey(key, "pairs"));
      for (let step = 0; step < training.steps; step++) {
        const [chosen, ends] = [nextAnchors(), nextLandmarks()];
        const points = [...chosen.map((anchor) => anchors.indices[anchor]), ...nextPoints()];
        const wanted = new Float32Array(points.length * ends.length);
        points.forEach((point, row) =>
          ends.forEach(
            (end, i) => (wanted[row * ends.length + i] = toLandmarks.values[point * landmarks.length + end]),
          ),
        );
        const codes = encoder.forward(batchOf(inputs, [...points, ...ends.map((end) => landmarks[end])]));
        const slopes = pairSlopes(codes, wanted, ends.length, dimensions, labelled > 1);
        addSquaredError(slopes, codes, batchOf(labels.codes, chosen), 1 / labelled, CODE_WIDTH, dimensions);
        encoder.backward(slopes);
        encoder.descend(rateAt(training, step));
      }
      return labels.place(encoder, inputs);
    });
}

/**
 * The slopes of the weighted mean of (‖zᵢ − zₗ‖ − s·dᵢₗ)² / (dᵢₗ + softening). The last `ends` codes are the
 * landmarks', and `wanted` is d [other codes, ends]. The scale s is the best one if `scaled`, as anchors set the
 * chart's size; or else 1.
 */
export function pairSlopes(
  codes: Float32Array,
  wanted: Float32Array,
  ends: number,
  dimensions: number,
  scaled: boolean,
): Float32Array {
  const others = wanted.length / ends;
  const gaps = new Float32Array(wanted.length);
  let [product, norm] = [0, 0];
  for (let row = 0, pair = 0; row < others; row++) {
    for (let end = others; end < others + ends; end++, pair++) {
      let squared = 0;
      for (let axis = 0; axis < dimensions; axis++) {
        const along = codes[row * CODE_WIDTH + axis] - codes[end * CODE_WIDTH + axis];
        squared += along * along;
      }
      gaps[pair] = Math.sqrt(squared);
      const weighted = wanted[pair] / (wanted[pair] + STRESS_SOFTENING);
      product += weighted * gaps[pair];
      norm += weighted * wanted[pair];
    }
  }
  const scale = scaled && norm > 0 ? product / norm : 1;
  const slopes = new Float32Array(codes.length);
  for (let row = 0, pair = 0; row < others; row++) {
    for (let end = others; end < others + ends; end++, pair++) {
      if (gaps[pair] === 0) continue;
      const weight = (2 * PAIR_WEIGHT) / (wanted.length * (wanted[pair] + STRESS_SOFTENING));
      const pull = weight * (1 - (scale * wanted[pair]) / gaps[pair]);
      for (let axis = 0; axis < dimensions; axis++) {
        const slope = pull * (codes[row * CODE_WIDTH + axis] - codes[end * CODE_WIDTH + axis]);
        slopes[row * CODE_WIDTH + axis] += slope;
        slopes[end * CODE_WIDTH + axis] -= slope;
      }
    }
  }
  return slopes;
}
