import { columnMeans } from "./arrays.js";
import { type Eigenpair, symmetricEigen } from "./eigen.js";

/**
 * The affine map that takes the points `from` closest to the points `to` in least squares, both [points, dimensions].
 * Directions in which `from` has no extent are ignored.
 */
export function fitAffine(
  from: Float64Array,
  to: Float64Array,
  dimensions: number,
): (points: Float64Array) => Float64Array {
  const fromMean = columnMeans(from, dimensions);
  const toMean = columnMeans(to, dimensions);
  const along = (points: Float64Array, first: number, axis: readonly number[]): number =>
    axis.reduce((sum, weight, i) => sum + weight * (points[first + i] - fromMean[i]), 0);

  // Along its principal axes the regression splits into one slope for each.
  const terms = principalAxes(from, fromMean).map(({ vector: axis, value: sumOfSquares }) => {
    const slopes = new Float64Array(dimensions);
    for (let first = 0; first < from.length; first += dimensions) {
      const score = along(from, first, axis) / sumOfSquares;
      for (let i = 0; i < dimensions; i++) slopes[i] += score * (to[first + i] - toMean[i]);
    }
    return { axis, slopes };
  });
  return (points) =>
    points.map((_, index) => {
      const i = index % dimensions;
      return terms.reduce((sum, { axis, slopes }) => sum + slopes[i] * along(points, index - i, axis), toMean[i]);
    });
}

function principalAxes(points: Float64Array, means: Float64Array): Eigenpair[] {
  const size = means.length;
  const scatter = new Float64Array(size * size);
  points.forEach((value, index) => {
    const i = index % size;
    for (let j = 0; j < size; j++) scatter[i * size + j] += (value - means[i]) * (points[index - i + j] - means[j]);
  });
  const pairs = symmetricEigen(scatter, size);
  return pairs.filter(({ value }) => value > 1e-12 * pairs[0].value);
}
