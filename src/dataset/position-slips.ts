// Positions that are well formed, but would give a wrong chart with a fine score.
import { range } from "d3-array";

/** A tenth of a degree is 11 km, and few surveys are under 10 cm wide. */
const WIDEST_DEGREES = 0.1;
/** A survey's own origin lies within this many of its widths. */
const FARTHEST_ORIGIN = 30;
const MOST_SHARE_AT_ZERO = 0.2;

export function degreesFault([x, y]: readonly { least: number; span: number }[]): string | undefined {
  const [width, offset] = [Math.max(x.span, y.span), Math.max(Math.abs(x.least), Math.abs(y.least))];
  if (!(width > 0 && width < WIDEST_DEGREES && offset > FARTHEST_ORIGIN * width && offset <= 360)) return undefined;
  const fix = "Convert it to metres east and north. If it is in metres, give --position-unit m.";
  return `lies within ${width.toPrecision(2)} of (${x.least.toFixed(3)}, ${y.least.toFixed(3)}), so it seems to be in degrees. ${fix}`;
}

/** An array that was made with zeros() and filled in part. Samples on a coarse grid repeat their other places too. */
export function zerosFault(valuesM: Float64Array, columns: number): string | undefined {
  const known = range(0, valuesM.length, columns).filter((at) => !Number.isNaN(valuesM[at]));
  const others = known.filter((at) => valuesM.subarray(at, at + columns).some(Boolean));
  const zeros = known.length - others.length;
  if (zeros <= MOST_SHARE_AT_ZERO * known.length) return undefined;
  const places = new Set(others.map((at) => valuesM.subarray(at, at + columns).join())).size;
  if (!(zeros > (10 * others.length) / places)) return undefined;
  const fix = "Write NaN where a position is unknown. If they were taken there, shift all the positions.";
  return `puts ${zeros} of ${known.length} samples at exactly 0. ${fix}`;
}
