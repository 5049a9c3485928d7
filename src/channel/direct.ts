import { sharableFloats } from "../numeric/arrays.js";
import { type Complex, polar, power, scaled, times } from "../numeric/complex.js";
import { SPEED_OF_LIGHT_M_PER_S } from "../numeric/units.js";
import { distance, scale, vec3At } from "../numeric/vec3.js";
import { pathGain, type PathTable, THETA } from "../propagation/path-table.js";
import { type LinkBudget, linkScale, type PathVectors } from "./path-vectors.js";
import { antennaOffsets, elementAmplitude, type Station } from "./station.js";

export function lengthInWavelengths(paths: PathTable, path: number, wavelengthM: number): number {
  return (paths.delaysS[path] * SPEED_OF_LIGHT_M_PER_S) / wavelengthM;
}

/** From one station element to an isotropic, vertically polarised user, without the delay's phase. */
function elementGain(station: Station, paths: PathTable, path: number): Complex {
  return scaled(pathGain(paths, path, THETA, THETA), elementAmplitude(station, vec3At(paths.departures, path)));
}

/** Σ|a|² over each user's paths from the station. */
export function pathGainSums(station: Station, paths: PathTable): Float64Array {
  return Float64Array.from({ length: paths.offsets.length - 1 }, (_, user) => {
    let sum = 0;
    for (let path = paths.offsets[user]; path < paths.offsets[user + 1]; path++)
      sum += power(elementGain(station, paths, path));
    return sum;
  });
}

/** Eqs. (5) to (7) for the paths traced from a station, each a spherical wave from the user's image. */
export function directVectors(station: Station, paths: PathTable, budget: LinkBudget): PathVectors {
  const antennas = antennaOffsets(station);
  const values = sharableFloats(2 * antennas.length * paths.delaysS.length);
  for (let user = 0; user < paths.offsets.length - 1; user++) {
    const amplitude = Math.sqrt(budget.transmitSnr) * linkScale(budget, paths.offsets[user + 1] - paths.offsets[user]);
    for (let path = paths.offsets[user]; path < paths.offsets[user + 1]; path++) {
      const length = lengthInWavelengths(paths, path, budget.wavelengthM);
      const image = scale(vec3At(paths.departures, path), length);
      const gain = scaled(elementGain(station, paths, path), amplitude);
      for (let antenna = 0; antenna < antennas.length; antenna++) {
        const own = distance(image, antennas[antenna]);
        const [re, im] = times(gain, polar(length / own, -2 * Math.PI * (own % 1)));
        values[2 * (path * antennas.length + antenna)] = re;
        values[2 * (path * antennas.length + antenna) + 1] = im;
      }
    }
  }
  return { antennas: antennas.length, offsets: paths.offsets, values };
}
