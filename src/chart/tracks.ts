import { median } from "d3-array";
import { indicesUpTo } from "../numeric/arrays.js";

/** A pause of this many usual steps ends a track. */
const LONGEST_PAUSE = 10;

/** The points in the order of time, split at long pauses, and at equal stamps, which tell no order. */
export function tracksOf(timesS: Float64Array): Int32Array[] {
  const order = indicesUpTo(timesS.length).sort((a, b) => timesS[a] - timesS[b]);
  const stepsS = Array.from(order.subarray(1), (point, i) => timesS[point] - timesS[order[i]]);
  const longestS = LONGEST_PAUSE * (median(stepsS, (stepS) => stepS || undefined) ?? 0);
  const starts = [0, ...stepsS.flatMap((stepS, i) => (stepS > 0 && stepS <= longestS ? [] : [i + 1]))];
  return starts.map((start, i) => order.subarray(start, starts[i + 1]));
}
