import { sum } from "d3-array";
import { columnMeans, indicesUpTo, pickRows, sharableBuffer } from "../numeric/arrays.js";

/** One vector for each point. The Euclidean distance between two is their dissimilarity. */
export interface Features {
  readonly points: number;
  /** At most 3, or a multiple of 8. */
  readonly length: number;
  /** [points, length] */
  readonly values: Float32Array;
}

/** Tables of the same points side by side, each times its factor, padded with zeros to a multiple of 8. */
export function joinColumns(parts: readonly Features[], factors: readonly number[] = []): Features {
  const { points } = parts[0];
  const length = 8 * Math.ceil(sum(parts, (part) => part.length) / 8);
  if (parts.length === 1 && parts[0].length === length && (factors[0] ?? 1) === 1) return parts[0];
  const values = new Float32Array(sharableBuffer(4 * points * length));
  let first = 0;
  for (const [index, part] of parts.entries()) {
    const [own, width, factor] = [part.values, part.length, factors[index] ?? 1];
    for (let point = 0; point < points; point++)
      for (let i = 0; i < width; i++) values[point * length + first + i] = factor * own[point * width + i];
    first += part.length;
  }
  return { points, length, values };
}

export function featuresOf({ length, values }: Features, point: number): Float32Array {
  return values.subarray(point * length, (point + 1) * length);
}

export function pickPoints(features: Features, points: ArrayLike<number>): Features {
  const { length } = features;
  const values = new Float32Array(points.length * length);
  for (let i = 0; i < points.length; i++) values.set(featuresOf(features, points[i]), i * length);
  return { points: points.length, length, values };
}

/** The first `dimensions` coordinates of positions [points, width], centred so that single precision holds them. */
export function positionFeatures(positionsM: Float64Array, width: number, dimensions: number = width): Features {
  const points = positionsM.length / width;
  const kept = pickRows(positionsM, width, indicesUpTo(points), dimensions);
  const centreM = columnMeans(kept, dimensions);
  return {
    points,
    length: dimensions,
    values: Float32Array.from(kept.map((value, i) => value - centreM[i % dimensions])),
  };
}
