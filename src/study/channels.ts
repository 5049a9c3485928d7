import { greatest, range } from "d3-array";
import { frontPaths, type SkinLink } from "../channel/cascade.js";
import { combineLinks, meanSnr, packVectors, type PathVectors, vectorsOf } from "../channel/path-vectors.js";
import { type Vec3, vec3At } from "../numeric/vec3.js";
import { evenRanges } from "../parallel/pool.js";
import { pathPower, sliceTargets } from "../propagation/path-table.js";
import type { Panel } from "../skin/panel.js";
import type { Profile } from "../skin/profile.js";
import type { SitePaths } from "./paths-file.js";
import type { Site } from "./site.js";
import type { Workshop } from "./trace.js";

/** A profile for each skin; null leaves that skin out. */
export type Profiles = readonly (Profile | null)[];

/** For each station, the direct link and the one through each skin that is there. */
export type Channels = readonly (readonly PathVectors[])[];

export type ChannelsOf = (profiles: Profiles) => Channels;

/** What channels are made from, whether the paths were traced or listed. */
interface Linked {
  readonly site: Pick<Site, "stations" | "model"> &
    Partial<Pick<Site, "process">> & {
      readonly skins: readonly Panel[];
      readonly users: Pick<Site["users"], "positionsM">;
    };
  readonly paths: SitePaths;
}

interface ChannelOptions {
  /** Where each skin really is. Default: as traced. */
  readonly mounted?: (link: SkinLink, skin: number) => SkinLink;
  /** Each station's direct link, if it is at hand. */
  readonly direct?: readonly PathVectors[];
}

/** Works out each skin's response once for each of its `slopes`; any choice among them is then a look-up. */
export async function prepareChannels(
  { site, paths }: Linked,
  slopes: readonly (readonly Profile[])[],
  { pool, counter }: Workshop,
  { mounted = (link) => link, direct: known }: ChannelOptions = {},
): Promise<ChannelsOf> {
  const { stations, skins, model } = site;
  const shares = evenRanges(
    site.users.positionsM.length / 3,
    Math.ceil(pool.threads / (stations.length * skins.length)),
  );
  const throughSkin = async (skin: number, index: number): Promise<PathVectors[]> => {
    const { toUsers, toStations } = paths.skins[skin];
    const fixedLeg = {
      panel: { ...skins[skin], codebook: undefined },
      process: site.process,
      station: stations[index],
      toStation: sliceTargets(toStations, index, index + 1),
    };
    const parts = await Promise.all(
      shares.map((share) =>
        counter.track(
          pool.run("cascade", {
            link: mounted({ ...fixedLeg, toUsers: sliceTargets(toUsers, ...share) }, skin),
            profiles: slopes[skin],
            model,
          }),
        ),
      ),
    );
    return slopes[skin].map((_, slope) => concatPoints(parts.map((part) => part[slope])));
  };
  const byStation = await Promise.all(
    stations.map((station, index) =>
      Promise.all([
        Promise.all(skins.map((_, skin) => throughSkin(skin, index))),
        known?.[index] ?? counter.track(pool.run("direct", { station, paths: paths.stations[index], model })),
      ]),
    ),
  );
  return channelsFrom(byStation, slopes);
}

/** From each station's links: those through each skin with each of its `slopes`, and the direct one. */
export function channelsFrom(
  byStation: readonly (readonly [throughSkins: PathVectors[][], direct: PathVectors])[],
  slopes: readonly (readonly Profile[])[],
): ChannelsOf {
  return (profiles) =>
    byStation.map(([throughSkins, direct]) => [
      direct,
      ...profiles.flatMap((slope, skin) => (slope ? [throughSkins[skin][slopes[skin].indexOf(slope)]] : [])),
    ]);
}

export function concatPoints(parts: readonly PathVectors[]): PathVectors {
  if (parts.length === 1) return parts[0];
  return packVectors(
    parts[0].antennas,
    parts.flatMap((part) => range(part.offsets.length - 1).map((point) => vectorsOf(part, point))),
  );
}

/** Each point's signal-to-noise ratio per antenna, at the station that hears it best. */
function bestSnr(channels: Channels, coherent: boolean): Float64Array {
  return channels
    .map((links) => meanSnr(combineLinks(links, coherent)))
    .reduce((best, own) => best.map((snr, point) => Math.max(snr, own[point])));
}

/** The same in all, and through each of the skins. */
export function signalsOf(channels: Channels, coherent: boolean): { snr: Float64Array; skinSnrs: Float64Array[] } {
  const through = (link: number): Float64Array =>
    bestSnr(
      channels.map((links) => [links[link]]),
      coherent,
    );
  return { snr: bestSnr(channels, coherent), skinSnrs: range(1, channels[0].length).map(through) };
}

/** The strongest path from a skin's face to one of the stations; undefined if there is none. */
export function feedPath(
  { site, paths }: Linked,
  skin: number,
  stations: readonly number[] = range(site.stations.length),
): number | undefined {
  const { toStations } = paths.skins[skin];
  return greatest(
    stations.flatMap((station) => frontPaths(site.skins[skin], toStations, station)),
    (path) => pathPower(toStations, path),
  );
}

export function feedDirection(coverage: Linked, skin: number): Vec3 | undefined {
  const path = feedPath(coverage, skin);
  return path === undefined ? undefined : vec3At(coverage.paths.skins[skin].toStations.departures, path);
}
