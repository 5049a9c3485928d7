import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Space } from "./learner.js";
import type { Neighbours } from "./neighbours.js";
import { fusedNeighbours } from "./time-fusion.js";

/** The joint probabilities p of Eq. (11) in compressed rows, each padded to a multiple of 4 with weightless edges. */
export interface Affinities {
  readonly offsets: Int32Array;
  readonly targets: Int32Array;
  readonly weights: Float32Array;
}

/** `gaussian` is exp(−β·d²), as in Eq. (9); `exponential` is exp(−β·d). */
export type AffinityKernel = "gaussian" | "exponential";

export interface AffinitySettings {
  readonly perplexity?: number;
  /** How many nearest points each one is joined to. Default: three times the perplexity. */
  readonly neighbours?: number;
  readonly kernel?: AffinityKernel;
}

const DEFAULT_PERPLEXITY = { "st-sne": 10, "t-sne": 30, graph: 10 } as const;

/** The perplexity, and how many neighbours each of this many points gets, with the defaults filled in. */
export function neighbourhoodOf(
  settings: AffinitySettings & { readonly method: keyof typeof DEFAULT_PERPLEXITY },
  points: number,
): { perplexity: number; neighbours: number } {
  const perplexity =
    settings.perplexity ?? Math.min(DEFAULT_PERPLEXITY[settings.method], Math.max(1, (points - 1) / 3));
  return { perplexity, neighbours: Math.min(points - 1, settings.neighbours ?? Math.ceil(3 * perplexity)) };
}

export function affinitiesOf(
  space: Space,
  method: keyof typeof DEFAULT_PERPLEXITY,
  settings: AffinitySettings,
  key: number,
): Affinities {
  const { perplexity, neighbours } = neighbourhoodOf({ ...settings, method }, space.features.points);
  return jointAffinities(fusedNeighbours(space, neighbours, key), perplexity, settings.kernel ?? "gaussian");
}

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
