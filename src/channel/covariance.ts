import { offsetsOf } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import { combineLinks, type PathVectors } from "./path-vectors.js";

/**
 * Each point's R = Σ v·vᴴ + diagonal·I, in units of the noise power. In this square-root form single precision
 * holds eigenvalues that lie 120 dB apart.
 */
export interface Covariances extends PathVectors {
  readonly diagonal: number;
}

/** How a station comes by a point's covariance. */
export interface Measurement {
  /** `paths` averages over independent path phases; `coherent` is h·hᴴ at the very point. */
  readonly covariance: "paths" | "coherent";
  /** The number of noisy samples, or `ideal` for the exact R + σ²I with no fades and no power error. */
  readonly snapshots: number | "ideal";
  /** Independent draws of the paths' phases among those samples. */
  readonly fades: number;
  /** Standard deviation of the unknown handset power. */
  readonly powerErrorDb: number;
}

/** The covariances at each station, from the links to it. */
export function measureCovariances(
  byStation: readonly (readonly PathVectors[])[],
  measurement: Measurement,
  key: number,
): Covariances[] {
  const { covariance, snapshots, fades, powerErrorDb } = measurement;
  return byStation.map((links, station) => {
    const signal = combineLinks(links, covariance === "coherent");
    if (snapshots === "ideal") return { ...signal, diagonal: 1 };
    const { antennas } = signal;
    const points = signal.offsets.length - 1;
    const values = inWorkspace((kernel) => {
      const out = new KernelArray(Float32Array, 2 * points * antennas * antennas);
      kernel.sampleCovariances(
        out.address,
        upload(signal.values),
        upload(signal.offsets),
        points,
        antennas,
        snapshots,
        covariance === "coherent" ? 0 : fades,
        powerErrorDb,
        streamKey(key, "power"),
        streamKey(key, "noise", station),
      );
      return out.copy();
    });
    return { antennas, offsets: offsetsOf(new Uint32Array(points).fill(antennas)), values, diagonal: 0 };
  });
}
