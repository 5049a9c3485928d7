// What the direct link and the links through skins have in common.
import { type Complex, complexAt, plus, polar, scaled, times } from "../numeric/complex.js";
import { cos, sin } from "../numeric/elementary.js";
import { SPEED_OF_LIGHT_M_PER_S } from "../numeric/units.js";
import { dot, type Vec3, vec3At } from "../numeric/vec3.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import { pathGain, type PathTable, PHI, THETA } from "../propagation/path-table.js";
import { type Field, type Polarisation, SLANTS_RAD } from "./station.js";

/** A user's isotropic antennas. Each sends its own signal, with an equal share of the power. */
interface Handset {
  readonly polarisation: Polarisation;
  /** Their places, in wavelengths. */
  readonly offsets: readonly Vec3[];
}

/** How traced paths become received vectors. */
export interface LinkModel {
  readonly wavelengthM: number;
  /** Transmitted power over the noise power at one antenna. */
  readonly transmitSnr: number;
  /** The bandwidth over the carrier. Default: 0. */
  readonly bandShare?: number;
  /** A path through a skin is left out if even a perfect beam would give the whole array less than this. */
  readonly negligibleSnr?: number;
  readonly handset: Handset;
  /** Whether each link is divided by the root of its number of paths, as in Eq. (5). */
  readonly normalisePaths: boolean;
  /** Whether a point's paths add as fields, to one vector for each of the user's antennas. */
  readonly coherent: boolean;
}

export function lengthInWavelengths(paths: PathTable, path: number, wavelengthM: number): number {
  return (paths.delaysS[path] * SPEED_OF_LIGHT_M_PER_S) / wavelengthM;
}

export function linkScale({ normalisePaths }: LinkModel, pathCount: number): number {
  return normalisePaths ? 1 / Math.sqrt(pathCount) : 1;
}

/** The field that the user sends in each polarisation, in units of the noise. */
export function sentFields(model: LinkModel, pathCount: number): Field[] {
  const slantsRad = SLANTS_RAD[model.handset.polarisation];
  const amplitude = Math.sqrt(model.transmitSnr / slantsRad.length) * linkScale(model, pathCount);
  return slantsRad.map((slant) => [amplitude * cos(slant), amplitude * sin(slant)]);
}

/** A path's amplitude between two antennas, without the delay's phase. */
export function coupling(paths: PathTable, path: number, atTarget: Field, atSource: Field): Complex {
  const row = (own: number): Complex =>
    plus(
      scaled(pathGain(paths, path, own, THETA), atSource[THETA] * atTarget[own]),
      scaled(pathGain(paths, path, own, PHI), atSource[PHI] * atTarget[own]),
    );
  return plus(row(THETA), row(PHI));
}

/** A point keeps this many vectors of a link as they are. Weaker ones merge, which keeps their covariance. */
const KEPT_VECTORS = 8;
const NEGLIGIBLE_SHARE = 1e-7;

/** One point's vectors, from `raw` [paths, user polarisations, antennas] for the listed paths. */
export function pointVectors(
  raw: Float32Array,
  antennas: number,
  table: PathTable,
  paths: readonly number[],
  model: LinkModel,
): Float32Array {
  if (model.coherent)
    return sumAsFields(
      raw,
      antennas,
      paths.map((path) => vec3At(table.arrivals, path)),
      model.handset,
    );
  const count = raw.length / (2 * antennas);
  if (count <= 1.5 * KEPT_VECTORS) return raw;
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, raw.length);
    return out.copy(
      2 * antennas * kernel.mergeWeakPaths(out.address, upload(raw), count, antennas, KEPT_VECTORS, NEGLIGIBLE_SHARE),
    );
  });
}

/** The columns of the channel matrix H. */
function sumAsFields(
  raw: Float32Array,
  antennas: number,
  arrivals: readonly Vec3[],
  { offsets, polarisation }: Handset,
): Float32Array {
  const width = SLANTS_RAD[polarisation].length * antennas;
  const sums = new Float32Array(2 * offsets.length * width);
  offsets.forEach((offset, place) =>
    arrivals.forEach((arrival, path) => {
      const lead = polar(1 / Math.sqrt(offsets.length), 2 * Math.PI * dot(offset, arrival));
      for (let i = 0; i < width; i++) {
        const [re, im] = times(lead, complexAt(raw, path * width + i));
        sums[2 * (place * width + i)] += re;
        sums[2 * (place * width + i) + 1] += im;
      }
    }),
  );
  return sums;
}
