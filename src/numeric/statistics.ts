import { deviation, mean, quantileSorted, range, sort, sum } from "d3-array";

/** Quantiles by linear interpolation, as NumPy's default. */
export function quantiles(values: ArrayLike<number>, shares: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  // NaN sorts last. Skipping it would hide a point that the locator failed on.
  if (Number.isNaN(sorted.at(-1) ?? NaN)) throw new Error("Quantiles need at least one value, and no NaN.");
  return shares.map((share) => quantileSorted(sorted as unknown as number[], share)!);
}

/** A mean over independent draws, with its uncertainty. */
export interface Estimate {
  readonly mean: number;
  readonly standardDeviation: number;
  /** Student's 95 % confidence interval of the mean. */
  readonly interval95: readonly [number, number];
}

export function estimate(draws: readonly number[]): Estimate {
  const centre = mean(draws)!;
  const standardDeviation = deviation(draws)!;
  const margin = (studentQuantile975(draws.length - 1) * standardDeviation) / Math.sqrt(draws.length);
  return { mean: centre, standardDeviation, interval95: [centre - margin, centre + margin] };
}

/** Tabulated for few degrees of freedom; past them, a series in 1/ν that is right to 0.1 %. */
function studentQuantile975(freedom: number): number {
  const table = [12.706, 4.303, 3.182, 2.776, 2.571];
  return table[freedom - 1] ?? 1.95996 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 2.5558 / freedom ** 3;
}

/** The least value at or below which this share of the weight lies. NaN values, and their weights, are passed over. */
export function weightedQuantile(values: Float64Array, weights: Float64Array, share: number): number {
  const counted = sort(
    range(values.length).filter((i) => weights[i] > 0 && !Number.isNaN(values[i])),
    (i) => values[i],
  );
  let left = share * sum(counted, (i) => weights[i]);
  return values[counted.find((i) => (left -= weights[i]) <= 0) ?? counted.at(-1)!];
}
