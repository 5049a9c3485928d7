import { greatest } from "d3-array";
import { frontPaths } from "../channel/cascade.js";
import { joinPaths, meanSnr, type PathVectors } from "../channel/path-vectors.js";
import { power } from "../numeric/complex.js";
import { type Vec3, vec3At } from "../numeric/vec3.js";
import { pathGain, sliceTargets, THETA } from "../propagation/path-table.js";
import type { Slope } from "../skin/profile.js";
import type { Track } from "./progress.js";
import type { StudyPool } from "./tasks.js";
import type { Coverage } from "./trace.js";

/** A profile for each skin; null leaves that skin out. */
export type Profiles = readonly (Slope | null)[];

/** For each station, the direct paths and those through each skin that is there. */
export type ChannelsOf = (profiles: Profiles) => PathVectors[][];

/** Works out each skin's response once for each of its `slopes`; any choice among them is then a look-up. */
export async function prepareChannels(
  { site, paths }: Coverage,
  slopes: readonly (readonly Slope[])[],
  pool: StudyPool,
  track: Track,
): Promise<ChannelsOf> {
  const { stations, skins, budget } = site;
  const byStation = await Promise.all(
    stations.map(async (station, index) => {
      const throughSkins = skins.map((panel, skin) => {
        const { toUsers, toStations } = paths.skins[skin];
        const link = { panel, station, toUsers, toStation: sliceTargets(toStations, index, index + 1) };
        return track(pool.run("cascade", { link, slopes: slopes[skin], budget }));
      });
      const direct = track(pool.run("direct", { station, paths: paths.stations[index], budget }));
      return Promise.all([direct, Promise.all(throughSkins)]);
    }),
  );
  return (profiles) =>
    byStation.map(([direct, throughSkins]) => [
      direct,
      ...profiles.flatMap((slope, skin) => (slope ? [throughSkins[skin][slopes[skin].indexOf(slope)]] : [])),
    ]);
}

/** Each point's signal-to-noise ratio per antenna, at the station that hears it best. */
export function bestSnr(channels: readonly (readonly PathVectors[])[]): Float64Array {
  return channels
    .map((parts) => meanSnr(joinPaths(parts)))
    .reduce((best, own) => best.map((snr, point) => Math.max(snr, own[point])));
}

/** From a skin along its strongest path to any station; undefined if no station reaches its face. */
export function feedDirection({ site, paths }: Coverage, skin: number): Vec3 | undefined {
  const { toStations } = paths.skins[skin];
  const feeds = site.stations.flatMap((_, station) => frontPaths(site.skins[skin], toStations, station));
  const strongest = greatest(feeds, (path) => power(pathGain(toStations, path, THETA, THETA)));
  return strongest === undefined ? undefined : vec3At(toStations.departures, strongest);
}
