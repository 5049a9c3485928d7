// Colour scales that stay apart for colour-blind readers.
import { interpolateRgbBasisClosed } from "d3-interpolate";
import { scaleSequential } from "d3-scale";
import { interpolateMagma, interpolateRdBu, interpolateViridis } from "d3-scale-chromatic";

export interface Ramp {
  readonly title: string;
  readonly domain: readonly [number, number];
  readonly colourOf: (value: number) => string;
}

export function ramp(title: string, domain: Ramp["domain"], colours: (share: number) => string): Ramp {
  return { title, domain, colourOf: scaleSequential(domain, colours).clamp(true) };
}

/** Without the ends, which would vanish into a light or a dark page. */
export const errorColours = (share: number): string => interpolateMagma(0.97 - 0.8 * share);
export const levelColours = interpolateViridis;
export const gainColours = (share: number): string => interpolateRdBu(0.04 + 0.92 * share);
/** Its two ends meet, as phases do. */
export const phaseColours = interpolateRgbBasisClosed(["#f4f1f4", "#5f8fc0", "#1c1030", "#c8603c"]);

export const UNHEARD_COLOUR = "#a4a9b1";
