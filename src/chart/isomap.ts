// Isomap from landmarks: classical scaling of their geodesic distances, the other points by triangulation, then stress.
import { columnMeans, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { symmetricEigen } from "../numeric/eigen.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import { fitToAnchors } from "./fit-to-anchors.js";
import { type Geodesics, type GeodesicSettings, geodesicsOf, STRESS_SOFTENING } from "./geodesics.js";
import type { Placer, Space } from "./learner.js";

export interface IsomapSettings extends GeodesicSettings {
  /** Rounds of stress majorisation after classical scaling. */
  readonly stressRounds?: number;
}

const DEFAULT_STRESS_ROUNDS = 20;

export function learnIsomap(space: Space, settings: IsomapSettings, key: number): Placer {
  const layout = isomapLayout(space, settings, key);
  return fitToAnchors(pickRows(layout, 4, indicesUpTo(space.features.points), space.dimensions));
}

/** [points, 4], in units of the mean geodesic. */
export function isomapLayout(space: Space, settings: IsomapSettings, key: number): Float32Array {
  const geodesics = geodesicsOf(space, settings, key);
  const { landmarks, toLandmarks } = geodesics;
  return inWorkspace((kernel) => {
    const positions = KernelArray.of(classicalScaling(geodesics, space.dimensions));
    kernel.reduceStress(
      positions.address,
      toLandmarks.points,
      upload(landmarks),
      landmarks.length,
      upload(toLandmarks.values),
      STRESS_SOFTENING,
      settings.stressRounds ?? DEFAULT_STRESS_ROUNDS,
    );
    return positions.copy();
  });
}

/** A layout [points, 4]. */
function classicalScaling({ landmarks, toLandmarks }: Geodesics, dimensions: number): Float32Array {
  const { points, length, values } = toLandmarks;
  const squares = pickRows(values, length, landmarks).map((distance) => distance ** 2);
  const means = columnMeans(squares, length);
  const [grandMean] = columnMeans(means, 1);
  const products = squares.map(
    (square, i) => (means[i % length] + means[Math.floor(i / length)] - square - grandMean) / 2,
  );

  const layout = new Float32Array(4 * points);
  leadingAxes(products, length, dimensions).forEach((weights, axis) => {
    for (let point = 0; point < points; point++) {
      let sum = 0;
      for (let i = 0; i < length; i++) sum += weights[i] * (means[i] - values[point * length + i] ** 2);
      layout[4 * point + axis] = sum / 2;
    }
  });
  return layout;
}

/** Eigenvectors over the roots of their eigenvalues, largest first. Those with no extent are left out. */
function leadingAxes(symmetric: Float64Array, size: number, count: number): number[][] {
  return symmetricEigen(symmetric, size)
    .filter(({ value }) => value > 1e-5 * size)
    .slice(0, count)
    .map(({ value, vector }) => vector.map((entry) => entry / Math.sqrt(value)));
}
