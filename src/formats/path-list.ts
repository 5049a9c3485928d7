import { offsetsOf } from "../numeric/arrays.js";
import { cos, sin } from "../numeric/elementary.js";
import { fromDb, radians } from "../numeric/units.js";
import { directionOf } from "../numeric/vec3.js";

/** The paths of many links from one end. Link u owns paths offsets[u] up to, but excluding, offsets[u + 1]. */
export interface PathList {
  /** [links + 1] */
  readonly offsets: Uint32Array;
  /** [paths] amplitudes as (re, im), with the carrier's phase */
  readonly gains: Float32Array;
  /** [paths]; NaN where the file has none */
  readonly delaysS: Float64Array;
  /** [paths, 3] unit vectors from the sender, along the path */
  readonly departures: Float32Array;
  /** [paths, 3] unit vectors from the receiver, back along the path; NaN where the file has none */
  readonly arrivals: Float32Array;
}

/** A path as ray tracers list it. Azimuth turns from +x towards +y; elevation rises from the horizon. */
export type PathRow = readonly [
  phaseDeg: number,
  delayS: number,
  gainDb: number,
  arrivalAzimuthDeg: number,
  arrivalElevationDeg: number,
  departureAzimuthDeg: number,
  departureElevationDeg: number,
];

/** A power in dBm, less this, is a gain in dB: the tracers send one watt. */
export const WATT_DBM = 30;

/** `rowsOf` is asked for each link in turn, and must give as many rows as `counts` says. */
export function pathListOf(counts: ArrayLike<number>, rowsOf: (link: number) => readonly PathRow[]): PathList {
  const offsets = offsetsOf(counts);
  const paths = offsets[counts.length];
  const [gains, departures, arrivals] = [2, 3, 3].map((width) => new Float32Array(width * paths));
  const delaysS = new Float64Array(paths);
  for (let link = 0; link < counts.length; link++) {
    if (counts[link] === 0) continue;
    rowsOf(link).forEach(([phaseDeg, delayS, gainDb, ...anglesDeg], i) => {
      const path = offsets[link] + i;
      const amplitude = fromDb(gainDb / 2);
      gains[2 * path] = amplitude * cos(radians(phaseDeg));
      gains[2 * path + 1] = amplitude * sin(radians(phaseDeg));
      delaysS[path] = delayS;
      arrivals.set(directionOf(radians(anglesDeg[0]), radians(anglesDeg[1])), 3 * path);
      departures.set(directionOf(radians(anglesDeg[2]), radians(anglesDeg[3])), 3 * path);
    });
  }
  return { offsets, gains, delaysS, departures, arrivals };
}
