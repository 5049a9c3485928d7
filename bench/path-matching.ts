// Holds two tracers' paths against each other, and single paths against the scene by brute force.
import { group } from "d3-array";
import { power, times } from "../dist/numeric/complex.js";
import { degrees, SPEED_OF_LIGHT_M_PER_S, toDb } from "../dist/numeric/units.js";
import {
  addScaled,
  cross,
  distance,
  dot,
  norm,
  normalise,
  reflect,
  subtract,
  type Vec3,
  vec3At,
} from "../dist/numeric/vec3.js";
import {
  INTERACTION,
  kindsOf,
  pathGain,
  pathsTo,
  type PathTable,
  THETA,
  verticesOf,
} from "../dist/propagation/path-table.js";
import { faceNormal, piecesOf, type Scene } from "../dist/scene/scene.js";

export interface Path {
  readonly kinds: readonly number[];
  readonly vertices: readonly Vec3[];
  readonly lengthM: number;
  /** Between vertical antennas. */
  readonly gain: readonly [number, number];
  readonly departure: Vec3;
  readonly arrival: Vec3;
}

export function pathsOf(table: PathTable, target: number): Path[] {
  return pathsTo(table, target).map((path) => ({
    kinds: [...kindsOf(table, path)],
    vertices: verticesOf(table, path),
    lengthM: table.delaysS[path] * SPEED_OF_LIGHT_M_PER_S,
    gain: pathGain(table, path, THETA, THETA),
    departure: vec3At(table.departures, path),
    arrival: vec3At(table.arrivals, path),
  }));
}

export function isDiffracted({ kinds }: Path): boolean {
  return kinds.includes(INTERACTION.diffraction);
}

// Sionna works in single precision, and moves its points off their faces.
const SAME_LENGTH_M = 0.02;
const SAME_VERTEX_M = 0.1;

/** Finds the one of `paths` that meets the same places as another. */
export function matcher(paths: readonly Path[]): (other: Path) => Path | undefined {
  const byKinds = group(paths, ({ kinds }) => kinds.join());
  return (other) =>
    byKinds
      .get(other.kinds.join())
      ?.find(
        ({ lengthM, vertices }) =>
          Math.abs(lengthM - other.lengthM) < SAME_LENGTH_M &&
          vertices.every((own, i) => distance(own, other.vertices[i]) < SAME_VERTEX_M),
      );
}

export function distinct(paths: readonly Path[]): Path[] {
  const firstOf = matcher(paths);
  return paths.filter((path) => firstOf(path) === path);
}

export function differences(ours: Path, theirs: Path): { levelDb: number; phaseDeg: number; angleDeg: number } {
  const [re, im] = times(ours.gain, [theirs.gain[0], -theirs.gain[1]]);
  return {
    levelDb: Math.abs(toDb(power(ours.gain) / power(theirs.gain))),
    phaseDeg: Math.abs(degrees(Math.atan2(im, re))),
    angleDeg: degrees(Math.max(distance(ours.departure, theirs.departure), distance(ours.arrival, theirs.arrival))),
  };
}

/** Judges paths against every piece of the scene, with none of the tracer's code. */
export interface BruteForce {
  /** Each reflection lies on a piece and mirrors, a diffraction lies on a rim and obeys Keller's law, and no leg is blocked. */
  isValid(source: Vec3, path: Path, target: Vec3): boolean;
  /** Whether it diffracts where one flat surface runs on to both sides, as at the seam of two houses. */
  diffractsOnFlat(path: Path): boolean;
}

export function bruteForce(scene: Scene, toleranceM: number): BruteForce {
  const pieces = piecesOf(scene).map(({ face, corners }) => {
    const normal = faceNormal(scene, face);
    const rims = corners.map((from, i) => ({
      from,
      along: normalise(subtract(corners[(i + 1) % corners.length], from)),
    }));
    return {
      normal,
      rims,
      height: (point: Vec3): number => dot(normal, point) - dot(normal, corners[0]),
      depth: (point: Vec3): number =>
        Math.min(...rims.map(({ from, along }) => dot(cross(normal, along), subtract(point, from)))),
    };
  });
  const isClear = (from: Vec3, to: Vec3): boolean =>
    pieces.every(({ height, depth }) => {
      const [before, after] = [height(from), height(to)];
      if (before * after >= 0 || Math.min(Math.abs(before), Math.abs(after)) < toleranceM) return true;
      return depth(addScaled(from, before / (before - after), subtract(to, from))) < 0;
    });
  const piecesAt = (point: Vec3): typeof pieces =>
    pieces.filter(({ height, depth }) => Math.abs(height(point)) <= toleranceM && depth(point) >= -toleranceM);
  const rimsAt = ({ rims }: (typeof pieces)[number], point: Vec3): Vec3[] =>
    rims.filter(({ from, along }) => norm(cross(along, subtract(point, from))) < toleranceM).map(({ along }) => along);
  const obeys = (kind: number, point: Vec3, incoming: Vec3, outgoing: Vec3): boolean =>
    piecesAt(point).some((piece) =>
      kind === INTERACTION.reflection
        ? distance(reflect(incoming, piece.normal), outgoing) < 10 * toleranceM
        : rimsAt(piece, point).some((along) => Math.abs(dot(along, subtract(outgoing, incoming))) < 10 * toleranceM),
    );
  return {
    isValid(source, { kinds, vertices }, target) {
      const route = [source, ...vertices, target];
      const legs = route.slice(1).map((to, i) => normalise(subtract(to, route[i])));
      return (
        kinds.every((kind, i) => obeys(kind, vertices[i], legs[i], legs[i + 1])) &&
        legs.every((_, i) => isClear(route[i], route[i + 1]))
      );
    },
    diffractsOnFlat({ kinds, vertices }) {
      const point = vertices[kinds.indexOf(INTERACTION.diffraction)];
      const runsOn = (across: Vec3): boolean =>
        [-1, 1].every((stepM) => piecesAt(addScaled(point, stepM, across)).length > 0);
      return piecesAt(point).some((piece) => rimsAt(piece, point).some((along) => runsOn(cross(piece.normal, along))));
    },
  };
}
