import { fitAffine } from "../numeric/affine-fit.js";
import { pickRows } from "../numeric/arrays.js";
import type { Placer } from "./learner.js";

/** Brings a chart [points, dimensions] that was made without labels to metres, by the best affine map. */
export function fitToAnchors(chart: Float64Array): Placer {
  return ({ dimensions, indices, positionsM }) =>
    indices.length === 0
      ? chart.slice()
      : fitAffine(pickRows(chart, dimensions, indices), positionsM, dimensions)(chart);
}
