import { range, sort } from "d3-array";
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
 * Exactly `count` points of a square grid over the open ground, row by row from the south-west.
 * Gives no point if there is no such ground.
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

  // Bracket the widest pitch that gives enough points, then bisect for the fewest to spare.
  const longestM = Math.max(east - west, north - south);
  const firstPitchM = Math.max(Math.sqrt(((east - west) * (north - south)) / count), longestM / count);
  let [pitchM, tooWideM] = [firstPitchM, 2 * longestM];
  let spread = lay(pitchM);
  while (spread.points.length < count) {
    tooWideM = pitchM;
    pitchM *= Math.max(0.5, 0.99 * Math.sqrt(spread.points.length / count));
    if ((tooWideM / firstPitchM) ** 2 < LEAST_OPEN_SHARE) return { ...spread, points: [] };
    spread = lay(pitchM);
  }
  for (let step = 0; step < REFINEMENTS && spread.points.length > 1.002 * count; step++) {
    const middleM = Math.min((pitchM + tooWideM) / 2, (pitchM * spread.points.length) / count);
    const trial = lay(middleM);
    if (trial.points.length < count) tooWideM = middleM;
    else [pitchM, spread] = [middleM, trial];
  }
  // The spare points go from the area's rim, at even steps, where they leave no hole.
  const rimGapM = ([x, y]: Point2): number => Math.floor(Math.min(x - west, east - x, y - south, north - y) / pitchM);
  const spare = spread.points.length - count;
  const byRim = sort(spread.points, rimGapM);
  const rim = byRim.filter((point) => rimGapM(point) <= rimGapM(byRim[Math.max(0, spare - 1)]));
  const dropped = new Set(range(spare).map((i) => rim[Math.floor(((i + 0.5) * rim.length) / spare)]));
  return { ...spread, points: spread.points.filter((point) => !dropped.has(point)) };
}

/** Evenly spaced values, centred between the ends and rounded to 0.1 mm so that files repeat them exactly. */
function ticks(from: number, to: number, pitch: number): number[] {
  const count = Math.max(1, Math.round((to - from) / pitch));
  return Array.from(
    { length: count },
    (_, i) => Math.round(1e4 * ((from + to) / 2 + (i - (count - 1) / 2) * pitch)) / 1e4,
  );
}
