// An orthogonal projection on the directions that features mostly take. It can only shorten distances.
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Features } from "./features.js";
import { remembered } from "./remembered.js";

/** The axes are found on at least this many points. */
const SAMPLES = 256;
const BLOCK_POINTS = 128;

/** Features on the main axes of `reference`. Their number is a multiple of 8. */
export function onMainAxes(features: Features, axes: number, reference: Features = features): Features {
  const { points, length } = features;
  return remembered([features, reference], `projection/${axes}`, () =>
    inWorkspace((kernel) => {
      const basis = upload(mainAxes(reference, axes));
      const out = new KernelArray(Float32Array, points * axes);
      const block = new KernelArray(Float32Array, BLOCK_POINTS * length);
      for (let first = 0; first < points; first += BLOCK_POINTS) {
        const rows = Math.min(BLOCK_POINTS, points - first);
        block.view().set(features.values.subarray(first * length, (first + rows) * length));
        kernel.multiplyReal(out.addressOf(first * axes), block.address, basis, rows, length, axes);
      }
      return { points, length: axes, values: out.copy() };
    }),
  );
}

/** [length, axes] */
function mainAxes(features: Features, axes: number): Float32Array {
  const { points, length, values } = features;
  return remembered([features], `main axes/${axes}`, () =>
    inWorkspace((kernel) => {
      const count = Math.max(SAMPLES, 4 * axes);
      const samples = new KernelArray(Float32Array, count * length);
      for (let i = 0; i < count; i++) {
        const point = Math.floor((i * points) / count);
        samples.view().set(values.subarray(point * length, (point + 1) * length), i * length);
      }
      const columns = new KernelArray(Float32Array, length * axes);
      kernel.findMainAxes(columns.address, samples.address, count, length, axes);
      return columns.copy();
    }),
  );
}
