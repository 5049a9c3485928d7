import { concatenated, indicesUpTo, pickRows, putRows } from "../numeric/arrays.js";
import { permutation } from "../numeric/random.js";
import type { Neighbours } from "./neighbours.js";
import { knownPoints } from "./scores.js";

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

/** Labels the listed points with their rows of `positionsM` [points, 3]. */
export function anchorsAt(positionsM: Float64Array, labelled: Int32Array, dimensions: 2 | 3): Anchors {
  const indices = labelled.toSorted();
  const isAnchor = new Set(indices);
  return {
    dimensions,
    indices,
    positionsM: pickRows(positionsM, 3, indices, dimensions),
    unlabelled: indicesUpTo(positionsM.length / 3).filter((point) => !isAnchor.has(point)),
  };
}

/** Labels a random share of the known points [points, 3]. Under one key, a larger share includes a smaller one. */
export function drawAnchors(positionsM: Float64Array, share: number, dimensions: 2 | 3, key: number): Anchors {
  const known = knownPoints(positionsM, dimensions);
  const order = permutation(known.length, key).map((place) => known[place]);
  return anchorsAt(positionsM, order.slice(0, anchorCount(known.length, share)), dimensions);
}

/** The same anchors, with the listed points made unlabelled. */
export function withoutAnchors(anchors: Anchors, hidden: Int32Array): Anchors {
  const { dimensions, indices, positionsM, unlabelled } = anchors;
  const isHidden = new Set(hidden);
  const kept = indicesUpTo(indices.length).filter((place) => !isHidden.has(indices[place]));
  return {
    dimensions,
    indices: kept.map((place) => indices[place]),
    positionsM: pickRows(positionsM, dimensions, kept),
    unlabelled: concatenated([unlabelled, hidden]).toSorted(),
  };
}

/** [points, dimensions], with 0 for the unlabelled points. */
export function anchorsInPlace({ dimensions, indices, positionsM, unlabelled }: Anchors): Float64Array {
  return putRows(new Float64Array((indices.length + unlabelled.length) * dimensions), indices, positionsM);
}

/**
 * Fingerprinting: each unlabelled point at the mean of its `count` nearest anchors, which `nearest` lists for them,
 * weighted by inverse distance. Gives [points, dimensions], with the anchors at their own positions.
 */
export function placeAtNearestAnchors(anchors: Anchors, nearest: Neighbours, count: number): Float64Array {
  const { dimensions, unlabelled } = anchors;
  const placed = anchorsInPlace(anchors);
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
