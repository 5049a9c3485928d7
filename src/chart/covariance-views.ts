// Features from covariances. Each gives [samples, length], in which Euclidean distance is the dissimilarity.
import { antennaPowers, type Spectra, sumProjectors, valuesOf } from "../channel/spectra.js";
import { hypot, log, log1p } from "../numeric/elementary.js";
import { aboveNoise, type PowerLevels } from "./levels.js";

/** Keeps the logarithm of a singular matrix finite. */
const LEAST_EIGENVALUE = 1e-15;
export const LEADING_EIGENVALUES = 8;

/** Eq. (8). */
export function logEuclidean(spectra: Spectra, { floor, unit }: Pick<PowerLevels, "floor" | "unit">): Float32Array {
  const excess = (spectra.diagonal + floor) / unit - 1;
  return sumProjectors(
    spectra,
    spectra.values.map((value) => log1p(Math.max(value / unit + excess, LEAST_EIGENVALUE - 1))),
  );
}

/** Scales each sample's weights to unit norm, and so its matrix. Those of a norm below `least` shrink towards 0. */
function normalised(spectra: Spectra, weights: Float64Array, least: number): Float64Array {
  for (let sample = 0; sample < spectra.offsets.length - 1; sample++) {
    const own = valuesOf({ ...spectra, values: weights }, sample);
    const norm = Math.max(least, hypot(...own));
    for (let k = 0; k < own.length; k++) own[k] /= norm;
  }
  return weights;
}

/** The logarithm of what stands above the noise, so that noise's own eigenvectors add nothing. */
export function noiseAware(spectra: Spectra, levels: PowerLevels): Float32Array {
  return sumProjectors(spectra, aboveNoise(spectra, levels).map(log1p));
}

/** The same at unit norm: it hardly depends on the user's power. */
export function shape(spectra: Spectra, levels: PowerLevels): Float32Array {
  return sumProjectors(spectra, normalised(spectra, aboveNoise(spectra, levels).map(log1p), 1));
}

/** The square root at unit norm, in which the strong paths lead. */
export function amplitudes(spectra: Spectra, levels: PowerLevels): Float32Array {
  return sumProjectors(spectra, normalised(spectra, aboveNoise(spectra, levels).map(Math.sqrt), 1));
}

/** Its squared distance is the correlation matrix distance, 1 − tr(A·B) / (‖A‖·‖B‖). */
export function correlation(spectra: Spectra): Float32Array {
  const weights = normalised(spectra, spectra.values.slice(), Number.MIN_VALUE);
  return sumProjectors(
    spectra,
    weights.map((weight) => weight * Math.SQRT1_2),
  );
}

/** The powers of the strongest modes, whatever their directions. */
export function eigenvalues(spectra: Spectra, levels: PowerLevels): Float32Array {
  const samples = spectra.offsets.length - 1;
  const excess = { ...spectra, values: aboveNoise(spectra, levels) };
  const out = new Float32Array(samples * LEADING_EIGENVALUES);
  for (let sample = 0; sample < samples; sample++) {
    const own = valuesOf(excess, sample).subarray(0, LEADING_EIGENVALUES);
    // Modes 40 dB below the strongest are too fickle to count.
    const floor = 1 + 1e-4 * (own[0] ?? 0);
    for (let k = 0; k < LEADING_EIGENVALUES; k++) out[sample * LEADING_EIGENVALUES + k] = log(floor + (own[k] ?? 0));
  }
  return out;
}

/** Each antenna's root mean square. */
export function magnitudes(spectra: Spectra, { span }: PowerLevels): Float32Array {
  return Float32Array.from(antennaPowers(spectra).map((power) => Math.sqrt(power / (span[1] || 1))));
}

export function logMagnitudes(spectra: Spectra, { faintest }: PowerLevels): Float32Array {
  return Float32Array.from(antennaPowers(spectra).map((power) => log1p((spectra.antennas * power) / faintest)));
}
