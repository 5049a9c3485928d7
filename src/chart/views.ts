// A view is one way to turn samples into features. docs/charting.md describes each.
import { mean, sum } from "d3-array";
import { sampleCount } from "../channel/batches.js";
import { type DelayWindow, delayWindowOf, hasDelays, windowLength } from "../channel/delay-window.js";
import type { Batch, Signal } from "../channel/recording.js";
import { asVectors, matrixLength, type Spectra, spectraOf } from "../channel/spectra.js";
import { log } from "../numeric/elementary.js";
import { beamLevels, MOST_BEAMS } from "./beams.js";
import * as fromCovariance from "./covariance-views.js";
import { angleDelay, angleDelayLength, delayProfile, onCircle } from "./delay-views.js";
import { type Features, joinColumns } from "./features.js";
import {
  aboveNoise,
  type ColumnLevels,
  columnLevelsOf,
  type Levels,
  type PowerLevels,
  powerLevelsOf,
} from "./levels.js";
import { remembered } from "./remembered.js";

/** A batch, and what its rows are. */
export interface Samples {
  readonly signals: readonly Signal[];
  readonly batch: Batch;
}

interface View {
  /** How many features it takes from one of the signals; 0 if it has no use for that one. */
  lengthOf(signals: readonly Signal[], index: number, levels: Levels): number;
  /** [samples, length] */
  of(samples: Samples, index: number, levels: Levels): Float32Array;
}

function spectra({ signals, batch }: Samples, index: number): Spectra {
  return remembered([batch[index]], "spectra", () => spectraOf(signals[index], batch[index]));
}

function delays({ signals, batch }: Samples, index: number): DelayWindow {
  return remembered([batch[index]], "delays", () => delayWindowOf(signals[index], batch[index]));
}

function ofCovariances(
  features: (spectra: Spectra, levels: PowerLevels) => Float32Array,
  lengthOf: (antennas: number) => number = matrixLength,
): View {
  return {
    lengthOf: (signals, index) => (signals[index].kind === "features" ? 0 : lengthOf(signals[index].width)),
    of: (samples, index, levels) => features(spectra(samples, index), levels as PowerLevels),
  };
}

/** The same view of what is left above the noise once the fixed directions are nulled, if there are any. */
function nulled(
  features: (spectra: Spectra, levels: PowerLevels) => Float32Array,
  lengthOf: (antennas: number) => number = matrixLength,
): View {
  return {
    lengthOf: (signals, index, levels) =>
      "span" in levels && levels.fixedDirections.length > 0 ? lengthOf(signals[index].width) : 0,
    of: (samples, index, given) => {
      const [whole, levels] = [spectra(samples, index), given as PowerLevels];
      const rest = remembered([whole, levels], "nulled", () =>
        spectraOf(
          { kind: "vectors", width: whole.antennas },
          asVectors(whole, aboveNoise(whole, levels), levels.fixedDirections),
        ),
      );
      return features(rest, { ...levels, noiseEdge: 0, faintest: 1 });
    },
  };
}

function ofDelays(
  features: (window: DelayWindow) => Float32Array,
  lengthOf: (antennas: number, taps: number) => number,
): View {
  return {
    lengthOf: (signals, index) =>
      hasDelays(signals[index]) ? lengthOf(signals[index].width, windowLength(signals[index])) : 0,
    of: (samples, index) => features(delays(samples, index)),
  };
}

function ofTables(
  convertWith: (levels: ColumnLevels) => (value: number, column: number) => number,
  suits: (levels: ColumnLevels) => boolean = () => true,
): View {
  return {
    lengthOf: (signals, index, levels) =>
      signals[index].kind === "features" && suits(levels as ColumnLevels) ? signals[index].width : 0,
    of: ({ signals, batch }, index, levels) => {
      const [{ values }, { width }] = [batch[index], signals[index]];
      const convert = convertWith(levels as ColumnLevels);
      return new Float32Array(values.length).map((_, at) => convert(values[at], at % width));
    },
  };
}

const VIEWS = {
  "log-euclidean": ofCovariances(fromCovariance.logEuclidean),
  "noise-aware": ofCovariances(fromCovariance.noiseAware),
  shape: ofCovariances(fromCovariance.shape),
  amplitudes: ofCovariances(fromCovariance.amplitudes),
  correlation: ofCovariances(fromCovariance.correlation),
  eigenvalues: ofCovariances(fromCovariance.eigenvalues, () => fromCovariance.LEADING_EIGENVALUES),
  magnitudes: ofCovariances(fromCovariance.magnitudes, (antennas) => antennas),
  "log-magnitudes": ofCovariances(fromCovariance.logMagnitudes, (antennas) => antennas),
  beams: {
    lengthOf: (_signals, _index, levels) => ("beams" in levels && levels.beams.length > 0 ? MOST_BEAMS : 0),
    of: (samples, index, levels) => beamLevels(spectra(samples, index), levels as PowerLevels),
  },
  nulled: nulled(fromCovariance.noiseAware),
  "nulled-shape": nulled(fromCovariance.shape),
  "nulled-amplitudes": nulled(fromCovariance.amplitudes),
  "nulled-eigenvalues": nulled(fromCovariance.eigenvalues, () => fromCovariance.LEADING_EIGENVALUES),
  "angle-delay": ofDelays(angleDelay, angleDelayLength),
  "delay-profile": ofDelays(delayProfile, (_, taps) => taps),
  delays: ofDelays(
    ({ meanDelays }) => onCircle(meanDelays),
    () => 2,
  ),
  "delay-gaps": {
    lengthOf: (signals, index) => (index > 0 && hasDelays(signals[index - 1]) && hasDelays(signals[index]) ? 2 : 0),
    of: (samples, index) => {
      const earlier = delays(samples, index - 1).meanDelays;
      return onCircle(delays(samples, index).meanDelays.map((delay, sample) => delay - earlier[sample]));
    },
  },
  values: ofTables(({ means, spreads }) => {
    const spread = mean(spreads) || 1;
    return (value, column) => (value - means[column]) / spread;
  }),
  standardised: ofTables(
    ({ means, spreads }) =>
      (value, column) =>
        (value - means[column]) / (spreads[column] || Infinity),
  ),
  logarithms: ofTables(
    ({ least }) =>
      (value) =>
        log(Math.max(1, value / least!)),
    ({ least }) => least !== undefined,
  ),
} satisfies Record<string, View>;

export type ViewName = keyof typeof VIEWS;

export const VIEW_NAMES = Object.keys(VIEWS) as [ViewName, ...ViewName[]];

/** `floor`, if given, is added to each covariance's diagonal before a plain logarithm. */
export function levelsOf(samples: Samples, floor?: number, seeksDirections?: boolean): Levels[] {
  return samples.signals.map(({ kind, width }, index) =>
    kind === "features"
      ? columnLevelsOf(samples.batch[index].values, width)
      : powerLevelsOf(spectra(samples, index), floor, seeksDirections),
  );
}

/** 0 if the view has no use for any of the signals, or for the `only` one. */
export function viewLength(
  name: ViewName,
  signals: readonly Signal[],
  levels: readonly Levels[],
  only?: number,
): number {
  return (
    8 *
    Math.ceil(
      sum(only === undefined ? signals.keys() : [only], (index) =>
        VIEWS[name].lengthOf(signals, index, levels[index]),
      ) / 8,
    )
  );
}

/** The signals' features side by side: their squared distances add, as arrays that share no phase need. */
export function viewOf(name: ViewName, samples: Samples, levels: readonly Levels[], only?: number): Features {
  const view: View = VIEWS[name];
  const points = sampleCount(samples.batch);
  return joinColumns(
    (only === undefined ? [...levels.keys()] : [only]).flatMap((index) => {
      const length = view.lengthOf(samples.signals, index, levels[index]);
      return length > 0 ? [{ points, length, values: view.of(samples, index, levels[index]) }] : [];
    }),
  );
}
