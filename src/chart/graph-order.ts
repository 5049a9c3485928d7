import { KernelArray, kernels, upload } from "../numeric/workspace.js";

/** In compressed rows: point i owns the edges offsets[i] up to, but excluding, offsets[i + 1]. */
export interface Graph {
  readonly offsets: Int32Array | Uint32Array;
  readonly targets: Int32Array;
  readonly weights: Float32Array;
}

/** A graph in the kernels' memory, with its points in a new order. */
export interface RenumberedGraph {
  readonly addresses: readonly [offsets: number, targets: number, weights: number];
  /** The point at each place. */
  readonly order: Int32Array;
  /** The place of each point. */
  readonly places: Int32Array;
}

/** Puts neighbours near each other in memory, which a large graph needs to stay in the cache. Use it in a workspace. */
export function uploadRenumbered({ offsets, targets, weights }: Graph): RenumberedGraph {
  const points = offsets.length - 1;
  const [order, places] = [points, points].map((length) => new KernelArray(Int32Array, length));
  const addresses = [
    new KernelArray(Int32Array, offsets.length).address,
    new KernelArray(Int32Array, targets.length).address,
    new KernelArray(Float32Array, weights.length).address,
  ] as const;
  const given = [upload(offsets), upload(targets), upload(weights)] as const;
  kernels().renumberGraph(order.address, places.address, ...addresses, ...given, points);
  return { addresses, order: order.copy(), places: places.copy() };
}
