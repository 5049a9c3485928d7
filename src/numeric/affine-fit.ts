import { columnMeans } from "./arrays.js";
import { inWorkspace, KernelArray, upload } from "./workspace.js";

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
  const terms = principalAxes(from, fromMean).map(({ axis, sumOfSquares }) => {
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

function principalAxes(points: Float64Array, means: Float64Array): { axis: number[]; sumOfSquares: number }[] {
  const size = means.length;
  const scatter = new Float64Array(2 * size * size);
  points.forEach((value, index) => {
    const i = index % size;
    for (let j = 0; j < size; j++)
      scatter[2 * (i * size + j)] += (value - means[i]) * (points[index - i + j] - means[j]);
  });
  return inWorkspace((kernel) => {
    const values = new KernelArray(Float64Array, size);
    const vectors = new KernelArray(Float64Array, scatter.length);
    kernel.hermitianEigen(upload(scatter), size, values.address, vectors.address);
    const largest = Math.max(...values.view());
    return Array.from(values.view(), (sumOfSquares, k) => ({
      axis: Array.from(means, (_, i) => vectors.view()[2 * (k * size + i)]),
      sumOfSquares,
    })).filter(({ sumOfSquares }) => sumOfSquares > 1e-12 * largest);
  });
}
