// Copies between orders of axes.
import { type Floats, floatsLike } from "./number-types.js";
import { type Layout, product, type Variable } from "./variable.js";

/** An axis of stored numbers. The stride counts real numbers, so a complex element takes two. */
export interface Stride {
  readonly length: number;
  readonly stride: number;
}

/** Each axis's stride, and last that of (re, im) if the array is complex. */
export function stridesOf({ shape, complex, columnMajor }: Layout): Stride[] {
  const axes = shape.map((length, axis) => ({
    length,
    stride: product(columnMajor ? shape.slice(0, axis) : shape.slice(axis + 1)) * (complex ? 2 : 1),
  }));
  return complex ? [...axes, { length: 2, stride: 1 }] : axes;
}

/** Where each element stands, in row-major order of these axes. */
export function offsetsAlong(axes: readonly Stride[]): Uint32Array {
  const offsets = new Uint32Array(product(axes.map(({ length }) => length)));
  let filled = 1;
  for (const { length, stride } of axes.toReversed()) {
    for (let step = 1; step < length; step++)
      for (let i = 0; i < filled; i++) offsets[step * filled + i] = offsets[i] + step * stride;
    filled *= length;
  }
  return offsets;
}

/** So many far-apart columns are copied side by side, which keeps reads and writes within the cache. */
const TILE = 16;

/** The values in row-major order of these axes, from `start`. Values that are in that order already are not copied. */
export function gather(values: Floats, axes: readonly Stride[], start: number = 0): Floats {
  const lengths = axes.map(({ length }) => length);
  const inOrder = axes.every(({ length, stride }, axis) => length === 1 || stride === product(lengths.slice(axis + 1)));
  if (inOrder && product(lengths) === values.length) return values;
  const [{ length: rows, stride }, ...inner] = axes;
  const offsets = offsetsAlong(inner);
  const width = offsets.length;
  const gathered = floatsLike([values], rows * width);
  const tile = stride < width ? TILE : width;
  for (let left = 0; left < width; left += tile) {
    const right = Math.min(width, left + tile);
    for (let row = 0; row < rows; row++) {
      const from = start + row * stride;
      const to = row * width;
      for (let column = left; column < right; column++) gathered[to + column] = values[from + offsets[column]];
    }
  }
  return gathered;
}

/** The whole of a variable, in row-major order and double precision. */
export function valuesOf(variable: Variable): Float64Array {
  if (product(variable.shape) === 0) return new Float64Array();
  const values = gather(variable.slab(0, 0, variable.shape[0]), stridesOf(variable));
  return values instanceof Float64Array ? values : new Float64Array(values);
}
