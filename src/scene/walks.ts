// Random-waypoint walks over a roadmap of the users' own points, which keeps them where the users are.
import Flatbush from "flatbush";
import { least, max, range } from "d3-array";
import { permutation, streamKey, uniformDraws } from "../numeric/random.js";
import { addScaled, distance, subtract, type Vec3 } from "../numeric/vec3.js";
import { areaAround } from "./building.js";
import { obstacleTest } from "./obstacles.js";
import type { Surroundings } from "./surroundings.js";

export interface Roadmap {
  readonly places: readonly Vec3[];
  /** For each place, those that a clear straight line leads to. */
  readonly links: readonly (readonly number[])[];
  /** Where a walk may start; empty if there is nowhere to walk. */
  readonly starts: readonly number[];
  readonly isClear: (from: Vec3, to: Vec3) => boolean;
}

const MOST_PLACES = 4000;
const LINKS_TRIED = 8;
/** What stands this high is in the way, though the antenna may pass over it. */
const KNEE_M = 0.6;
/** No walk starts in a part of the roadmap that is smaller than this share of the largest. */
const LEAST_PART = 0.1;
/** A walker heads straight for a place up to this many links ahead. */
const LOOK_AHEAD = 8;

export function roadmapOf(
  { kind, scene, groundWithin, groundHeightM }: Surroundings,
  points: readonly Vec3[],
): Roadmap {
  const groundAt = groundWithin(areaAround(points));
  const distinct = [
    ...new Map(points.map((point) => [`${point[0].toFixed(2)} ${point[1].toFixed(2)}`, point])).values(),
  ];
  const sample = Array.from(permutation(distinct.length, 0).subarray(0, MOST_PLACES), (point) => distinct[point]);
  const outdoors = sample.filter(([x, y]) => groundAt([x, y]) !== "built");
  const isRoom = kind === "mesh" && outdoors.length < sample.length / 2;
  const places = isRoom ? sample : outdoors;

  const meetsFace = obstacleTest(scene);
  const knee = ([x, y, z]: Vec3): Vec3 => [x, y, Math.min(z, (groundHeightM([x, y]) ?? 0) + KNEE_M)];
  const isClear = (from: Vec3, to: Vec3): boolean =>
    !meetsFace(from, to) && (isRoom || !meetsFace(knee(from), knee(to)));
  const links = linksAmong(places, isClear);

  const partSizes = new Int32Array(places.length);
  for (const place of places.keys()) {
    const part = partSizes[place] > 0 ? [] : [...hopsFrom(links, place).keys()];
    for (const member of part) partSizes[member] = part.length;
  }
  const leastSize = Math.max(2, LEAST_PART * (max(partSizes) ?? 0));
  return { places, links, isClear, starts: range(places.length).filter((place) => partSizes[place] >= leastSize) };
}

function linksAmong(places: readonly Vec3[], isClear: Roadmap["isClear"]): number[][] {
  if (places.length === 0) return [];
  const index = new Flatbush(places.length);
  for (const [x, y] of places) index.add(x, y);
  index.finish();
  const links = places.map((): number[] => []);
  places.forEach(([x, y], place) => {
    for (const other of index.neighbors(x, y, LINKS_TRIED + 1)) {
      if (other === place || links[place].includes(other) || !isClear(places[place], places[other])) continue;
      links[place].push(other);
      links[other].push(place);
    }
  });
  return links;
}

/** The number of links to each place that can be reached, nearest first. */
function hopsFrom(links: Roadmap["links"], origin: number): Map<number, number> {
  const hops = new Map([[origin, 0]]);
  for (const [place, count] of hops) for (const next of links[place]) if (!hops.has(next)) hops.set(next, count + 1);
  return hops;
}

/** The corners of an endless walk from one random goal to the next. */
function* cornersOfWalk({ places, links, starts, isClear }: Roadmap, key: number): Generator<Vec3, never> {
  const pick = (choices: readonly number[], label: string | number): number =>
    choices[Math.floor(uniformDraws(1, streamKey(key, label))[0] * choices.length)];
  let here = pick(starts, "start");
  const reachable = [...hopsFrom(links, here).keys()];
  yield places[here];
  for (let leg = 0; ; leg++) {
    const goal = pick(reachable, leg);
    const hops = hopsFrom(links, goal);
    const onwardFrom = (place: number): number | undefined =>
      least(
        links[place].filter((next) => hops.get(next)! < hops.get(place)!),
        (next: number) => distance(places[next], places[goal]),
      );
    while (here !== goal) {
      const ahead: number[] = [];
      for (let next = onwardFrom(here); next !== undefined && ahead.length < LOOK_AHEAD; next = onwardFrom(next))
        ahead.push(next);
      here = ahead.findLast((next) => isClear(places[here], places[next])) ?? ahead[0];
      yield places[here];
    }
  }
}

/** [samples, 3], `stepM` apart along the way. */
export function walkM(roadmap: Roadmap, samples: number, stepM: number, key: number): Float64Array {
  const corners = cornersOfWalk(roadmap, key);
  const positionsM = new Float64Array(3 * samples);
  let [from, to] = [corners.next().value, corners.next().value];
  // Half a step in, so that it does not start on a point that the locator has seen.
  for (let sample = 0, alongM = stepM / 2; sample < samples; sample++, alongM += stepM) {
    while (alongM > distance(from, to)) {
      alongM -= distance(from, to);
      [from, to] = [to, corners.next().value];
    }
    positionsM.set(addScaled(from, alongM / distance(from, to), subtract(to, from)), 3 * sample);
  }
  return positionsM;
}
