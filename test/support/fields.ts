import { positionErrorsM } from "../../src/chart/scores.js";
import { scoredOnly } from "../../src/design/objective.js";
import { pickRows } from "../../src/numeric/arrays.js";
import { normalDraws } from "../../src/numeric/random.js";
import { quantiles } from "../../src/numeric/statistics.js";
import { uniformSource } from "./world.js";

/** Smooth features of positions in a square, some of them a million times fainter. */
export function smoothField(points, sideM, seed, faintShare = 0) {
  const uniform = uniformSource(seed);
  const truthM = Float64Array.from({ length: 3 * points }, (_, i) => (i % 3 === 2 ? 1.5 : uniform(0, sideM)));
  return { truthM, features: fieldAt(truthM, sideM, seed, faintShare) };
}

export function fieldAt(truthM, sideM, seed, faintShare = 0) {
  const points = truthM.length / 3;
  const waves = normalDraws(3 * 96, seed);
  const values = Float32Array.from({ length: points * 96 }, (_, i) => {
    const [point, k] = [Math.floor(i / 96), i % 96];
    const phase =
      (3 * (waves[3 * k] * truthM[3 * point] + waves[3 * k + 1] * truthM[3 * point + 1])) / sideM +
      9 * waves[3 * k + 2];
    return Math.cos(phase) * (point < faintShare * points ? 1e-6 : 1);
  });
  return { points, length: 96, values };
}

/** The same with noise of this standard deviation on every value. */
export function noisy(features, deviation, seed) {
  const noise = normalDraws(features.values.length, seed);
  return { ...features, values: features.values.map((value, i) => value + deviation * noise[i]) };
}

export function rowsOf({ length, values }, points) {
  return { points: points.length, length, values: new Float32Array(pickRows(values, length, points)) };
}

export function gap({ length, values }, a, b) {
  let squared = 0;
  for (let i = 0; i < length; i++) squared += (values[a * length + i] - values[b * length + i]) ** 2;
  return Math.sqrt(squared);
}

export const medianError = (positionsM, truthM, anchors) =>
  quantiles(scoredOnly(positionErrorsM(positionsM, truthM, anchors.unlabelled)), [0.5])[0];
