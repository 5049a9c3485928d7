// Candidates come from a projection, and exact differences rank them. A large set is split into cells of nearby
// points, of which each query scans a fixed number, so the time grows in step with the points.
import { indicesUpTo } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import { inWorkspace, KernelArray, kernels, upload } from "../numeric/workspace.js";
import type { Features } from "./features.js";
import { onMainAxes } from "./projection.js";
import { remembered } from "./remembered.js";

/** For each of the `queries`, its `wanted` nearest among the `members`. A point is never its own neighbour. */
export interface NeighbourRequest {
  readonly queries: Int32Array;
  readonly members: Int32Array;
  readonly wanted: number;
}

/** [queries, width], nearest first. */
export interface Neighbours {
  readonly width: number;
  readonly indices: Int32Array;
  readonly distances: Float32Array;
}

/** Features that are in the kernels' memory, by address. */
interface Uploaded {
  readonly values: number;
  readonly projections: number;
}

/** The layouts are those of kernels/cells.ts. */
interface Cells {
  readonly members: Int32Array;
  readonly centres: Float32Array;
  readonly poles: Float32Array;
  readonly thresholds: Uint32Array;
}

const PROJECTED_AXES = 32;

/** How many candidates of a query get an exact distance, at most. */
function candidateBudget(wanted: number): number {
  return 4 * wanted + 32;
}

/** How many cells of 64 members a query scans. Cells of a projection are a looser guide, so it takes more. */
function probeCount(wanted: number, isProjected: boolean): number {
  return (isProjected ? 24 : 10) + Math.ceil(wanted / 4);
}

/**
 * Equal distances are ordered by a draw from `tieKey` that differs for each query: the points' own order would give
 * away where they are.
 */
export function findNeighbours(
  features: Features,
  requests: readonly NeighbourRequest[],
  tieKey: number,
): Neighbours[] {
  return inWorkspace(() => {
    const own = uploadProjected(features, features);
    return requests.map(({ queries, members, wanted }) => {
      if (wanted > members.length)
        throw new RangeError(`${wanted} neighbours cannot be found among ${members.length} points.`);
      useMembers(own, features.length, cellsOf(own, features.length, members, tieKey));
      return search(own, queries, wanted, tieKey);
    });
  });
}

/** Each point's nearest among all the others. Learners with the same features and key share one search. */
export function neighbourGraph(features: Features, wanted: number, key: number): Neighbours {
  return remembered([features], `graph/${wanted}/${key}`, () => {
    const all = indicesUpTo(features.points);
    return findNeighbours(features, [{ queries: all, members: all, wanted }], streamKey(key, "ties"))[0];
  });
}

/**
 * For each row of `queries`, its `wanted` nearest members. Every call copies the members once, so prefer large batches.
 */
export type NeighbourSearch = (queries: Features, wanted: number) => Neighbours;

/** A search over fixed members. A query's result depends on its own values alone, so identical queries get the same. */
export function indexNeighbours(members: Features, tieKey: number): NeighbourSearch {
  const { length, points } = members;
  const cells = inWorkspace(() => cellsOf(uploadProjected(members, members), length, indicesUpTo(points), tieKey));
  return (queries, wanted) => {
    if (queries.length !== length || wanted > points)
      throw new RangeError(
        `${wanted} neighbours of length ${queries.length} cannot be found among ${points} members of length ${length}.`,
      );
    return inWorkspace(() => {
      useMembers(uploadProjected(members, members), length, cells);
      // A new object, so that a caller may refill its batch without meeting the last one's projection.
      return search(uploadProjected({ ...queries }, members), indicesUpTo(queries.points), wanted, tieKey);
    });
  };
}

/** With their projections on the main axes of `reference`. */
function uploadProjected(features: Features, reference: Features): Uploaded {
  const values = upload(features.values);
  if (features.length <= PROJECTED_AXES) return { values, projections: values };
  return { values, projections: upload(onMainAxes(features, PROJECTED_AXES, reference).values) };
}

function cellsOf({ projections }: Uploaded, length: number, members: Int32Array, tieKey: number): Cells {
  return inWorkspace((kernel) => {
    const axes = Math.min(PROJECTED_AXES, length);
    const cells = kernel.cellCount(members.length);
    const order = KernelArray.of(members);
    const centres = new KernelArray(Float32Array, cells * axes);
    const poles = new KernelArray(Float32Array, 2 * cells * axes);
    const thresholds = new KernelArray(Uint32Array, 2 * cells);
    const outputs = [centres.address, poles.address, thresholds.address] as const;
    kernel.splitIntoCells(...outputs, order.address, members.length, projections, axes, tieKey);
    return { members: order.copy(), centres: centres.copy(), poles: poles.copy(), thresholds: thresholds.copy() };
  });
}

/** Holds until the caller's workspace ends. */
function useMembers({ values, projections }: Uploaded, length: number, cells: Cells): void {
  kernels().useMembers(
    values,
    length,
    projections,
    Math.min(PROJECTED_AXES, length),
    upload(cells.members),
    cells.members.length,
    upload(cells.centres),
    upload(cells.poles),
    upload(cells.thresholds),
  );
}

function search({ values, projections }: Uploaded, queries: Int32Array, wanted: number, tieKey: number): Neighbours {
  return inWorkspace((kernel) => {
    const indices = new KernelArray(Int32Array, queries.length * wanted);
    const distances = new KernelArray(Float32Array, indices.length);
    kernel.nearestNeighbours(
      indices.address,
      distances.address,
      values,
      projections,
      upload(queries),
      queries.length,
      wanted,
      candidateBudget(wanted),
      probeCount(wanted, projections !== values),
      tieKey,
    );
    return { width: wanted, indices: indices.copy(), distances: distances.copy() };
  });
}
