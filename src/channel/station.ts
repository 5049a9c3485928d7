import { fromDb } from "../numeric/units.js";
import { addScaled, scale, type Vec3 } from "../numeric/vec3.js";
import { elementOffsets, inFrame, type Panel } from "../skin/panel.js";

/** Power gain towards a unit vector, given as (across, up, normal) in the array's frame. */
const PATTERNS = {
  isotropic: (): number => 1,
  /** 3GPP TR 38.901, table 7.3-1. */
  tr38901: ([across, up, normal]: Vec3): number => {
    const lossDb = (angleRad: number): number => 12 * ((angleRad * 180) / Math.PI / 65) ** 2;
    return fromDb(
      8 - Math.min(30, lossDb(Math.atan2(up, Math.hypot(across, normal))) + lossDb(Math.atan2(across, normal))),
    );
  },
} satisfies Record<string, (direction: Vec3) => number>;

export type PatternName = keyof typeof PATTERNS;

export const PATTERN_NAMES = Object.keys(PATTERNS) as PatternName[];

/** A planar array of vertically polarised elements. */
export interface Station extends Panel {
  readonly pattern: PatternName;
}

/** The element's field amplitude towards a direction: ϱ in Eq. (5). */
export function elementAmplitude(station: Station, direction: Vec3): number {
  return Math.sqrt(PATTERNS[station.pattern](inFrame(station.frame, direction)));
}

/** From the array's centre, in wavelengths; numbered down each column, starting at the top left. */
export function antennaOffsets({ frame, columns, rows, spacingWavelengths }: Station): Vec3[] {
  return elementOffsets(columns, spacingWavelengths).flatMap((across) =>
    elementOffsets(rows, spacingWavelengths).map((down) => addScaled(scale(frame.across, across), -down, frame.up)),
  );
}
