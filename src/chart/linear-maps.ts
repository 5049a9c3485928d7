// Linear maps of features.
import { sharableBuffer } from "../numeric/arrays.js";
import { symmetricEigen } from "../numeric/eigen.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Features } from "./features.js";

/** A matrix with a row for each input feature. Both lengths are multiples of 8. */
export type Projection = Features;

const ROWS_AT_ONCE = 2048;

/** The matrix product; so two projections chain too. */
export function project({ points, length, values }: Features, projection: Projection): Features {
  const out = new Float32Array(sharableBuffer(4 * points * projection.length));
  inWorkspace((kernel) => {
    const matrix = upload(projection.values);
    for (let first = 0; first < points; first += ROWS_AT_ONCE) {
      inWorkspace(() => {
        const rows = Math.min(ROWS_AT_ONCE, points - first);
        const product = new KernelArray(Float32Array, rows * projection.length);
        const input = upload(values.subarray(first * length, (first + rows) * length));
        kernel.multiplyReal(product.address, input, matrix, rows, length, projection.length);
        out.set(product.view(), first * projection.length);
      });
    }
  });
  return { points, length: projection.length, values: out };
}

export function transposed({ points, length, values }: Features): Features {
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, values.length);
    kernel.transposeReal(out.address, upload(values), points, length);
    return { points: length, length: points, values: out.copy() };
  });
}

export function centred({ points, length, values }: Features): Features {
  const means = new Float64Array(length);
  for (let first = 0; first < values.length; first += length)
    for (let i = 0; i < length; i++) means[i] += values[first + i] / points;
  const out = new Float32Array(values.length);
  for (let first = 0; first < values.length; first += length)
    for (let i = 0; i < length; i++) out[first + i] = values[first + i] - means[i];
  return { points, length, values: out };
}

export function scaleColumns(features: Features, factors: readonly number[]): Features {
  return { ...features, values: features.values.map((value, at) => value * factors[at % features.length]) };
}

/** Orthonormal directions, and the rows' mean square along each, largest first. */
export interface MainAxes {
  readonly axes: Projection;
  readonly meanSquares: readonly number[];
}

/** Up to `most` directions in which the rows reach farthest from the origin. */
export function mainAxes(rows: Features, most: number): MainAxes {
  const subspace = rows.length > most ? mainSubspace(rows, most) : undefined;
  const scores = subspace ? project(rows, subspace) : rows;
  const { length } = scores;
  const pairs = symmetricEigen(project(transposed(scores), scores).values, length);
  const turn = transposed({ points: length, length, values: Float32Array.from(pairs.flatMap(({ vector }) => vector)) });
  return {
    axes: subspace ? project(subspace, turn) : turn,
    meanSquares: pairs.map(({ value }) => Math.max(0, value) / rows.points),
  };
}

/** As `mainAxes`, but in no order: enough to keep distances. */
export function mainSubspace({ points, length, values }: Features, axes: number): Projection {
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, length * axes);
    kernel.findSubspace(out.address, upload(values), points, length, axes);
    const shared = new Float32Array(sharableBuffer(4 * out.length));
    shared.set(out.view());
    return { points: length, length: axes, values: shared };
  });
}
