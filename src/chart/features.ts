import { sum } from "d3-array";
import type { Covariances } from "../channel/covariance.js";
import { columnMeans, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";

/** One vector for each point. The Euclidean distance between two is their dissimilarity. */
export interface Features {
  readonly points: number;
  /** At most 3, or a multiple of 8. */
  readonly length: number;
  /** [points, length] */
  readonly values: Float32Array;
}

export function featureLength(antennas: number): number {
  return antennas * 8 * Math.ceil(antennas / 8);
}

/**
 * Features whose distance is the Log-Euclidean one of Eq. (8). Stations share no phase, so their covariances are the
 * blocks of one matrix. `floor`, in noise powers, is added to each diagonal before the logarithm.
 */
export function logEuclideanFeatures(byStation: readonly Covariances[], floor: number = 0): Features {
  const points = byStation[0].offsets.length - 1;
  const length = sum(byStation, ({ antennas }) => featureLength(antennas));
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, points * length);
    let first = 0;
    for (const { antennas, offsets, values, diagonal } of byStation) {
      inWorkspace(() =>
        kernel.logFeatures(
          out.addressOf(first),
          length,
          upload(values),
          upload(offsets),
          points,
          antennas,
          diagonal + floor,
        ),
      );
      first += featureLength(antennas);
    }
    return { points, length, values: out.copy() };
  });
}

/** The first `dimensions` coordinates of positions [points, width], centred so that single precision holds them. */
export function positionFeatures(positionsM: Float64Array, width: number, dimensions: number = width): Features {
  const points = positionsM.length / width;
  const kept = pickRows(positionsM, width, indicesUpTo(points), dimensions);
  const centreM = columnMeans(kept, dimensions);
  return {
    points,
    length: dimensions,
    values: Float32Array.from(kept.map((value, i) => value - centreM[i % dimensions])),
  };
}
