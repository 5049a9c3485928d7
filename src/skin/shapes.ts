// Phase patterns beyond one slope.
import { distance, norm, type Vec3 } from "../numeric/vec3.js";
import { elementOffsets, type Grid } from "./panel.js";
import type { PhaseMap, Slope } from "./profile.js";

/** A slope that changes across the aperture, by `spread` from one edge to the other. That fans the beam out as widely. */
export interface Fan extends Slope {
  readonly spread: Slope;
}

/** Along one axis. */
export function fanPhasesRad(count: number, spacingWavelengths: number, slope: number, spread: number): number[] {
  return elementOffsets(count, spacingWavelengths).map(
    (offset) => -2 * Math.PI * offset * (slope + (spread * offset) / (2 * count * spacingWavelengths)),
  );
}

/** How many columns each of several sub-panels gets, from the left. */
export function stripWidths(columns: number, strips: number): number[] {
  return Array.from(
    { length: strips },
    (_, i) => Math.floor(((i + 1) * columns) / strips) - Math.floor((i * columns) / strips),
  );
}

/** Sub-panels side by side, from the left, each with its own fan. */
export function fanPhases({ columns, rows, spacingWavelengths }: Grid, fans: readonly Fan[]): PhaseMap {
  const phasesRad = stripWidths(columns, fans.length).flatMap((width, strip) => {
    const { horizontal, vertical, spread } = fans[strip];
    const up = fanPhasesRad(rows, spacingWavelengths, vertical, spread.vertical);
    return fanPhasesRad(width, spacingWavelengths, horizontal, spread.horizontal).flatMap((acrossRad) =>
      up.map((upRad) => acrossRad + upRad),
    );
  });
  return Float32Array.from(phasesRad);
}

/** The phases that undo the curvature of waves from these points, in wavelengths in the panel's frame. Their slopes stay. */
export function focusPhases({ columns, rows, spacingWavelengths }: Grid, foci: readonly Vec3[]): PhaseMap {
  const [across, up] = [columns, rows].map((count) => elementOffsets(count, spacingWavelengths));
  return new Float32Array(columns * rows).map((_, atom) => {
    const [x, y] = [across[Math.floor(atom / rows)], up[atom % rows]];
    let excess = 0;
    for (const focus of foci)
      excess += distance(focus, [x, y, 0]) - norm(focus) + (x * focus[0] + y * focus[1]) / norm(focus);
    return 2 * Math.PI * excess;
  });
}
