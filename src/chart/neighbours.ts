import { indicesUpTo } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Features } from "./features.js";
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

const PROJECTED_AXES = 16;

/** How many candidates of a query get an exact distance, at most. */
function candidateBudget(wanted: number): number {
  return 4 * wanted + 32;
}

/**
 * Candidates come from a projection, and exact differences rank them. Equal distances are ordered by a draw from
 * `tieKey` that differs for each query: the points' own order would give away where they are.
 */
export function findNeighbours(
  features: Features,
  requests: readonly NeighbourRequest[],
  tieKey: number,
): Neighbours[] {
  return inWorkspace((kernel) => {
    const { points, length } = features;
    const values = upload(features.values);
    const axes = Math.min(PROJECTED_AXES, length);
    const project = (): Float32Array => {
      const out = new KernelArray(Float32Array, points * axes);
      kernel.projectOnMainAxes(out.address, values, points, length, axes);
      return out.copy();
    };
    const projections = axes === length ? values : upload(remembered([features], "projections", project));

    return requests.map(({ queries, members, wanted }) => {
      const indices = new KernelArray(Int32Array, queries.length * wanted);
      const distances = new KernelArray(Float32Array, queries.length * wanted);
      kernel.nearestNeighbours(
        indices.address,
        distances.address,
        values,
        length,
        projections,
        axes,
        upload(queries),
        queries.length,
        upload(members),
        members.length,
        wanted,
        candidateBudget(wanted),
        tieKey,
      );
      return { width: wanted, indices: indices.copy(), distances: distances.copy() };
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
