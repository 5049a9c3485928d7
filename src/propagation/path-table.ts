import { type Complex, complexAt } from "../numeric/complex.js";
import { addScaled, dot, norm, normalise, reflect, scale, subtract, type Vec3, vec3At } from "../numeric/vec3.js";

/** Kinds of interaction, numbered as in Sionna RT. */
export const INTERACTION = { reflection: 1, scattering: 2, transmission: 4, diffraction: 8 } as const;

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
  /** [paths, 3] b, where a step p from the source lengthens a diffracted path by (b·p)² more than a spherical wave's */
  readonly bends: Float64Array;
  /** [paths + 1] each path's range of interactions, from the source on */
  readonly vertexOffsets: Uint32Array;
  /** [interactions, 3] in metres */
  readonly vertices: Float64Array;
  /** [interactions] */
  readonly kinds: Uint8Array;
}

/** How many numbers each path has in these columns. */
export const PATH_COLUMNS = { delaysS: 1, gains: 8, departures: 3, arrivals: 3, bends: 3 } as const;

/** Index of a polarisation in `gains`. */
export const THETA = 0;
export const PHI = 1;

export function emptyTable(targets: number, paths: number, interactions: number): PathTable {
  return {
    offsets: new Uint32Array(targets + 1),
    delaysS: new Float64Array(paths),
    gains: new Float64Array(8 * paths),
    departures: new Float64Array(3 * paths),
    arrivals: new Float64Array(3 * paths),
    bends: new Float64Array(3 * paths),
    vertexOffsets: new Uint32Array(paths + 1),
    vertices: new Float64Array(3 * interactions),
    kinds: new Uint8Array(interactions),
  };
}

export function pathsTo({ offsets }: PathTable, target: number): number[] {
  const paths: number[] = [];
  for (let path = offsets[target]; path < offsets[target + 1]; path++) paths.push(path);
  return paths;
}

export function pathGain(table: PathTable, path: number, atTarget: number, atSource: number): Complex {
  return complexAt(table.gains, 4 * path + 2 * atTarget + atSource);
}

/** Summed over both polarisations at both ends. */
export function pathPower({ gains }: PathTable, path: number): number {
  return gains.subarray(8 * path, 8 * path + 8).reduce((sum, part) => sum + part * part, 0);
}

export function kindsOf({ kinds, vertexOffsets }: PathTable, path: number): Uint8Array {
  return kinds.subarray(vertexOffsets[path], vertexOffsets[path + 1]);
}

export function verticesOf(table: PathTable, path: number): Vec3[] {
  return Array.from(kindsOf(table, path), (_, i) => vec3At(table.vertices, table.vertexOffsets[path] + i));
}

/** How a step at the target appears from the source. Past an edge or a rough face, only its part along the ray does. */
export function seenFromSource(table: PathTable, path: number): (step: Vec3) => Vec3 {
  const [departure, arrival] = [vec3At(table.departures, path), vec3At(table.arrivals, path)];
  const vertices = verticesOf(table, path);
  const legs = [departure, ...vertices.slice(1).map((to, i) => subtract(to, vertices[i])), scale(arrival, -1)];
  const kinds = kindsOf(table, path);
  if (
    legs.some((leg) => norm(leg) < 1e-6) ||
    kinds.includes(INTERACTION.diffraction) ||
    kinds.includes(INTERACTION.scattering)
  ) {
    return (step) => scale(departure, -dot(step, arrival));
  }
  const mirrors = vertices.flatMap((_, i) =>
    kinds[i] === INTERACTION.reflection ? [normalise(addScaled(normalise(legs[i + 1]), -1, normalise(legs[i])))] : [],
  );
  return (step) => mirrors.reduceRight(reflect, step);
}

/** The paths of the targets from `first` up to, but excluding, `end`. */
export function sliceTargets(table: PathTable, first: number, end: number): PathTable {
  if (first === 0 && end === table.offsets.length - 1) return table;
  const [from, to] = [table.offsets[first], table.offsets[end]];
  const [fromVertex, toVertex] = [table.vertexOffsets[from], table.vertexOffsets[to]];
  const columns = Object.entries(PATH_COLUMNS).map(([name, width]) => [
    name,
    table[name as keyof PathTable].slice(width * from, width * to),
  ]);
  return {
    ...(Object.fromEntries(columns) as Pick<PathTable, keyof typeof PATH_COLUMNS>),
    offsets: table.offsets.slice(first, end + 1).map((offset) => offset - from),
    vertexOffsets: table.vertexOffsets.slice(from, to + 1).map((offset) => offset - fromVertex),
    vertices: table.vertices.slice(3 * fromVertex, 3 * toVertex),
    kinds: table.kinds.slice(fromVertex, toVertex),
  };
}

/** One table with the targets of each in turn. */
export function concatTables(tables: readonly PathTable[]): PathTable {
  const total = (count: (table: PathTable) => number): number => tables.reduce((sum, table) => sum + count(table), 0);
  const whole = emptyTable(
    total(({ offsets }) => offsets.length - 1),
    total(({ delaysS }) => delaysS.length),
    total(({ kinds }) => kinds.length),
  );
  let [targets, paths, vertices] = [0, 0, 0];
  for (const table of tables) {
    for (const [name, width] of Object.entries(PATH_COLUMNS))
      whole[name as keyof PathTable].set(table[name as keyof PathTable], width * paths);
    whole.offsets.set(
      table.offsets.map((offset) => offset + paths),
      targets,
    );
    whole.vertexOffsets.set(
      table.vertexOffsets.map((offset) => offset + vertices),
      paths,
    );
    whole.vertices.set(table.vertices, 3 * vertices);
    whole.kinds.set(table.kinds, vertices);
    targets += table.offsets.length - 1;
    paths += table.delaysS.length;
    vertices += table.kinds.length;
  }
  return whole;
}
