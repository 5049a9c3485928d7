// Why one point is located as it is: its rays, what each station sees of it, and its look-alikes.
import { sort, sum } from "d3-array";
import { frontPaths } from "../channel/cascade.js";
import { combineLinks } from "../channel/path-vectors.js";
import { indexNeighbours } from "../chart/neighbours.js";
import { streamKey } from "../numeric/random.js";
import { toDb } from "../numeric/units.js";
import { distance, type Vec3, vec3At } from "../numeric/vec3.js";
import { INTERACTION, kindsOf, pathPower, pathsTo, type PathTable, verticesOf } from "../propagation/path-table.js";
import type { Profile } from "../skin/profile.js";
import { angularSpectrum, type SineImage } from "./beam-images.js";
import { feedPath, signalsOf } from "./channels.js";
import { Memo } from "./memo.js";
import { previewFeatures } from "./preview-features.js";
import { type Preview, quickLinks } from "./preview.js";
import type { Site } from "./site.js";
import type { Workshop } from "./trace.js";

interface Ray {
  /** From a station to the point. */
  readonly pointsM: readonly Vec3[];
  /** The skin that it passes, from 0. */
  readonly skin?: number;
  readonly diffracted: boolean;
}

export interface Probe {
  readonly positionM: Vec3;
  readonly directPaths: number;
  /** Per antenna, in all and through each skin. */
  readonly snrDb: number;
  readonly skinSnrsDb: readonly number[];
  /** The strongest of each link. */
  readonly rays: readonly Ray[];
  /** For each station. */
  readonly spectra: readonly SineImage[];
  /** Of the preview's points, those whose features are nearest. */
  readonly lookalikesM: readonly Vec3[];
}

const RAYS_FROM_STATION = 8;
const RAYS_FROM_SKIN = 2;
const LOOKALIKES = 10;

function strongest(table: PathTable, paths: readonly number[], count: number): number[] {
  return sort(paths, (path) => -pathPower(table, path)).slice(0, count);
}

export async function probeOf(
  site: Site,
  profiles: readonly Profile[],
  preview: Preview,
  positionM: Vec3,
  workshop: Workshop,
): Promise<Probe> {
  const { measurement, seed } = site.document.settings;
  const { coverage, channels } = await quickLinks(site, Float64Array.from(positionM), profiles, workshop, new Memo());
  const { paths } = coverage;
  const rays = site.stations.flatMap((station, index): Ray[] => {
    const table = paths.stations[index];
    const direct = strongest(table, pathsTo(table, 0), RAYS_FROM_STATION).map((path) => ({
      pointsM: [station.positionM, ...verticesOf(table, path), positionM],
      diffracted: kindsOf(table, path).includes(INTERACTION.diffraction),
    }));
    const throughSkins = site.skins.flatMap((panel, skin) => {
      const { toUsers, toStations } = paths.skins[skin];
      const feed = feedPath(coverage, skin, [index]);
      if (feed === undefined) return [];
      const first = [station.positionM, ...verticesOf(toStations, feed).toReversed(), panel.positionM];
      return strongest(toUsers, frontPaths(panel, toUsers, 0), RAYS_FROM_SKIN).map((path) => ({
        pointsM: [...first, ...verticesOf(toUsers, path), positionM],
        skin,
        diffracted: false,
      }));
    });
    return [...direct, ...throughSkins];
  });

  const key = streamKey(seed, "probe", ...positionM.map(String));
  const own = previewFeatures({ channels, measurement, key, map: preview.map });
  const { indices } = indexNeighbours(preview.features, key)(own, LOOKALIKES + 1);
  const placesM = Array.from(indices, (point) => vec3At(preview.coverage.site.users.positionsM, point));
  const coherent = measurement.covariance === "coherent";
  const { snr, skinSnrs } = signalsOf(channels, coherent);
  return {
    positionM,
    directPaths: sum(paths.stations, ({ delaysS }) => delaysS.length),
    snrDb: toDb(snr[0]),
    skinSnrsDb: skinSnrs.map(([ratio]) => toDb(ratio)),
    rays,
    spectra: site.stations.map((station, i) => angularSpectrum(station, combineLinks(channels[i], coherent))),
    lookalikesM: placesM.filter((placeM) => distance(placeM, positionM) > 0).slice(0, LOOKALIKES),
  };
}
