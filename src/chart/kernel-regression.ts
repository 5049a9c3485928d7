// Kernel regression on a point's nearest neighbours alone, so that its cost does not grow with their number.
import { streamKey } from "../numeric/random.js";
import { putRows } from "../numeric/arrays.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import { type Anchors, anchorsInPlace } from "./anchors.js";
import { type Features, joinColumns } from "./features.js";
import type { Placer, Space } from "./learner.js";
import { findNeighbours, type Neighbours } from "./neighbours.js";
import { remembered } from "./remembered.js";

export interface LocalFit {
  readonly neighbours: number;
  /** Whether position is taken as linear in the features (the kernel −d²), or as rougher (−d^1.5). */
  readonly linear: boolean;
  /** The ridge, as a share of the neighbours' mean square distance. */
  readonly nugget: number;
}

export const KERNEL_FIT: LocalFit = { neighbours: 16, linear: false, nugget: 0.01 };

/** [queries, neighbours.width]: for the listed rows of `features`, weights on their neighbours that sum to 1. */
export function localWeights(
  features: Features,
  queries: Int32Array,
  members: Features,
  { indices, width }: Neighbours,
  { linear, nugget }: LocalFit,
): Float32Array {
  const [own, others] = [features, members].map((table) => joinColumns([table]));
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, indices.length);
    const points = upload(own.values);
    const lookedUp = members === features ? points : upload(others.values);
    const neighbours = [upload(indices), width] as const;
    kernel.localWeights(
      out.address,
      points,
      upload(queries),
      queries.length,
      lookedUp,
      own.length,
      ...neighbours,
      linear,
      nugget,
    );
    return out.copy();
  });
}

/** [queries, dimensions]: the weighted sums of the neighbours' positions. */
export function weightedPositionsM(
  { indices, width }: Neighbours,
  weights: Float32Array,
  positionsM: Float64Array,
  dimensions: number,
): Float64Array {
  const sumsM = new Float64Array((indices.length / width) * dimensions);
  for (let first = 0, at = 0; first < indices.length; first += width) {
    // About the nearest one, or rounding in the weights would show in coordinates as large as UTM's.
    for (let axis = 0; axis < dimensions; axis++, at++) {
      const nearestM = positionsM[indices[first] * dimensions + axis];
      sumsM[at] = nearestM;
      for (let i = first + 1; i < first + width; i++)
        sumsM[at] += weights[i] * (positionsM[indices[i] * dimensions + axis] - nearestM);
    }
  }
  return sumsM;
}

/** [queries, dimensions]: each of the listed points from the nearest anchors other than itself. */
export function regressOnAnchors(features: Features, anchors: Anchors, queries: Int32Array, key: number): Float64Array {
  const others = anchors.indices.length - Number(anchors.indices.includes(queries[0]));
  const request = { queries, members: anchors.indices, wanted: Math.min(KERNEL_FIT.neighbours, others) };
  const [nearest] = findNeighbours(features, [request], streamKey(key, "ties"));
  const weights = localWeights(features, queries, features, nearest, KERNEL_FIT);
  return weightedPositionsM(nearest, weights, anchorsInPlace(anchors), anchors.dimensions);
}

export function kernelPositionsM(features: Features, anchors: Anchors, key: number): Float64Array {
  return remembered([features, anchors], `kernel regression/${key}`, () =>
    putRows(anchorsInPlace(anchors), anchors.unlabelled, regressOnAnchors(features, anchors, anchors.unlabelled, key)),
  );
}

export function learnKernelRegression({ features }: Space, _settings: unknown, key: number): Placer {
  return (anchors) => kernelPositionsM(features, anchors, key);
}
