import { atan2, cos, sin } from "../numeric/elementary.js";
import { degrees, fromDb } from "../numeric/units.js";
import { add, addScaled, dot, scale, sphericalBasis, type Vec3 } from "../numeric/vec3.js";
import { elementOffsets, inFrame, type Panel } from "../skin/panel.js";

/** Power gain towards a unit vector, given as (across, up, normal) in the array's frame. */
const PATTERNS = {
  isotropic: (): number => 1,
  /** 3GPP TR 38.901, table 7.3-1. */
  tr38901: ([across, up, normal]: Vec3): number => {
    const lossDb = (angleRad: number): number => 12 * (degrees(angleRad) / 65) ** 2;
    const level = Math.sqrt(across ** 2 + normal ** 2);
    return fromDb(8 - Math.min(30, lossDb(atan2(up, level)) + lossDb(atan2(across, normal))));
  },
  /** A short dipole along the array's upright axis. */
  dipole: ([, up]: Vec3): number => 1.5 * Math.max(0, 1 - up ** 2),
  "half-wave-dipole": ([, up]: Vec3): number => (1.641 * cos((Math.PI / 2) * up) ** 2) / Math.max(1e-12, 1 - up ** 2),
} satisfies Record<string, (direction: Vec3) => number>;

export type PatternName = keyof typeof PATTERNS;

export const PATTERN_NAMES = Object.keys(PATTERNS) as PatternName[];

/** The slant from θ̂ towards φ̂ of each antenna at one place, as in TR 38.901's model 2. */
export const SLANTS_RAD = {
  vertical: [0],
  horizontal: [Math.PI / 2],
  dual: [0, Math.PI / 2],
  cross: [-Math.PI / 4, Math.PI / 4],
} as const satisfies Record<string, readonly number[]>;

export type Polarisation = keyof typeof SLANTS_RAD;

/** A planar array. Its antennas are numbered by polarisation, then by column, then downwards. */
export interface Station extends Panel {
  readonly pattern: PatternName;
  readonly polarisation: Polarisation;
}

/** An antenna's field along the world's θ̂ and φ̂. */
export type Field = readonly [theta: number, phi: number];

export function antennaCount({
  columns,
  rows,
  polarisation,
}: Pick<Station, "columns" | "rows" | "polarisation">): number {
  return columns * rows * SLANTS_RAD[polarisation].length;
}

export function elementGain(station: Pick<Station, "frame" | "pattern">, direction: Vec3): number {
  return PATTERNS[station.pattern](inFrame(station.frame, direction));
}

/** ϱ of Eq. (5) towards a direction, for each polarisation. */
export function elementFields(station: Station, direction: Vec3): Field[] {
  const { normal, across, up } = station.frame;
  const amplitude = Math.sqrt(elementGain(station, direction));
  const [[x, y, z]] = sphericalBasis([dot(direction, normal), dot(direction, across), dot(direction, up)]);
  const ownTheta = add(scale(normal, x), addScaled(scale(across, y), z, up));
  const [theta, phi] = sphericalBasis(direction);
  const turnRad = atan2(dot(ownTheta, phi), dot(ownTheta, theta));
  return SLANTS_RAD[station.polarisation].map((slant) => [
    amplitude * cos(slant + turnRad),
    amplitude * sin(slant + turnRad),
  ]);
}

/** The places of the antennas, from the array's centre in wavelengths. */
export function antennaOffsets({ frame, columns, rows, spacingWavelengths }: Panel): Vec3[] {
  return elementOffsets(columns, spacingWavelengths).flatMap((across) =>
    elementOffsets(rows, spacingWavelengths).map((down) => addScaled(scale(frame.across, across), -down, frame.up)),
  );
}
