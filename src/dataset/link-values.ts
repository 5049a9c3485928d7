// The numbers of a link's matrix, in the order that the cascade takes them.
import { InputError } from "../formats/input-error.js";
import { interleave } from "../formats/number-types.js";
import { gather, type Stride, stridesOf } from "../formats/strides.js";
import { sumOfSquares } from "../numeric/arrays.js";
import type { Grid } from "../skin/panel.js";
import { sampleText } from "./channels.js";
import type { LinkAxis, LinkMatrix } from "./link-axes.js";

/** `by-column` lists a whole column before the next, as the paper's authors do. */
export const ELEMENT_ORDERS = ["by-column", "by-row"] as const;

export interface Numbering extends Pick<Grid, "columns" | "rows"> {
  readonly order: (typeof ELEMENT_ORDERS)[number];
}

/**
 * As (re, im), in row-major order of the `wanted` axes, with the first of them from `first` up to, but excluding,
 * `end`. The elements come column by column.
 */
export function linkValues(
  { variable, axes }: LinkMatrix,
  wanted: readonly LinkAxis[],
  [first, end]: readonly [number, number],
  numbering?: Numbering,
): Float64Array {
  const cut = axes.indexOf(wanted[0]);
  const strides = stridesOf({ ...variable, shape: variable.shape.with(cut, end - first) });
  const along = wanted.flatMap((axis): Stride[] => {
    if (!axes.includes(axis)) return [];
    const own = strides[axes.indexOf(axis)];
    if (axis !== "elements" || numbering?.order !== "by-row") return [own];
    return [
      { length: numbering.columns, stride: own.stride },
      { length: numbering.rows, stride: own.stride * numbering.columns },
    ];
  });
  const gathered = gather(variable.slab(cut, first, end), variable.complex ? [...along, strides.at(-1)!] : along);
  const values = variable.complex ? gathered : interleave(gathered);
  const culprit = Number.isFinite(sumOfSquares(values)) ? -1 : values.findIndex((value) => !Number.isFinite(value));
  if (culprit >= 0) {
    const sample = first + Math.floor((culprit * (end - first)) / values.length);
    const where = wanted[0] === "users" ? `, ${sampleText(sample)}` : "";
    const problem = `${variable.name}${where} holds ${values[culprit]}. Mend it: where there is no path, write zeros.`;
    throw new InputError({ file: variable.file }, problem);
  }
  return values instanceof Float64Array ? values : new Float64Array(values);
}
