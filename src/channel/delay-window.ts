import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Signal, SignalRows } from "./recording.js";

/** The part of each sample's impulse response that lies around its mean delay, whatever the receiver's clock added. */
export interface DelayWindow {
  readonly antennas: number;
  readonly taps: number;
  /** [samples, taps, antennas] as (re, im) */
  readonly values: Float64Array;
  /** [samples]: the mean delay, as a share of the span after which delays wrap round. */
  readonly meanDelays: Float64Array;
}

const MOST_TAPS = 16;
/** Echoes trail, so fewer taps come before the mean delay than after it. */
const LEADING_SHARE = 3 / 8;
const FEWEST_ROWS = 4;

export function hasDelays({ kind, rows = 0 }: Signal): boolean {
  return (kind === "subcarriers" || kind === "taps") && rows >= FEWEST_ROWS;
}

export function windowLength({ rows }: Signal): number {
  return Math.min(MOST_TAPS, rows!);
}

export function delayWindowOf(signal: Signal, { offsets, values }: SignalRows): DelayWindow {
  const [samples, antennas, taps] = [offsets.length - 1, signal.width, windowLength(signal)];
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float64Array, 2 * samples * taps * antennas);
    const meanDelays = new KernelArray(Float64Array, samples);
    kernel.windowTaps(
      out.address,
      meanDelays.address,
      upload(values),
      values instanceof Float64Array,
      samples,
      signal.rows!,
      antennas,
      signal.kind === "subcarriers",
      taps,
      Math.floor(LEADING_SHARE * taps),
    );
    return { antennas, taps, values: out.copy(), meanDelays: meanDelays.copy() };
  });
}
