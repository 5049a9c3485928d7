import type { Area, Point2 } from "./building.js";
import type { Ground } from "./surroundings.js";

export interface Spread {
  readonly points: readonly Point2[];
  /** Grid points in closed courtyards, whether or not they are among `points`. */
  readonly inCourtyards: number;
}

// Below this share of usable ground, the area counts as having none.
const LEAST_OPEN_SHARE = 0.005;
const REFINEMENTS = 12;

/**
 * Exactly `count` points of a square grid over the open ground, row by row from the south-west; the last row may
 * stop short. Gives no point if there is no such ground.
 */
export function spreadUsers(
  area: Area,
  count: number,
  groundAt: (point: Point2) => Ground,
  courtyards: boolean,
): Spread {
  const [west, south, east, north] = area;
  const lay = (pitchM: number): Spread => {
    const points: Point2[] = [];
    let inCourtyards = 0;
    for (const y of ticks(south, north, pitchM)) {
      for (const x of ticks(west, east, pitchM)) {
        const ground = groundAt([x, y]);
        if (ground === "courtyard") inCourtyards++;
        if (ground === "street" || (ground === "courtyard" && courtyards)) points.push([x, y]);
      }
    }
    return { points, inCourtyards };
  };

  // Shrink the pitch until the grid holds enough points, then bisect for the fewest to spare.
  const openPitchM = Math.sqrt(((east - west) * (north - south)) / count);
  let tooWideM = 1.05 * openPitchM;
  let pitchM = openPitchM;
  let spread = lay(pitchM);
  while (spread.points.length < count) {
    tooWideM = pitchM;
    pitchM *= Math.max(0.5, 0.99 * Math.sqrt(spread.points.length / count));
    if ((tooWideM / openPitchM) ** 2 < LEAST_OPEN_SHARE) return { ...spread, points: [] };
    spread = lay(pitchM);
  }
  for (let step = 0; step < REFINEMENTS && spread.points.length > 1.002 * count; step++) {
    const middleM = (pitchM + tooWideM) / 2;
    const trial = lay(middleM);
    if (trial.points.length < count) tooWideM = middleM;
    else [pitchM, spread] = [middleM, trial];
  }
  return { ...spread, points: spread.points.slice(0, count) };
}

/** Evenly spaced values, centred between the ends and rounded to 0.1 mm so that files repeat them exactly. */
function ticks(from: number, to: number, pitch: number): number[] {
  const count = Math.max(1, Math.round((to - from) / pitch));
  return Array.from(
    { length: count },
    (_, i) => Math.round(1e4 * ((from + to) / 2 + (i - (count - 1) / 2) * pitch)) / 1e4,
  );
}
