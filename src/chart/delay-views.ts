// Features from impulse responses. Each gives [samples, length], in which Euclidean distance is the dissimilarity.
import type { DelayWindow } from "../channel/delay-window.js";
import { matrixLength, sumProjectors } from "../channel/spectra.js";
import { indicesUpTo, sumOfSquares } from "../numeric/arrays.js";
import { cos } from "../numeric/elementary.js";

/** A larger array counts as several of this size, which keeps the features' length linear in the antennas. */
const MOST_JOINT_ANTENNAS = 32;

function groupsOf(antennas: number): { groups: number; size: number } {
  const groups = Math.ceil(antennas / MOST_JOINT_ANTENNAS);
  return { groups, size: Math.ceil(antennas / groups) };
}

export function angleDelayLength(antennas: number, taps: number): number {
  const { groups, size } = groupsOf(antennas);
  return taps * groups * matrixLength(size);
}

/** Its squared distance is the angle-delay-profile dissimilarity: the sum over taps of 1 − |aᴴ·b|² / (‖a‖²·‖b‖²). */
export function angleDelay({ antennas, values }: DelayWindow): Float32Array {
  const { groups, size } = groupsOf(antennas);
  const count = (groups * values.length) / (2 * antennas);
  const vectors = new Float32Array(2 * size * count);
  for (let term = 0; term < count; term++) {
    const row = 2 * antennas * Math.floor(term / groups);
    const first = row + 2 * size * (term % groups);
    const own = values.subarray(first, Math.min(first + 2 * size, row + 2 * antennas));
    const norm = Math.sqrt(sumOfSquares(own)) || 1;
    for (let i = 0; i < own.length; i++) vectors[2 * size * term + i] = own[i] / norm;
  }
  const offsets = Uint32Array.from(indicesUpTo(count + 1));
  return sumProjectors({ antennas: size, offsets, vectors }, new Float64Array(count).fill(Math.SQRT1_2));
}

/** The root of each tap's share of the power. */
export function delayProfile({ antennas, taps, values, meanDelays }: DelayWindow): Float32Array {
  const tapOf = (at: number, count: number): Float64Array =>
    values.subarray(2 * antennas * at, 2 * antennas * (at + count));
  const totals = meanDelays.map((_, sample) => sumOfSquares(tapOf(sample * taps, taps)) || 1);
  return new Float32Array(meanDelays.length * taps).map((_, at) =>
    Math.sqrt(sumOfSquares(tapOf(at, 1)) / totals[Math.floor(at / taps)]),
  );
}

/** [samples, 2]: delays that wrap round, as points on a circle. */
export function onCircle(delays: Float64Array): Float32Array {
  return new Float32Array(2 * delays.length).map((_, at) => cos(2 * Math.PI * (delays[at >> 1] - (at % 2) / 4)));
}
