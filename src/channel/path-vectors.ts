import { offsetsOf } from "../numeric/arrays.js";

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

/** How traced gains become received amplitudes. */
export interface LinkBudget {
  readonly wavelengthM: number;
  /** Transmitted power over the noise power at one antenna. */
  readonly transmitSnr: number;
  /** Whether each link is divided by the root of its number of paths, as in Eq. (5). */
  readonly normalisePaths: boolean;
}

export function linkScale({ normalisePaths }: LinkBudget, pathCount: number): number {
  return normalisePaths ? 1 / Math.sqrt(pathCount) : 1;
}

function valuesOf({ antennas, offsets, values }: PathVectors, point: number): Float32Array {
  return values.subarray(2 * antennas * offsets[point], 2 * antennas * offsets[point + 1]);
}

/** Each point's vectors from all the parts, in their order. */
export function joinPaths(parts: readonly PathVectors[]): PathVectors {
  const { antennas } = parts[0];
  const offsets = parts[0].offsets.map((_, point) => parts.reduce((sum, part) => sum + part.offsets[point], 0));
  const values = new Float32Array(2 * antennas * offsets.at(-1)!);
  let filled = 0;
  for (let point = 0; point < offsets.length - 1; point++) {
    for (const part of parts) {
      const own = valuesOf(part, point);
      values.set(own, filled);
      filled += own.length;
    }
  }
  return { antennas, offsets, values };
}

/** One vector for each point: the channel h of Eq. (2). */
export function sumPaths(paths: PathVectors): PathVectors {
  const points = paths.offsets.length - 1;
  const width = 2 * paths.antennas;
  const values = new Float32Array(points * width);
  for (let point = 0; point < points; point++) {
    const own = valuesOf(paths, point);
    for (let i = 0; i < own.length; i++) values[point * width + (i % width)] += own[i];
  }
  return { antennas: paths.antennas, offsets: offsetsOf(new Uint8Array(points).fill(1)), values };
}

/** Each point's mean signal-to-noise ratio at one antenna, with its paths added in power. */
export function meanSnr(paths: PathVectors): Float64Array {
  return Float64Array.from(
    { length: paths.offsets.length - 1 },
    (_, point) => valuesOf(paths, point).reduce((sum, value) => sum + value * value, 0) / paths.antennas,
  );
}
