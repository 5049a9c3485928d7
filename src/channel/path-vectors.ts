import { offsetsOf, sharableBuffer, sumOfSquares } from "../numeric/arrays.js";

/**
 * Complex vectors over a station's antennas, several for each point. Squared, an entry is a signal-to-noise ratio.
 * Point u owns vectors offsets[u] up to, but excluding, offsets[u + 1].
 */
export interface PathVectors {
  readonly antennas: number;
  /** [points + 1] */
  readonly offsets: Uint32Array;
  /** [vectors, antennas] as (re, im) */
  readonly values: Float32Array;
}

export function vectorsOf({ antennas, offsets, values }: PathVectors, point: number): Float32Array {
  return values.subarray(2 * antennas * offsets[point], 2 * antennas * offsets[point + 1]);
}

/** Of the points from `first` up to, but excluding, `end`. */
export function slicePoints({ antennas, offsets, values }: PathVectors, first: number, end: number): PathVectors {
  return {
    antennas,
    offsets: offsets.slice(first, end + 1).map((offset) => offset - offsets[first]),
    values: values.slice(2 * antennas * offsets[first], 2 * antennas * offsets[end]),
  };
}

/** From one list of vectors for each point. */
export function packVectors(antennas: number, byPoint: readonly Float32Array[]): PathVectors {
  const offsets = offsetsOf(byPoint.map((own) => own.length / (2 * antennas)));
  const values = new Float32Array(sharableBuffer(8 * antennas * offsets[byPoint.length]));
  byPoint.forEach((own, point) => values.set(own, 2 * antennas * offsets[point]));
  return { antennas, offsets, values };
}

/** Each point's vectors from all the parts, in their order. */
export function joinPaths(parts: readonly PathVectors[]): PathVectors {
  const { antennas } = parts[0];
  const offsets = parts[0].offsets.map((_, point) => parts.reduce((sum, part) => sum + part.offsets[point], 0));
  const values = new Float32Array(2 * antennas * offsets.at(-1)!);
  let filled = 0;
  for (let point = 0; point < offsets.length - 1; point++) {
    for (const part of parts) {
      const own = vectorsOf(part, point);
      values.set(own, filled);
      filled += own.length;
    }
  }
  return { antennas, offsets, values };
}

/** The links to one station as one: side by side, or added as in Eq. (2) if their paths were added as fields. */
export function combineLinks(parts: readonly PathVectors[], coherent: boolean): PathVectors {
  if (!coherent) return joinPaths(parts);
  return { ...parts[0], values: parts[0].values.map((_, i) => parts.reduce((sum, { values }) => sum + values[i], 0)) };
}

/** Each point's mean signal-to-noise ratio at one antenna. */
export function meanSnr(paths: PathVectors): Float64Array {
  return Float64Array.from(
    { length: paths.offsets.length - 1 },
    (_, point) => sumOfSquares(vectorsOf(paths, point)) / paths.antennas,
  );
}
