import { offsetsOf } from "../numeric/arrays.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Signal, SignalRows } from "./recording.js";

/** Each sample's covariance as R = Σ value·e·eᴴ + diagonal·I. Sample s owns the terms offsets[s] to offsets[s + 1]. */
export interface Spectra {
  readonly antennas: number;
  readonly diagonal: number;
  readonly offsets: Uint32Array;
  /** [terms], falling within each sample. */
  readonly values: Float64Array;
  /** [terms, antennas] as (re, im), of unit length */
  readonly vectors: Float32Array;
}

/** A matrix stored in single precision has no eigenvalue below this share of its largest; what shows there is rounding. */
const SINGLE_PRECISION_RANGE = 2e-7;

export function spectraOf({ kind, width: antennas, rows = 1 }: Signal, own: SignalRows): Spectra {
  const samples = own.offsets.length - 1;
  const offsets = offsetsOf(own.offsets.slice(1).map((end, sample) => Math.min(antennas, end - own.offsets[sample])));
  const isDouble = own.values instanceof Float64Array;
  const { values, vectors } = inWorkspace((kernel) => {
    const outValues = new KernelArray(Float64Array, offsets[samples]);
    const outVectors = new KernelArray(Float32Array, 2 * antennas * offsets[samples]);
    const input = [upload(own.values), isDouble, upload(own.offsets), samples, antennas] as const;
    kernel.decompose(outValues.address, outVectors.address, ...input, kind === "covariance");
    return { values: outValues.copy(), vectors: outVectors.copy() };
  });
  // A covariance is the mean over subcarriers, so that their number does not change its level.
  if (kind === "subcarriers") values.forEach((value, term) => (values[term] = value / rows));
  if (kind === "covariance" && !isDouble) {
    for (let term = 0; term < values.length; term++)
      if (values[term] < SINGLE_PRECISION_RANGE * values[term - (term % antennas)]) values[term] = 0;
  }
  return { antennas, diagonal: own.diagonal ?? 0, offsets, values, vectors };
}

export function valuesOf({ offsets, values }: Spectra, sample: number): Float64Array {
  return values.subarray(offsets[sample], offsets[sample + 1]);
}

/** The numbers that a matrix of this size takes as features: its rows are padded to a multiple of 8. */
export function matrixLength(antennas: number): number {
  return antennas * 8 * Math.ceil(antennas / 8);
}

/** [samples, matrixLength]: Σ weight·e·eᴴ, as real numbers whose distance is the Frobenius one. */
export function sumProjectors(
  { antennas, offsets, vectors }: Pick<Spectra, "antennas" | "offsets" | "vectors">,
  weights: Float64Array,
): Float32Array {
  const [samples, length] = [offsets.length - 1, matrixLength(antennas)];
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, samples * length);
    kernel.sumProjectors(out.address, length, upload(weights), upload(vectors), upload(offsets), samples, antennas);
    return out.copy();
  });
}

/** [samples, antennas]: the diagonal of each R. */
export function antennaPowers({ antennas, diagonal, offsets, values, vectors }: Spectra): Float64Array {
  const powers = new Float64Array((offsets.length - 1) * antennas).fill(diagonal);
  for (let sample = 0; sample < offsets.length - 1; sample++) {
    for (let term = offsets[sample]; term < offsets[sample + 1] && values[term] > 0; term++) {
      for (let n = 0, at = 2 * antennas * term; n < antennas; n++, at += 2)
        powers[sample * antennas + n] += values[term] * (vectors[at] * vectors[at] + vectors[at + 1] * vectors[at + 1]);
    }
  }
  return powers;
}

/** Σ weight·e·eᴴ as vectors, less their parts along the orthonormal `nulled` ones. Each sample's weights must fall. */
export function asVectors(
  { antennas, offsets, vectors }: Spectra,
  weights: Float64Array,
  nulled: readonly (readonly number[])[] = [],
): SignalRows {
  const counts = offsets
    .slice(1)
    .map((end, sample) => weights.subarray(offsets[sample], end).filter((weight) => weight > 0).length);
  const own = offsetsOf(counts);
  const values = new Float32Array(2 * antennas * own[counts.length]);
  for (let term = 0, first = 0; term < weights.length; term++) {
    if (!(weights[term] > 0)) continue;
    const scale = Math.sqrt(weights[term]);
    for (let i = 0; i < 2 * antennas; i++) values[first + i] = scale * vectors[2 * antennas * term + i];
    for (const u of nulled) {
      let [re, im] = [0, 0];
      for (let i = 0; i < u.length; i += 2) {
        re += u[i] * values[first + i] + u[i + 1] * values[first + i + 1];
        im += u[i] * values[first + i + 1] - u[i + 1] * values[first + i];
      }
      for (let i = 0; i < u.length; i += 2) {
        values[first + i] -= re * u[i] - im * u[i + 1];
        values[first + i + 1] -= re * u[i + 1] + im * u[i];
      }
    }
    first += 2 * antennas;
  }
  return { offsets: own, values };
}
