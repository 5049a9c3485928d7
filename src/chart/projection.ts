// An orthogonal projection on the directions that features mostly take. It can only shorten distances.
import { inWorkspace, KernelArray } from "../numeric/workspace.js";
import type { Features } from "./features.js";
import { project } from "./linear-maps.js";
import { remembered } from "./remembered.js";

/** The axes are found on at least this many points. */
const SAMPLES = 256;

/** Features on the main axes of `reference`. Their number is a multiple of 8. */
export function onMainAxes(features: Features, axes: number, reference: Features = features): Features {
  return remembered([features, reference], `projection/${axes}`, () =>
    project(features, { points: features.length, length: axes, values: sampledAxes(reference, axes) }),
  );
}

/** [length, axes] */
function sampledAxes(features: Features, axes: number): Float32Array {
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
