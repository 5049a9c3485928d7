import { FILE_LIMITS } from "../formats/file-limits.js";

/** Past any of these, a scenario is refused before work starts. docs/scenario.md lists them. */
export const LIMITS = {
  points: FILE_LIMITS.points,
  stations: 16,
  skins: 16,
  antennasPerStation: 256,
  /** Arrays, or tables of features, in a user's data. */
  signals: 64,
  features: 65_536,
  /** Those features, plus the sum over arrays of antennas squared. */
  sampleEntries: 2 ** 18,
  /** Meta-atoms of a skin times the antennas of a station. */
  skinCouplings: 2 ** 24,
  /** Meta-atoms across a designed skin. */
  designedColumns: 500,
  depth: 6,
  depthWithDiffraction: 4,
  codewordsPerSkin: 2500,
  exhaustiveCombinations: 20_000,
  /** Points times the sum over stations of antennas squared. */
  covarianceEntries: 2 ** 27,
  /** Of a user's own links: users times the antennas at both ends times the codewords of all skins. */
  linkEntries: 2 ** 28,
  /** Points times `chart.neighbours`. */
  affinities: 2 ** 25,
  /** How far a station, skin or user may lie from the buildings. */
  distanceFromSceneM: 10_000,
  /** Combinations of `vary`. */
  variants: 2000,
  shards: 10_000,
  /** The highest index that Slurm's default MaxArraySize of 1001 allows. */
  slurmShards: 1000,
  walkSamples: 50_000,
  /** Of all walks together, and of one survey's route. */
  walkedM: 100_000,
} as const;
