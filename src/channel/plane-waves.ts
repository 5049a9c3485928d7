// Listed paths in the tracer's own form, so that they meet the same arrays and meta-atoms as traced ones.
import type { PathList } from "../formats/path-list.js";
import { SPEED_OF_LIGHT_M_PER_S } from "../numeric/units.js";
import { normalise, vec3At } from "../numeric/vec3.js";
import { emptyTable, INTERACTION, type PathTable } from "../propagation/path-table.js";

/** From this many wavelengths a wave is plane across any panel. The number is whole, so the way adds no phase. */
const FAR_WAVELENGTHS = 2 ** 30;

/** The same paths, followed from their other end. */
export function reversed(paths: PathList): PathList {
  return { ...paths, departures: paths.arrivals, arrivals: paths.departures };
}

/** Each path as a vertically polarised plane wave, whose gain holds the carrier's phase. */
export function planeWaves({ offsets, gains, departures, arrivals }: PathList, wavelengthM: number): PathTable {
  const count = gains.length / 2;
  const table = emptyTable(offsets.length - 1, count, count);
  table.offsets.set(offsets);
  table.delaysS.fill((FAR_WAVELENGTHS * wavelengthM) / SPEED_OF_LIGHT_M_PER_S);
  // A list does not tell a path's route. Past a rough face, too, the directions at its two ends are unrelated.
  table.kinds.fill(INTERACTION.scattering);
  for (let path = 0; path < count; path++) {
    table.vertexOffsets[path + 1] = path + 1;
    table.gains.set(gains.subarray(2 * path, 2 * path + 2), 8 * path);
    table.departures.set(normalise(vec3At(departures, path)), 3 * path);
    table.arrivals.set(normalise(vec3At(arrivals, path)), 3 * path);
  }
  return table;
}
