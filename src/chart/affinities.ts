import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Neighbours } from "./neighbours.js";

/** The joint probabilities p of Eq. (11) in compressed rows, each padded to a multiple of 4 with weightless edges. */
export interface Affinities {
  readonly offsets: Int32Array;
  readonly targets: Int32Array;
  readonly weights: Float32Array;
}

/** `gaussian` is exp(−β·d²), as in Eq. (9); `exponential` is exp(−β·d). */
export type AffinityKernel = "gaussian" | "exponential";

export function jointAffinities(neighbours: Neighbours, perplexity: number, shape: AffinityKernel): Affinities {
  const { width } = neighbours;
  const points = neighbours.indices.length / width;
  return inWorkspace((kernel) => {
    const conditionals = upload(neighbours.distances);
    kernel.conditionalAffinities(conditionals, points, width, shape === "gaussian" ? 2 : 1, perplexity);
    const offsets = new KernelArray(Int32Array, points + 1);
    const targets = new KernelArray(Int32Array, points * (2 * width + 3));
    const weights = new KernelArray(Float32Array, targets.length);
    const indices = upload(neighbours.indices);
    kernel.symmetriseAffinities(
      offsets.address,
      targets.address,
      weights.address,
      indices,
      conditionals,
      points,
      width,
    );
    const edges = offsets.view()[points];
    return { offsets: offsets.copy(), targets: targets.copy(edges), weights: weights.copy(edges) };
  });
}
