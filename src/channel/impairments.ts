// What befalls a link after the survey: arrays drift, and people and vehicles get in the way.
import { range } from "d3-array";
import { polar } from "../numeric/complex.js";
import { normalDraws, uniformDraws } from "../numeric/random.js";
import { fromDb, radians } from "../numeric/units.js";
import { azimuthOf, vec3At } from "../numeric/vec3.js";
import { PATH_COLUMNS, pathsTo, type PathTable } from "../propagation/path-table.js";
import type { PathVectors } from "./path-vectors.js";

/** Standard deviations, the same for every antenna. */
export interface Drift {
  readonly gainDb: number;
  readonly phaseDeg: number;
}

export interface Blockage {
  /** The chance that a direction is blocked. */
  readonly share: number;
  readonly lossDb: number;
  readonly widthDeg: number;
}

/** Multiplies each antenna's signal by a random factor, which the key fixes for all points and links. */
export function drifted(link: PathVectors, { gainDb, phaseDeg }: Drift, key: number): PathVectors {
  const draws = normalDraws(2 * link.antennas, key);
  const factors = range(link.antennas).map((n) =>
    polar(fromDb((gainDb * draws[2 * n]) / 2), radians(phaseDeg * draws[2 * n + 1])),
  );
  const values = link.values.slice();
  for (let at = 0; at < values.length; at += 2) {
    const [re, im] = factors[(at / 2) % link.antennas];
    values[at] = re * link.values[at] - im * link.values[at + 1];
    values[at + 1] = re * link.values[at + 1] + im * link.values[at];
  }
  return { ...link, values };
}

/**
 * Cuts the horizon round each user into sectors, turned at random, and blocks each by chance. Paths that leave the
 * same way are blocked together, whichever station or skin they lead to, as long as the key is the same.
 */
export function blocked(toUsers: PathTable, { share, lossDb, widthDeg }: Blockage, key: number): PathTable {
  const [users, sectors] = [toUsers.offsets.length - 1, Math.round(360 / widthDeg)];
  const draws = uniformDraws(users * (sectors + 1), key);
  const [gains, amplitude] = [toUsers.gains.slice(), fromDb(-lossDb / 2)];
  for (let user = 0; user < users; user++) {
    const own = draws.subarray(user * (sectors + 1));
    for (const path of pathsTo(toUsers, user)) {
      const turns = azimuthOf(vec3At(toUsers.arrivals, path)) / (2 * Math.PI) + own[sectors] + 1;
      if (own[Math.floor(turns * sectors) % sectors] >= share) continue;
      for (let part = 0; part < PATH_COLUMNS.gains; part++) gains[PATH_COLUMNS.gains * path + part] *= amplitude;
    }
  }
  return { ...toUsers, gains };
}
