import { pickRows } from "../numeric/arrays.js";
import { permutation } from "../numeric/random.js";
import type { Neighbours } from "./neighbours.js";

/** All that a locator may know about positions. */
export interface Anchors {
  readonly dimensions: 2 | 3;
  /** The labelled points, ascending. */
  readonly indices: Int32Array;
  /** [anchors, dimensions] */
  readonly positionsM: Float64Array;
  /** The other points, ascending. */
  readonly unlabelled: Int32Array;
}

export function anchorCount(points: number, share: number): number {
  return Math.round(points * share);
}

/** Labels a random share of the points [points, 3]. */
export function drawAnchors(positionsM: Float64Array, share: number, dimensions: 2 | 3, key: number): Anchors {
  const order = permutation(positionsM.length / 3, key);
  const count = anchorCount(order.length, share);
  const indices = order.slice(0, count).sort();
  return {
    dimensions,
    indices,
    positionsM: pickRows(positionsM, 3, indices, dimensions),
    unlabelled: order.slice(count).sort(),
  };
}

/**
 * Fingerprinting: each unlabelled point at the mean of its `count` nearest anchors, which `nearest` lists for them,
 * weighted by inverse distance. Gives [points, dimensions], with the anchors at their own positions.
 */
export function placeAtNearestAnchors(anchors: Anchors, nearest: Neighbours, count: number): Float64Array {
  const { dimensions, indices, unlabelled } = anchors;
  const placed = new Float64Array((indices.length + unlabelled.length) * dimensions);
  indices.forEach((point, i) =>
    placed.set(anchors.positionsM.subarray(i * dimensions, (i + 1) * dimensions), point * dimensions),
  );
  unlabelled.forEach((point, query) => {
    const first = query * nearest.width;
    // Anchors that match exactly share all the weight.
    const weightOf = (rank: number): number =>
      nearest.distances[first + rank] > 0 ? nearest.distances[first] / nearest.distances[first + rank] : 1;
    let total = 0;
    for (let rank = 0; rank < count; rank++) total += weightOf(rank);
    for (let rank = 0; rank < count; rank++) {
      const anchor = nearest.indices[first + rank];
      for (let axis = 0; axis < dimensions; axis++)
        placed[point * dimensions + axis] += (placed[anchor * dimensions + axis] * weightOf(rank)) / total;
    }
  });
  return placed;
}
