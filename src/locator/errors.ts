import { mean } from "d3-array";
import { quantiles } from "../numeric/statistics.js";

export interface ErrorSummary {
  readonly mean: number;
  readonly p50: number;
  readonly p90: number;
  readonly p95: number;
}

export function errorSummary(errorsM: Float64Array): ErrorSummary {
  const [p50, p90, p95] = quantiles(errorsM, [0.5, 0.9, 0.95]);
  return { mean: mean(errorsM)!, p50, p90, p95 };
}

/** The distance between each two rows of tables [points, dimensions]. */
export function gapsM(aM: Float64Array, bM: Float64Array, dimensions: number): Float64Array {
  const squares = new Float64Array(aM.length / dimensions);
  for (let at = 0; at < aM.length; at++) squares[Math.floor(at / dimensions)] += (aM[at] - bM[at]) ** 2;
  return squares.map(Math.sqrt);
}
