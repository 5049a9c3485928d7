// How to read a user's files. The command line imports this, so it must stay light.
import type { Signal, SignalKind } from "../channel/recording.js";
import type { SECONDS_PER } from "../numeric/units.js";

export const METRES_PER = { m: 1, cm: 0.01, mm: 0.001 } as const;
export const JOINS = ["arrays", "samples"] as const;

/** Plain JSON. Each key is the flag of the same name, and docs/data.md describes them. */
export interface DataOptions {
  /** The variables that hold the channels. Several are more arrays of the same samples. */
  readonly variable?: readonly string[];
  /** A name for each axis, such as ["antennas", "subcarriers", "samples"]. */
  readonly axes?: readonly string[];
  readonly kind?: SignalKind;
  /** Whether several files are more arrays of the same samples, or more samples. */
  readonly join?: (typeof JOINS)[number];
  /** FILE, FILE:variable, or :variable for one in the data's own files. */
  readonly positions?: string;
  readonly positionUnit?: keyof typeof METRES_PER;
  /** As `positions`. */
  readonly times?: string;
  readonly timeUnit?: keyof typeof SECONDS_PER;
  /** DICHASUS offsets: one file for all TFRecords, or one for each. */
  readonly calibration?: readonly string[];
  /** DICHASUS's spec.json. */
  readonly spec?: string;
  /** The columns and rows of the array that is assumed at each station of a path list. */
  readonly array?: readonly [columns: number, rows: number];
  /** Its spacing, in wavelengths. */
  readonly spacing?: number;
  /** The azimuth that it faces, in degrees from +x towards +y: one for all stations, or one for each. */
  readonly facing?: readonly number[];
  /** The stations to take from a path list, by the numbers that the files give them. */
  readonly stations?: readonly number[];
  /** In hertz. With it, paths become frequency responses. */
  readonly bandwidth?: number;
  readonly subcarriers?: number;
}

/** What was given or worked out about a dataset's channels. Plain JSON too. */
export interface Resolved extends DataOptions {
  /** The titles of a table's columns. */
  readonly titles?: readonly string[];
}

export interface OpenOptions extends DataOptions {
  /** The signals that a locator takes. They settle what the files leave open. */
  readonly expected?: readonly Signal[];
  /** The `resolved` options of the locator's own data. Each is used if it fits, and no option says otherwise. */
  readonly hints?: Resolved;
}
