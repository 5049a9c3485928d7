import { inWorkspace, KernelArray, upload } from "./workspace.js";

export interface Eigenpair {
  readonly value: number;
  readonly vector: number[];
}

/** Of a real symmetric matrix [size, size], largest first. */
export function symmetricEigen(matrix: ArrayLike<number>, size: number): Eigenpair[] {
  const complex = new Float64Array(2 * size * size).map((_, i) => (i % 2 === 0 ? matrix[i / 2] : 0));
  return inWorkspace((kernel) => {
    const values = new KernelArray(Float64Array, size);
    const vectors = new KernelArray(Float64Array, complex.length);
    kernel.hermitianEigen(upload(complex), size, values.address, vectors.address);
    const entries = vectors.view();
    return Array.from(values.view(), (value, k) => ({
      value,
      vector: Array.from({ length: size }, (_, i) => entries[2 * (k * size + i)]),
    })).sort((a, b) => b.value - a.value);
  });
}
