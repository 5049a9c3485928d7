import { normalDraws } from "../../src/numeric/random.js";
import { uniformSource } from "./world.js";

/** Smooth features of positions in a square, some of them a million times fainter. */
export function smoothField(points, sideM, seed, faintShare = 0) {
  const uniform = uniformSource(seed);
  const truthM = Float64Array.from({ length: 3 * points }, (_, i) => (i % 3 === 2 ? 1.5 : uniform(0, sideM)));
  const waves = normalDraws(3 * 96, seed);
  const values = Float32Array.from({ length: points * 96 }, (_, i) => {
    const [point, k] = [Math.floor(i / 96), i % 96];
    const phase =
      (3 * (waves[3 * k] * truthM[3 * point] + waves[3 * k + 1] * truthM[3 * point + 1])) / sideM +
      9 * waves[3 * k + 2];
    return Math.cos(phase) * (point < faintShare * points ? 1e-6 : 1);
  });
  return { truthM, features: { points, length: 96, values } };
}
