import { power } from "../numeric/complex.js";
import { cos, sin } from "../numeric/elementary.js";
import { distance, dot, scale, vec3At } from "../numeric/vec3.js";
import { pathsTo, type PathTable } from "../propagation/path-table.js";
import { coupling, lengthInWavelengths, type LinkModel, pointVectors, sentFields } from "./link.js";
import { packVectors, type PathVectors } from "./path-vectors.js";
import { antennaCount, antennaOffsets, elementFields, type Station } from "./station.js";

/** Σ|a|² over each user's paths, from the station's first antenna to the user's first. */
export function pathGainSums(station: Station, paths: PathTable, model: LinkModel): Float64Array {
  const [sent] = sentFields(model, 1);
  return Float64Array.from({ length: paths.offsets.length - 1 }, (_, user) => {
    let sum = 0;
    for (const path of pathsTo(paths, user))
      sum += power(coupling(paths, path, sent, elementFields(station, vec3At(paths.departures, path))[0]));
    return sum / power(sent);
  });
}

/** Eqs. (5) to (7) for the paths traced from a station, each with its own curved wavefront. */
export function directVectors(station: Station, table: PathTable, model: LinkModel): PathVectors {
  const places = antennaOffsets(station);
  const antennas = antennaCount(station);
  const wave = new Float64Array(2 * places.length);
  const byUser = Array.from({ length: table.offsets.length - 1 }, (_, user) => {
    const paths = pathsTo(table, user);
    const sent = sentFields(model, paths.length);
    const raw = new Float32Array(2 * paths.length * sent.length * antennas);
    let filled = 0;
    for (const path of paths) {
      const departure = vec3At(table.departures, path);
      const length = lengthInWavelengths(table, path, model.wavelengthM);
      const [image, bend] = [scale(departure, length), vec3At(table.bends, path)];
      for (let n = 0; n < places.length; n++) {
        const own = distance(image, places[n]) + model.wavelengthM * dot(bend, places[n]) ** 2;
        const phaseRad = -2 * Math.PI * (own - Math.round(own));
        wave[2 * n] = (length / own) * cos(phaseRad);
        wave[2 * n + 1] = (length / own) * sin(phaseRad);
      }
      const fields = elementFields(station, departure);
      for (const [re, im] of sent.flatMap((atUser) =>
        fields.map((atStation) => coupling(table, path, atUser, atStation)),
      )) {
        for (let n = 0; n < wave.length; n += 2) {
          raw[filled++] = re * wave[n] - im * wave[n + 1];
          raw[filled++] = re * wave[n + 1] + im * wave[n];
        }
      }
    }
    return pointVectors(raw, antennas, table, paths, model);
  });
  return packVectors(antennas, byUser);
}
