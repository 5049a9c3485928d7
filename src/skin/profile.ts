import { polar } from "../numeric/complex.js";
import { hypot } from "../numeric/elementary.js";
import { add, type Vec3 } from "../numeric/vec3.js";
import { elementOffsets, inFrame, type Panel } from "./panel.js";

/**
 * A linear phase ramp, Eq. (24), as a shift in sine. The panel joins two directions, both pointing away from it,
 * when their components along its width add up to `horizontal` and their upward components to `vertical`.
 */
export interface Slope {
  readonly horizontal: number;
  readonly vertical: number;
}

/** A phase for each meta-atom: [columns, rows], from the left and from the bottom as seen from the front. */
export type PhaseMap = Float32Array;

/** A slope, and perhaps any other pattern on top of it. */
export interface Profile extends Slope {
  readonly pattern?: { readonly name: string; readonly phasesRad: PhaseMap };
}

export const MIRROR: Slope = { horizontal: 0, vertical: 0 };

/** Eq. (20): the ramp that sends a wave from one direction into another. Both unit vectors point away from the panel. */
export function slopeBetween(panel: Pick<Panel, "frame">, from: Vec3, to: Vec3): Slope {
  const [horizontal, vertical] = inFrame(panel.frame, add(from, to));
  return { horizontal, vertical };
}

/** The phases along one axis. Under e^{+jωt} they are −k·slope·x, the negative of Eq. (20). */
function rampPhasesRad(count: number, spacingWavelengths: number, slope: number): number[] {
  return elementOffsets(count, spacingWavelengths).map((offset) => -2 * Math.PI * slope * offset);
}

/** The same as unit phasors, (re, im). */
export function rampPhasors(count: number, spacingWavelengths: number, slope: number): number[] {
  return rampPhasesRad(count, spacingWavelengths, slope).flatMap((phaseRad) => polar(1, phaseRad));
}

/** Whether a wave from this direction leaves in a beam at all: the ramp may push its sine past 1. */
export function hasMainBeam(panel: Panel, slope: Slope, from: Vec3): boolean {
  const [across, up] = inFrame(panel.frame, from);
  // The grid cannot tell sines that differ by λ/spacing.
  const period = 1 / panel.spacingWavelengths;
  const alias = (sine: number): number => sine - period * Math.round(sine / period);
  return hypot(alias(slope.horizontal - across), alias(slope.vertical - up)) < 1;
}

/** From −π to π. */
export function phasesOf(
  { columns, rows, spacingWavelengths }: Panel,
  { horizontal, vertical, pattern }: Profile,
): PhaseMap {
  const across = rampPhasesRad(columns, spacingWavelengths, horizontal);
  const up = rampPhasesRad(rows, spacingWavelengths, vertical);
  return new Float32Array(columns * rows).map((_, atom) =>
    wrappedRad(across[Math.floor(atom / rows)] + up[atom % rows] + (pattern?.phasesRad[atom] ?? 0)),
  );
}

export function wrappedRad(phaseRad: number): number {
  return phaseRad - 2 * Math.PI * Math.round(phaseRad / (2 * Math.PI));
}
