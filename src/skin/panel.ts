import { cross, directionOf, dot, type Vec3 } from "../numeric/vec3.js";

/** The axes of an aperture. Seen from the front, `across` points to the right, and is level. */
export interface Frame {
  readonly across: Vec3;
  readonly up: Vec3;
  readonly normal: Vec3;
}

export function frameFacing(azimuthRad: number, downtiltRad: number = 0): Frame {
  const normal = directionOf(azimuthRad, -downtiltRad);
  const across = directionOf(azimuthRad + Math.PI / 2, 0);
  return { across, up: cross(normal, across), normal };
}

/** A vector's (across, up, normal) components. */
export function inFrame(frame: Frame, vector: Vec3): Vec3 {
  return [dot(frame.across, vector), dot(frame.up, vector), dot(frame.normal, vector)];
}

/** A rectangular grid of elements: a skin's meta-atoms, or a station's antennas. */
export interface Panel {
  readonly positionM: Vec3;
  readonly frame: Frame;
  readonly columns: number;
  readonly rows: number;
  readonly spacingWavelengths: number;
}

/** A panel whose place may be unknown. */
export type Grid = Pick<Panel, "columns" | "rows" | "spacingWavelengths">;

/** Offsets of `count` elements from their middle, in wavelengths. */
export function elementOffsets(count: number, spacingWavelengths: number): number[] {
  return Array.from({ length: count }, (_, index) => (index - (count - 1) / 2) * spacingWavelengths);
}

/** A meta-atom's broadside power gain, 4π·dx·dy/λ². With a cos ψ pattern, a flat panel then obeys the plate formula. */
export function metaAtomPeakGain({ spacingWavelengths }: Panel): number {
  return 4 * Math.PI * spacingWavelengths ** 2;
}
