// Which estimates of a track may be gross errors, judged without any model of the motion.
import { range } from "d3-array";
import { hypot } from "../numeric/elementary.js";
import type { NoisyTrack } from "../numeric/track-filter.js";
import { gapsM } from "./errors.js";

/** More estimates than this that agree with each other are taken at their word. */
const LONGEST_RUN = 5;

/** Those in short runs between jumps that also lie off the running median. None where most would be: that is no track. */
export function suspectsOf(track: NoisyTrack, tolerancesM: Float64Array): number[] {
  const suspects = inShortRuns(track, tolerancesM).filter((at) => offMedianM(track, at) > tolerancesM[at]);
  return 2 * suspects.length < track.times.length ? suspects : [];
}

function inShortRuns({ times, positions, dimensions }: NoisyTrack, tolerancesM: Float64Array): number[] {
  const stepsM = gapsM(positions.subarray(dimensions), positions, dimensions);
  const isJump = (step: number): boolean => stepsM[step] > 2 * Math.min(tolerancesM[step], tolerancesM[step + 1]);
  const starts = [0, ...range(1, times.length).filter((at) => isJump(at - 1)), times.length];
  return starts.slice(1).flatMap((end, i) => (end - starts[i] <= LONGEST_RUN ? range(starts[i], end) : []));
}

/** A running median follows stops and starts, but no short run. */
function offMedianM({ times, positions, dimensions }: NoisyTrack, at: number): number {
  const width = Math.min(times.length, 2 * LONGEST_RUN + 1);
  const first = Math.max(0, Math.min(at - LONGEST_RUN, times.length - width));
  const offsetsM = range(dimensions).map((axis) => {
    const window = Float64Array.from({ length: width }, (_, i) => positions[(first + i) * dimensions + axis]);
    return window.sort()[width >> 1] - positions[at * dimensions + axis];
  });
  return hypot(...offsetsM);
}
