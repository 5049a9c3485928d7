// Channels as a chart takes them, whether simulated or read from a user's files.

/**
 * What the rows of one sample are:
 * - `subcarriers`: the frequency response, a complex row over the antennas for each subcarrier, in rising order;
 * - `taps`: the impulse response, a row for each delay;
 * - `vectors`: complex rows in no order, such as paths or snapshots, whose Σ v·vᴴ is the covariance;
 * - `covariance`: the rows of the Hermitian matrix E[h·hᴴ];
 * - `features`: one real row.
 */
export const SIGNAL_KINDS = ["subcarriers", "taps", "vectors", "covariance", "features"] as const;

export type SignalKind = (typeof SIGNAL_KINDS)[number];

/** What one antenna array, or one table of features, gives for each sample. Arrays need share no phase. */
export interface Signal {
  readonly kind: SignalKind;
  /** The antennas, or the features, in a row. */
  readonly width: number;
  /** The rows of each sample. Undefined for `vectors`, whose number may vary. */
  readonly rows?: number;
}

/** One signal of consecutive samples. Sample s owns the rows offsets[s] up to, but excluding, offsets[s + 1]. */
export interface SignalRows {
  /** [samples + 1], from 0 */
  readonly offsets: Uint32Array;
  /** [rows, width], as (re, im) unless they are features. The array holds nothing else, so it is cheap to send. */
  readonly values: Float32Array | Float64Array;
  /** Noise power that adds to the diagonal of each covariance, where the rows hold the signal alone. */
  readonly diagonal?: number;
}

/** Consecutive samples: an entry for each signal. */
export type Batch = readonly SignalRows[];

/** Samples that are read as they are needed, so that they need not fit in memory. */
export interface Recording {
  readonly samples: number;
  readonly signals: readonly Signal[];
  /** The samples from `first` up to, but excluding, `end`. Values come as stored: NaN and zeros are not yet refused. */
  read(first: number, end: number): Batch;
}

/** Positions that may be known for only some samples. */
export interface Positions {
  readonly columns: 2 | 3;
  /** [samples, columns]; a row of NaN is unknown. */
  readonly valuesM: Float64Array;
}

/** A user's recording, with all else that its files told. */
export interface Dataset extends Recording {
  /** How the files were read, as sentences for the terminal and the report. */
  readonly reading: readonly string[];
  /** Where a signal of a sample stands, for messages: such as data.mat and `H, sample 18 (counted from 1)`. */
  placeOf(signal: number, sample: number): { readonly file: string; readonly where: string };
  /** Whether the format itself lists users that no path reaches, so that an empty sample is no fault. */
  readonly listsUnreached: boolean;
  readonly positions?: Positions;
  /** [samples] */
  readonly timesS?: Float64Array;
}
