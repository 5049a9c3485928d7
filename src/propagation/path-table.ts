import { offsetsOf } from "../numeric/arrays.js";
import { type Complex, complexAt } from "../numeric/complex.js";
import { reflect, type Vec3, vec3At } from "../numeric/vec3.js";

/** The paths from one source. Target t owns paths offsets[t] up to, but excluding, offsets[t + 1], shortest first. */
export interface PathTable {
  /** [targets + 1] */
  readonly offsets: Uint32Array;
  /** [paths] */
  readonly delaysS: Float64Array;
  /**
   * [paths, 2, 2] complex: from the source's (θ̂, φ̂) field to the target's, between isotropic antennas.
   * It includes spreading, but not the delay's phase.
   */
  readonly gains: Float64Array;
  /** [paths, 3] unit vector from the source along the path */
  readonly departures: Float64Array;
  /** [paths, 3] unit vector from the target back along the path */
  readonly arrivals: Float64Array;
  /** [paths + 1] each path's range of interactions, from the source on */
  readonly vertexOffsets: Uint32Array;
  /** [interactions, 3] in metres */
  readonly vertices: Float64Array;
  /** [interactions, 3] unit normal of the face met */
  readonly normals: Float64Array;
}

/** Index of a polarisation in `gains`. */
export const THETA = 0;
export const PHI = 1;

export function pathGain(table: PathTable, path: number, atTarget: number, atSource: number): Complex {
  return complexAt(table.gains, 4 * path + 2 * atTarget + atSource);
}

export function depthOf(table: PathTable, path: number): number {
  return table.vertexOffsets[path + 1] - table.vertexOffsets[path];
}

/** How a step at the target appears from the source, through the path's mirrors. */
export function seenFromSource(table: PathTable, path: number, step: Vec3): Vec3 {
  for (let vertex = table.vertexOffsets[path + 1] - 1; vertex >= table.vertexOffsets[path]; vertex--) {
    step = reflect(step, vec3At(table.normals, vertex));
  }
  return step;
}

/** One path of one of several tables. */
export interface PathPick {
  readonly table: PathTable;
  readonly path: number;
}

/** A new table with the picked paths of each target. */
export function gatherPaths(picksByTarget: readonly (readonly PathPick[])[]): PathTable {
  const picks = picksByTarget.flat();
  const vertexOffsets = offsetsOf(picks.map(({ table, path }) => depthOf(table, path)));
  const perPath = (column: "delaysS" | "gains" | "departures" | "arrivals", width: number): Float64Array => {
    const values = new Float64Array(picks.length * width);
    picks.forEach(({ table, path }, i) => {
      for (let k = 0; k < width; k++) values[i * width + k] = table[column][path * width + k];
    });
    return values;
  };
  const perVertex = (column: "vertices" | "normals"): Float64Array => {
    const values = new Float64Array(3 * vertexOffsets[picks.length]);
    picks.forEach(({ table, path }, i) => {
      const shift = 3 * (table.vertexOffsets[path] - vertexOffsets[i]);
      for (let k = 3 * vertexOffsets[i]; k < 3 * vertexOffsets[i + 1]; k++) values[k] = table[column][k + shift];
    });
    return values;
  };
  return {
    offsets: offsetsOf(picksByTarget.map((own) => own.length)),
    delaysS: perPath("delaysS", 1),
    gains: perPath("gains", 8),
    departures: perPath("departures", 3),
    arrivals: perPath("arrivals", 3),
    vertexOffsets,
    vertices: perVertex("vertices"),
    normals: perVertex("normals"),
  };
}

export function picksOf(table: PathTable, target: number): PathPick[] {
  const picks: PathPick[] = [];
  for (let path = table.offsets[target]; path < table.offsets[target + 1]; path++) picks.push({ table, path });
  return picks;
}

/** The paths of the targets from `first` up to, but excluding, `end`. */
export function sliceTargets(table: PathTable, first: number, end: number): PathTable {
  return gatherPaths(Array.from({ length: end - first }, (_, i) => picksOf(table, first + i)));
}
