import type { Grid } from "./panel.js";
import type { Slope } from "./profile.js";

/** Along each axis, a number of adjacent DFT bins or a list of slopes. Both lie around `centre`. */
export interface CodebookSettings {
  readonly horizontal: number | readonly number[];
  readonly vertical: number | readonly number[];
  readonly centre: Slope;
}

/** Every pair of a horizontal and a vertical slope, Eq. (24); the horizontal one runs fastest. */
export function slopeCodebook(panel: Grid, { horizontal, vertical, centre }: CodebookSettings): Slope[] {
  const across = slopesAlong(horizontal, panel.columns * panel.spacingWavelengths);
  return slopesAlong(vertical, panel.rows * panel.spacingWavelengths).flatMap((up) =>
    across.map((shift) => ({ horizontal: centre.horizontal + shift, vertical: centre.vertical + up })),
  );
}

/** DFT bins lie λ/width apart in sine. An even number has one more below the centre than above. */
function slopesAlong(axis: number | readonly number[], widthWavelengths: number): readonly number[] {
  if (typeof axis !== "number") return axis;
  return Array.from({ length: axis }, (_, bin) => (bin - Math.floor(axis / 2)) / widthWavelengths);
}
