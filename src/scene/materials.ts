import type { Complex } from "../numeric/complex.js";
import { pow } from "../numeric/elementary.js";
import { VACUUM_PERMITTIVITY_F_PER_M } from "../numeric/units.js";

/** εr = a·fᵇ and σ = c·fᵈ in S/m, for f in GHz within the band. */
type Band = readonly [fromGHz: number, toGHz: number, a: number, b: number, c: number, d: number];

/** Recommendation ITU-R P.2040, table 3. */
const ITU_BANDS = {
  concrete: [[1, 100, 5.24, 0, 0.0462, 0.7822]],
  brick: [[1, 40, 3.91, 0, 0.0238, 0.16]],
  plasterboard: [[1, 100, 2.73, 0, 0.0085, 0.9395]],
  wood: [[0.001, 100, 1.99, 0, 0.0047, 1.0718]],
  glass: [
    [0.1, 100, 6.31, 0, 0.0036, 1.3394],
    [220, 450, 5.79, 0, 0.0004, 1.658],
  ],
  ceiling_board: [
    [1, 100, 1.48, 0, 0.0011, 1.075],
    [220, 450, 1.52, 0, 0.0029, 1.029],
  ],
  chipboard: [[1, 100, 2.58, 0, 0.0217, 0.78]],
  plywood: [[1, 40, 2.71, 0, 0.33, 0]],
  marble: [[1, 60, 7.074, 0, 0.0055, 0.9262]],
  floorboard: [[50, 100, 3.66, 0, 0.0044, 1.3515]],
  metal: [[1, 100, 1, 0, 1e7, 0]],
  asphalt_concrete: [[1, 40, 4.83, 0, 0.0108, 1.3969]],
  very_dry_ground: [[1, 10, 3, 0, 0.00015, 2.52]],
  medium_dry_ground: [[1, 10, 15, -0.1, 0.035, 1.63]],
  wet_ground: [[1, 10, 30, -0.4, 0.15, 1.3]],
} satisfies Record<string, readonly Band[]>;

export type MaterialName = keyof typeof ITU_BANDS;

export const MATERIAL_NAMES = Object.keys(ITU_BANDS) as MaterialName[];

/** A slab at one frequency. */
export interface Material {
  readonly name: string;
  /** η = εr − jσ/(ε₀ω) */
  readonly permittivity: Complex;
  readonly thicknessM: number;
  /** The share of the reflected amplitude that scatters, where scattering is switched on. */
  readonly scatteringCoefficient?: number;
}

export function complexPermittivity(relative: number, conductivitySPerM: number, frequencyHz: number): Complex {
  return [relative, -conductivitySPerM / (VACUUM_PERMITTIVITY_F_PER_M * 2 * Math.PI * frequencyHz)];
}

/** The material that a name means, whatever its letter case, separators or `itu_` prefix. */
export function materialNamed(text: string): MaterialName | undefined {
  const plain = text
    .trim()
    .toLowerCase()
    .replaceAll(/[\s-]+/g, "_")
    .replace(/^itu_/, "");
  return MATERIAL_NAMES.find((name) => name === plain);
}

/** Undefined where the recommendation has no data at this frequency. */
export function ituMaterial(name: MaterialName, frequencyHz: number, thicknessM: number): Material | undefined {
  const gigahertz = frequencyHz / 1e9;
  const band: Band | undefined = ITU_BANDS[name].find(([from, to]) => gigahertz >= from && gigahertz <= to);
  if (!band) return undefined;
  const [, , a, b, c, d] = band;
  return {
    name,
    permittivity: complexPermittivity(a * pow(gigahertz, b), c * pow(gigahertz, d), frequencyHz),
    thicknessM,
  };
}

/** Why a material cannot be used at a frequency, and what can. */
export function describeOutOfBand(name: MaterialName, frequencyHz: number): string {
  const bands = ITU_BANDS[name].map(([from, to]) => `${from} to ${to} GHz`).join(" and ");
  const usable = MATERIAL_NAMES.filter((other) => ituMaterial(other, frequencyHz, 0));
  const fix = usable.length > 0 ? `Use one of: ${usable.join(", ")}.` : "Check radio.frequencyGHz.";
  return `ITU-R P.2040 defines ${name} for ${bands}, not for ${frequencyHz / 1e9} GHz. ${fix}`;
}
