// Eq. (4) for a skin whose legs are given as matrices, which hold the meta-atoms' gains already.
import { group } from "d3-array";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Grid } from "../skin/panel.js";
import { rampPhasors, type Slope } from "../skin/profile.js";

export interface MatrixLegs {
  readonly panel: Grid;
  /** Hⁱ: [vectors, columns, rows] as (re, im), with a vector for each antenna of each user. */
  readonly incoming: Float64Array;
  /** Hᵒ: [columns, rows, antennas] as (re, im) */
  readonly outgoing: Float64Array;
}

/** Hᵒ·diag(φ)·Hⁱ for each of the slopes: [vectors, antennas] as (re, im). */
export function matrixCascade({ panel, incoming, outgoing }: MatrixLegs, slopes: readonly Slope[]): Float32Array[] {
  const { columns, rows, spacingWavelengths } = panel;
  const [vectors, antennas] = [incoming, outgoing].map(({ length }) => length / (2 * columns * rows));
  const length = 2 * vectors * antennas;
  const bySlope: Float32Array[] = [];
  inWorkspace((kernel) => {
    const legs = [upload(incoming), upload(outgoing)] as const;
    // Slopes that share their vertical part share the costly sum over rows.
    for (const [vertical, members] of group(slopes.keys(), (index) => slopes[index].vertical)) {
      const out = new KernelArray(Float32Array, members.length * length);
      const across = members.flatMap((index) => rampPhasors(columns, spacingWavelengths, slopes[index].horizontal));
      const phasors = [rampPhasors(rows, spacingWavelengths, vertical), across].map((own) => Float64Array.from(own));
      const sizes = [vectors, columns, rows, antennas] as const;
      kernel.cascadeMatrices(out.address, ...legs, ...sizes, upload(phasors[0]), upload(phasors[1]), members.length);
      members.forEach((index, i) => (bySlope[index] = out.view().slice(i * length, (i + 1) * length)));
    }
  });
  return bySlope;
}
