// What a signal's features are measured against. These are learnt once, so that new samples get the same features.
import { deviation, extent, mean, min, range, sum } from "d3-array";
import { asVectors, type Spectra, spectraOf, valuesOf } from "../channel/spectra.js";
import { quantiles } from "../numeric/statistics.js";
import { chooseBeams } from "./beams.js";

/** Powers, in the covariances' own unit. */
export interface PowerLevels {
  /** The largest eigenvalue that noise alone gives; 0 where no noise shows. */
  readonly noiseEdge: number;
  /** The weakest power above that edge that counts. */
  readonly faintest: number;
  /** Added to the diagonal before a plain logarithm. */
  readonly floor: number;
  /** The eigenvalue whose plain logarithm is 0. */
  readonly unit: number;
  /** The lowest and highest trace. */
  readonly span: readonly [number, number];
  /** Unit vectors, as (re, im), from which nearly every sample is heard: such as a fixed reflector's or an interferer's. */
  readonly fixedDirections: readonly (readonly number[])[];
  /** The same form, towards where weak samples are heard from. There are none without noise. */
  readonly beams: readonly (readonly number[])[];
}

/** For each column of a table of features. */
export interface ColumnLevels {
  readonly means: readonly number[];
  readonly spreads: readonly number[];
  /** The smallest positive value, where no value is negative and hardly any is 0. */
  readonly least?: number;
}

export type Levels = PowerLevels | ColumnLevels;

/** Without noise, powers count down to this share of a sample's (−30 dB). */
const DYNAMIC_RANGE = 1e-3;
/** The weaker half of the eigenvalues is noise if it spans less than this factor. */
const FLAT_SPECTRUM = 4;
const NEARLY_ALWAYS = 0.95;
const MOST_FIXED_DIRECTIONS = 3;

/** Without `seeksDirections`, there are no fixed directions and no beams. */
export function powerLevelsOf(spectra: Spectra, floor?: number, seeksDirections: boolean = true): PowerLevels {
  const { antennas, diagonal } = spectra;
  const samples = range(spectra.offsets.length - 1).map((sample) => valuesOf(spectra, sample));
  const powers = samples.map((values) => sum(values));
  const [weak, usual] = powers.some(Boolean) ? quantiles(powers.filter(Boolean), [0.02, 0.5]) : [1, 1];
  const noise = diagonal > 0 ? { power: diagonal, edge: diagonal } : noiseOf(samples, antennas);
  const sampled = noise && noise.edge > noise.power * (1 + 1e-6);
  const added = floor ?? noise?.power ?? DYNAMIC_RANGE * usual;
  const levels = {
    noiseEdge: noise?.edge ?? 0,
    faintest: sampled ? noise.edge - noise.power : DYNAMIC_RANGE * weak,
    floor: added,
    unit: diagonal + added || (noise?.power ?? usual),
    span: extent(powers, (power) => power + antennas * diagonal) as [number, number],
  };
  if (!seeksDirections) return { ...levels, fixedDirections: [], beams: [] };
  const excess = aboveNoise(spectra, levels);
  return {
    ...levels,
    fixedDirections: fixedDirectionsOf(spectra, excess),
    beams: sampled ? chooseBeams(spectra, excess) : [],
  };
}

/** Each eigenvalue's excess over the noise, in units of the faintest power that counts. */
export function aboveNoise(
  { values, diagonal }: Spectra,
  { noiseEdge, faintest }: Pick<PowerLevels, "noiseEdge" | "faintest">,
): Float64Array {
  return values.map((value) => Math.max(0, value + (diagonal - noiseEdge)) / faintest);
}

/** A direction that lies in every sample's signal space is an eigenvector of their mean projector, with the value 1. */
function fixedDirectionsOf(spectra: Spectra, excess: Float64Array): number[][] {
  const { antennas, offsets } = spectra;
  const { values: rows } = asVectors(
    spectra,
    excess.map((own) => own / (1 + own) / (offsets.length - 1)),
  );
  const { values, vectors } = spectraOf(
    { kind: "vectors", width: antennas },
    { offsets: Uint32Array.of(0, rows.length / (2 * antennas)), values: rows },
  );
  const count = values.filter((value) => value > NEARLY_ALWAYS).length;
  // Many such directions are the scene itself.
  if (count > Math.min(MOST_FIXED_DIRECTIONS, antennas / 4)) return [];
  return range(count).map((k) => Array.from(vectors.subarray(2 * antennas * k, 2 * antennas * (k + 1))));
}

/**
 * Eigenvalues of sampled noise lie between σ²·(1 ∓ √(antennas / snapshots))², by Marchenko and Pastur. So the middle
 * and the lowest one give the highest, and the number of snapshots need not be known.
 */
function noiseOf(samples: readonly Float64Array[], antennas: number): { power: number; edge: number } | undefined {
  if (antennas < 4) return undefined;
  const [lowest, middle] = [antennas - 1, Math.floor(antennas / 2)].map((rank) => {
    const values = samples.map((own) => own[rank] ?? 0);
    return quantiles(values, [0.1, 0.5, 0.9]);
  });
  // Noise is flat across eigenvalues, and the same in every sample.
  if (!(middle[1] < FLAT_SPECTRUM * lowest[1] && lowest[2] < FLAT_SPECTRUM * lowest[0])) return undefined;
  return { power: middle[1], edge: (2 * Math.sqrt(middle[1]) - Math.sqrt(lowest[0])) ** 2 };
}

export function columnLevelsOf(values: Float32Array | Float64Array, width: number): ColumnLevels {
  const columns = range(width).map((column) => range(column, values.length, width).map((at) => values[at]));
  const positive = values.filter((value) => value > 0);
  return {
    means: columns.map((column) => mean(column)!),
    spreads: columns.map((column) => deviation(column) ?? 0),
    least: min(values)! >= 0 && positive.length > 0.95 * values.length ? min(positive) : undefined,
  };
}
