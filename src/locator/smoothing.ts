// Smooths estimates along their tracks, and counts where a track is lost.
import { least, max, median, range } from "d3-array";
import { tracksOf } from "../chart/tracks.js";
import { pickRows } from "../numeric/arrays.js";
import { filterTrack, type NoisyTrack, pullsOf } from "../numeric/track-filter.js";
import type { Located } from "./locator.js";

export interface TimedEstimates extends Located {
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
/** The longest run of gross errors that is recognised. */
const LONGEST_RUN = 5;
/** In standard deviations. */
const GROSS = 4;
/** The variance of an estimate that is set aside, over its own. */
const SET_ASIDE = 1e7;
const MOST_ROUNDS = 8;

/**
 * The radii weigh the estimates against each other: 0 stays put, and NaN counts as the usual radius. How much of a
 * radius is noise, and how freely the user moves, are both found by likelihood. So an error that neighbouring
 * estimates share is left as it is, and does not pass for noise that calls for cutting corners.
 */
export function smoothTracks(estimates: TimedEstimates): Smoothed {
  const { dimensions, timesS } = estimates;
  const [positionsM, offTrack] = [estimates.positionsM.slice(), new Uint8Array(timesS.length)];
  const tracks = scaledTracks(estimates);
  const suspects = tracks.map(suspectsOf);
  let aside = suspects;
  for (let round = 1; ; round++) {
    const trusted = tracks.map((track, i) => without(track, aside[i]));
    const motion = likeliestMotion(trusted, aside);
    if (!motion) return { positionsM, offTrack };
    const fits = trusted.map((track) => pullsOf(track, motion.agility));
    const gross = tracks.map(({ variances, tolerancesM }, i) =>
      suspects[i].filter((at) => {
        const { pulls, precisions } = fits[i];
        const missM = Math.hypot(...pulls.subarray(at * dimensions, (at + 1) * dimensions)) / precisions[at];
        const ofOthers = Math.max(0, 1 / precisions[at] - trusted[i].variances[at]);
        return missM > Math.max(tolerancesM[at], GROSS * Math.sqrt(motion.unitM2 * (variances[at] + ofOthers)));
      }),
    );
    if (round < MOST_ROUNDS && gross.some((own, i) => own.join() !== aside[i].join())) {
      aside = gross;
      continue;
    }
    trusted.forEach(({ samples, variances }, i) => {
      fits[i].pulls.forEach((pull, at) => {
        const place = Math.floor(at / dimensions);
        positionsM[samples[place] * dimensions + (at % dimensions)] -= variances[place] * pull;
      });
      for (const at of aside[i]) offTrack[samples[at]] = 1;
    });
    return { positionsM, offTrack };
  }
}

function scaledTracks({ positionsM, radii90M, dimensions, timesS }: TimedEstimates): Track[] {
  const orders = tracksOf(timesS).filter(({ length }) => length > FREE_SAMPLES);
  const usualStep = (gapOf: (a: number, b: number) => number): number =>
    median(orders.flatMap((order) => Array.from(order.subarray(1), (sample, i) => gapOf(order[i], sample)))) ?? 1;
  const stepS = usualStep((a, b) => timesS[b] - timesS[a]);
  const stepM = usualStep((a, b) =>
    Math.hypot(
      ...range(dimensions).map((axis) => positionsM[b * dimensions + axis] - positionsM[a * dimensions + axis]),
    ),
  );
  const usualRadiusM = median(radii90M, (radiusM) => radiusM || undefined) ?? 1;
  return orders.map((samples) => {
    const radiiM = pickRows(radii90M, 1, samples);
    return {
      samples,
      dimensions,
      times: pickRows(timesS, 1, samples).map((timeS) => (timeS - timesS[samples[0]]) / stepS),
      positions: pickRows(positionsM, dimensions, samples),
      variances: radiiM.map((radiusM) => (Number.isNaN(radiusM) ? 1 : (radiusM / usualRadiusM) ** 2)),
      // A sharp turn leaves a smooth track by up to a step.
      tolerancesM: radiiM.map((radiusM) => (radiusM === 0 ? Infinity : Math.max(radiusM || 0, stepM))),
    };
  });
}

/** The estimates far from the running median, which follows stops and starts but no short run of gross errors. */
function suspectsOf({ times, positions, dimensions, tolerancesM }: Track): number[] {
  const width = Math.min(times.length, 2 * LONGEST_RUN + 1);
  const window = new Float64Array(width);
  const suspects = range(times.length).filter((at) => {
    const first = Math.max(0, Math.min(at - LONGEST_RUN, times.length - width));
    const offsetsM = range(dimensions).map((axis) => {
      for (let i = 0; i < width; i++) window[i] = positions[(first + i) * dimensions + axis];
      return window.sort()[width >> 1] - positions[at * dimensions + axis];
    });
    return Math.hypot(...offsetsM) > tolerancesM[at];
  });
  return times.length - suspects.length > FREE_SAMPLES ? suspects : [];
}

function without(track: Track, aside: readonly number[]): Track {
  const variances = track.variances.slice();
  for (const at of aside) variances[at] = SET_ASIDE * Math.max(1, variances[at]);
  return { ...track, variances };
}

/** One motion for all tracks. For each agility the likeliest unit has a closed form, which leaves a search in one. */
function likeliestMotion(tracks: readonly Track[], aside: readonly (readonly number[])[]): Motion | undefined {
  const evidence = tracks.reduce((total, { times }, i) => total + times.length - aside[i].length - FREE_SAMPLES, 0);
  if (evidence < LEAST_EVIDENCE) return undefined;
  const tried = (decade: number): Motion & { decade: number; cost: number } => {
    const agility = 10 ** decade;
    let [squares, logarithms] = [0, 0];
    tracks.forEach((track, i) => {
      const { innovations, innovationVariances } = filterTrack(track, agility);
      const isAside = new Set(aside[i]);
      for (let at = 0, seen = 0; at < innovationVariances.length; at++) {
        if (isAside.has(at) || ++seen <= FREE_SAMPLES) continue;
        logarithms += Math.log(innovationVariances[at]);
        for (let axis = 0; axis < track.dimensions; axis++)
          squares += innovations[at * track.dimensions + axis] ** 2 / innovationVariances[at] / track.dimensions;
      }
    });
    return { decade, agility, unitM2: squares / evidence, cost: evidence * Math.log(squares) + logarithms };
  };
  let best = least(range(-10, 4).map(tried), ({ cost }) => cost)!;
  for (const stride of [0.5, 0.25, 0.125])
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
