import type { Floats } from "../formats/number-types.js";
import { hypot } from "../numeric/elementary.js";
import type { Channels } from "./channels.js";

const PROBES = 8;
/** Of the largest entry: enough for single precision, and for text with five digits. */
const TOLERANCE = 1e-4;

/** Whether matrices that were read as covariances are such, judged by most of a few that are finite and not zero. */
export function holdsCovariances({ samples, signals: [{ width }], read }: Channels): boolean {
  let votes = 0;
  // Users whom no path reaches can fill long stretches, so this looks at more until some count.
  for (let probes = PROBES; votes === 0 && probes <= PROBES ** 3; probes *= PROBES) {
    const count = Math.min(probes, samples);
    for (let probe = 0; probe < count; probe++) {
      const sample = Math.floor((probe * samples) / count);
      for (const { values } of read(sample, sample + 1)) votes += voteOf(values, width);
    }
  }
  return votes > 0;
}

function voteOf(matrix: Floats, side: number): -1 | 0 | 1 {
  const slack = TOLERANCE * (matrix as Float64Array).reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!(slack > 0 && slack < Infinity)) return 0;
  const at = (row: number, column: number): number => 2 * (row * side + column);
  for (let row = 0; row < side; row++) {
    for (let column = 0; column <= row; column++) {
      const [lower, upper] = [at(row, column), at(column, row)];
      if (hypot(matrix[lower] - matrix[upper], matrix[lower + 1] + matrix[upper + 1]) > slack) return -1;
      // A table of distances is symmetric too, but has no weight on its diagonal.
      const bound = (matrix[at(row, row)] + matrix[at(column, column)]) / 2;
      if (hypot(matrix[lower], matrix[lower + 1]) > bound + 2 * slack) return -1;
    }
  }
  return 1;
}
