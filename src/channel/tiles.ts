// The quick sum for large panels, which is right to about a hundredth of a tile's peak.
import { indicesUpTo, pickRows, sumOfSquares } from "../numeric/arrays.js";
import { hypot } from "../numeric/elementary.js";
import { KernelArray, kernels, upload } from "../numeric/workspace.js";
import type { Grid } from "../skin/panel.js";
import type { LinkModel } from "./link.js";

/** A user's paths to a skin, one for each polarisation sent. User u owns the rays offsets[u] to offsets[u + 1]. */
export interface Rays {
  readonly offsets: Uint32Array;
  /** [rays, 5]: the source and the bend, in wavelengths in the panel's frame */
  readonly waves: Float64Array;
  /** [rays, 2] as (re, im): for each polarisation at the skin */
  readonly gains: Float64Array;
}

const TILE_WAVELENGTHS = 4;
const FEWEST_TILED_ATOMS = 10_000;
/** A ray is summed atom by atom if its curvature within a tile would err by this share of the user's power. */
const MOST_ERROR = 1e-4;

/** An exact covariance shows what lies far below a beam, so it gets the exact sum. */
export function isTiled({ columns, rows, spacingWavelengths }: Grid, { negligibleSnr }: LinkModel): boolean {
  return Boolean(negligibleSnr) && columns * rows > FEWEST_TILED_ATOMS && spacingWavelengths <= 0.5;
}

/** For each ray, the address of its modes' amplitudes in this workspace, or 0 if it needs the exact sum. */
export function tiledAmplitudes(
  { columns, rows, spacingWavelengths }: Grid,
  modes: { readonly shapes: number; readonly count: number },
  atomWeights: number,
  { offsets, waves, gains }: Rays,
): Uint32Array {
  const isFlat = new Uint8Array(offsets.at(-1)!);
  for (let user = 0; user < offsets.length - 1; user++) {
    const total = sumOfSquares(gains.subarray(4 * offsets[user], 4 * offsets[user + 1]));
    for (let ray = offsets[user]; ray < offsets[user + 1]; ray++) {
      const [x, y, z, bendX, bendY] = waves.subarray(5 * ray, 5 * ray + 5);
      // The mean phase that the curvature adds over a tile.
      const errorRad = (2 * Math.PI * (1 / hypot(x, y, z) + bendX ** 2 + bendY ** 2) * TILE_WAVELENGTHS ** 2) / 12;
      isFlat[ray] = Number(
        Math.min(4, errorRad ** 2) * sumOfSquares(gains.subarray(4 * ray, 4 * ray + 4)) <= MOST_ERROR * total,
      );
    }
  }
  const flat = indicesUpTo(isFlat.length).filter((ray) => isFlat[ray]);
  const width = 4 * Math.ceil(modes.count / 2);
  const out = new KernelArray(Float32Array, flat.length * width);
  const side = Math.floor(TILE_WAVELENGTHS / spacingWavelengths);
  kernels().sumOverTiles(
    out.address,
    upload(pickRows(waves, 5, flat)),
    flat.length,
    modes.shapes,
    modes.count,
    atomWeights,
    columns,
    rows,
    spacingWavelengths,
    side,
  );
  const addresses = new Uint32Array(isFlat.length);
  flat.forEach((ray, place) => (addresses[ray] = out.addressOf(place * width)));
  return addresses;
}
