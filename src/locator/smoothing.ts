// Smooths estimates along their tracks, and counts where a track is lost.
import { least, max, median, range, sum } from "d3-array";
import { tracksOf } from "../chart/tracks.js";
import { pickRows } from "../numeric/arrays.js";
import { hypot, log, pow } from "../numeric/elementary.js";
import { filterTrack, type NoisyTrack, pullsOf } from "../numeric/track-filter.js";
import type { Located } from "./locator.js";
import { suspectsOf } from "./suspects.js";

export interface TimedEstimates extends Pick<Located, "positionsM" | "radii90M"> {
  readonly dimensions: 2 | 3;
  readonly timesS: Float64Array;
}

export interface Smoothed {
  /** [samples, dimensions] */
  readonly positionsM: Float64Array;
  /** [samples]: 1 for an estimate that was set aside as a gross error. */
  readonly offTrack: Uint8Array;
}

/** Its times are in usual steps, and its variances in that of the usual radius. */
interface Track extends NoisyTrack {
  readonly samples: Int32Array;
  /** [samples]: an estimate this near to the track is never set aside. */
  readonly tolerancesM: Float64Array;
  /** Only these may be set aside, so that setting one aside cannot unravel a turn. */
  readonly suspects: readonly number[];
}

interface WeighedTrack extends Track {
  readonly aside: ReadonlySet<number>;
}

interface Motion {
  readonly agility: number;
  /** What a variance of 1 is in m². */
  readonly unitM2: number;
}

/** Any two samples lie on a line. */
const FREE_SAMPLES = 2;
/** With fewer samples beyond those, noise cannot be told from motion. */
const LEAST_EVIDENCE = 4;
/** In standard deviations. */
const GROSS = 4;
const LEAST_TOLERANCE_M = 0.001;
const MOST_VARIANCE = 1e7;
const ROUNDS = 3;

/**
 * The radii weigh the estimates against each other: 0 stays put, and NaN counts as the usual radius. How much of a
 * radius is noise, up to all of it, and how freely the user moves, are both found by likelihood. So an error that neighbouring
 * estimates share is left as it is, and does not pass for noise that calls for cutting corners.
 */
export function smoothTracks(estimates: TimedEstimates): Smoothed {
  const { dimensions, timesS, radii90M } = estimates;
  const [positionsM, offTrack] = [estimates.positionsM.slice(), new Uint8Array(timesS.length)];
  const usualRadiusM = median(radii90M, (radiusM) => radiusM || undefined);
  const tracks = scaledTracks(estimates, usualRadiusM);
  // A normal error in the plane has 90 % within 2.15 standard deviations.
  const mostUnitM2 = ((usualRadiusM ?? Infinity) / 2) ** 2;
  let weighed = tracks.map((track) => weigh(track, new Map(track.suspects.map((at) => [at, Infinity]))));
  let motion = likeliestMotion(weighed, mostUnitM2);
  if (!motion) return { positionsM, offTrack };
  for (let round = 0; round < ROUNDS; round++) {
    weighed = tracks.map((track, i) => weigh(track, grossErrorsOf(track, weighed[i], motion!)));
    motion = likeliestMotion(weighed, mostUnitM2)!;
  }
  for (const track of weighed) {
    pullsOf(track, motion.agility).pulls.forEach((pull, at) => {
      const place = Math.floor(at / dimensions);
      positionsM[track.samples[place] * dimensions + (at % dimensions)] -= track.variances[place] * pull;
    });
    for (const at of track.aside) offTrack[track.samples[at]] = 1;
  }
  return { positionsM, offTrack };
}

function scaledTracks({ positionsM, radii90M, dimensions, timesS }: TimedEstimates, usualRadiusM: number = 1): Track[] {
  const orders = tracksOf(timesS).filter(({ length }) => length > FREE_SAMPLES);
  const usualStep = (gapOf: (a: number, b: number) => number): number =>
    median(orders.flatMap((order) => Array.from(order.subarray(1), (sample, i) => gapOf(order[i], sample)))) ?? 1;
  const stepS = usualStep((a, b) => timesS[b] - timesS[a]);
  const stepM = usualStep((a, b) =>
    hypot(...range(dimensions).map((axis) => positionsM[b * dimensions + axis] - positionsM[a * dimensions + axis])),
  );
  return orders.map((samples) => {
    const radiiM = pickRows(radii90M, 1, samples);
    // A sharp turn leaves a smooth track by up to a step.
    const tolerancesM = radiiM.map((radiusM) =>
      radiusM === 0 ? Infinity : Math.max(radiusM || 0, stepM, LEAST_TOLERANCE_M),
    );
    const track = {
      samples,
      dimensions,
      times: pickRows(timesS, 1, samples).map((timeS) => (timeS - timesS[samples[0]]) / stepS),
      positions: pickRows(positionsM, dimensions, samples),
      variances: radiiM.map((radiusM) => (Number.isNaN(radiusM) ? 1 : (radiusM / usualRadiusM) ** 2)),
    };
    return { ...track, tolerancesM, suspects: suspectsOf(track, tolerancesM) };
  });
}

/** The suspects that lie far from where the other estimates put them, each with its squared miss in units. */
function grossErrorsOf(track: Track, weighed: WeighedTrack, { agility, unitM2 }: Motion): Map<number, number> {
  const { dimensions, variances, tolerancesM, suspects } = track;
  const { pulls, precisions } = pullsOf(weighed, agility);
  const gross = new Map<number, number>();
  for (const at of suspects) {
    // Where the velocity changes by more than this from step to step, the others cannot vouch for a place.
    if (agility * unitM2 > tolerancesM[at] ** 2) continue;
    const missM = hypot(...pulls.subarray(at * dimensions, (at + 1) * dimensions)) / precisions[at];
    const ofOthers = Math.max(0, 1 / precisions[at] - weighed.variances[at]);
    if (missM > Math.max(tolerancesM[at], GROSS * Math.sqrt(unitM2 * (variances[at] + ofOthers))))
      gross.set(at, missM ** 2 / unitM2);
  }
  return gross;
}

/** As under Student's t, a gross error keeps a weak pull, which stops a track's end from running off on a tangent. */
function weigh(track: Track, squaredMisses: ReadonlyMap<number, number>): WeighedTrack {
  const variances = track.variances.slice();
  for (const [at, squared] of squaredMisses) variances[at] += Math.min(squared / 4, MOST_VARIANCE);
  return { ...track, variances, aside: new Set(squaredMisses.keys()) };
}

/** One motion for all tracks. For each agility the likeliest unit has a closed form, which leaves a search in one. */
function likeliestMotion(tracks: readonly WeighedTrack[], mostUnitM2: number): Motion | undefined {
  const evidence = sum(tracks, ({ times, aside }) => times.length - aside.size - FREE_SAMPLES);
  if (evidence < LEAST_EVIDENCE) return undefined;
  const tried = (decade: number): Motion & { decade: number; cost: number } => {
    const agility = pow(10, decade);
    let [squares, logarithms] = [0, 0];
    for (const track of tracks) {
      const { innovations, innovationVariances } = filterTrack(track, agility);
      for (let at = 0, seen = 0; at < innovationVariances.length; at++) {
        if (track.aside.has(at) || ++seen <= FREE_SAMPLES) continue;
        logarithms += log(innovationVariances[at]);
        for (let axis = 0; axis < track.dimensions; axis++)
          squares += innovations[at * track.dimensions + axis] ** 2 / innovationVariances[at] / track.dimensions;
      }
    }
    const unitM2 = Math.min(mostUnitM2, squares / evidence + Number.EPSILON ** 2);
    return { decade, agility, unitM2, cost: evidence * log(unitM2) + squares / unitM2 + logarithms };
  };
  let best = least(range(-10, 9, 2).map(tried), ({ cost }) => cost)!;
  for (const stride of [1, 0.5, 0.25, 0.125])
    best = least([best, tried(best.decade - stride), tried(best.decade + stride)], ({ cost }) => cost)!;
  return best;
}

export interface Dropouts {
  /** Of the steps whose error is known. */
  readonly share: number;
  /** Stretches of such steps in a row. */
  readonly runs: number;
  /** From a run's first step to the step after its last; at a track's end, one step more than it spans. */
  readonly longestS: number;
}

/** The steps whose error is above the threshold. Those with an error of NaN are passed over. */
export function dropoutsOf(errorsM: Float64Array, timesS: Float64Array, thresholdM: number = 10): Dropouts {
  const lengthsS: number[] = [];
  let [known, lost] = [0, 0];
  for (const track of tracksOf(timesS)) {
    let sinceS: number | undefined;
    track.forEach((sample, at) => {
      if (Number.isNaN(errorsM[sample])) return;
      known++;
      if (errorsM[sample] <= thresholdM) {
        sinceS = undefined;
        return;
      }
      lost++;
      if (sinceS === undefined) lengthsS.push(0);
      sinceS ??= timesS[sample];
      const stepS = Math.abs(timesS[track[at + 1] ?? track[at - 1] ?? sample] - timesS[sample]);
      lengthsS[lengthsS.length - 1] = timesS[sample] - sinceS + stepS;
    });
  }
  return { share: lost / Math.max(1, known), runs: lengthsS.length, longestS: max(lengthsS) ?? 0 };
}
