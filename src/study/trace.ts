import { pathGainSums } from "../channel/direct.js";
import { SECTORS } from "../propagation/beams.js";
import { depthOf, type PathTable, picksOf, sliceTargets } from "../propagation/path-table.js";
import { indexScene, type SceneIndex } from "../propagation/scene-index.js";
import { mergeSectors } from "../propagation/tracer.js";
import type { Panel } from "../skin/panel.js";
import { Stages, type Track, type WorkOptions } from "./progress.js";
import type { Site } from "./site.js";
import { type StudyPool, withStudyPool } from "./tasks.js";

/** Every path that a study needs, traced once from each fixed end. */
export interface SitePaths {
  /** For each station, to the users. */
  readonly stations: readonly PathTable[];
  readonly skins: readonly { readonly toUsers: PathTable; readonly toStations: PathTable }[];
}

/** How the stations reach a point without any skin. */
export const VISIBILITIES = ["lineOfSight", "reflectedOnly", "noPath"] as const;

export type Visibility = (typeof VISIBILITIES)[number];

export interface Coverage {
  readonly site: Site;
  readonly paths: SitePaths;
  /** For each point. */
  readonly visibility: readonly Visibility[];
  /** For each station and point, Σ|a|² from one element to an isotropic user. */
  readonly gains: readonly Float64Array[];
}

export function traceSite(site: Site, { threads, onProgress }: WorkOptions = {}): Promise<Coverage> {
  return withStudyPool(threads, (pool) =>
    new Stages(onProgress).run("trace", (track) => traceCoverage(site, pool, track)),
  );
}

export async function traceCoverage(site: Site, pool: StudyPool, track: Track): Promise<Coverage> {
  const { scene, stations, skins, users, budget } = site;
  const settings = { wavelengthM: budget.wavelengthM, maxDepth: site.document.settings.propagation.maxDepth };
  const traceFrom = async (index: SceneIndex, { positionM: source }: Panel): Promise<PathTable> => {
    const sectors = Array.from({ length: SECTORS }, (_, sector) =>
      track(pool.run("traceSector", { index, source, sector, settings })),
    );
    return mergeSectors(await Promise.all(sectors));
  };

  const sources = [...stations, ...skins].map(({ positionM }) => positionM);
  const userCount = users.positionsM.length / 3;
  const usersAndStations = Float64Array.from([...users.positionsM, ...stations.flatMap(({ positionM }) => positionM)]);
  const stationIndex = indexScene(scene, sources, users.positionsM);
  const skinIndex = skins.length > 0 ? indexScene(scene, sources, usersAndStations) : stationIndex;
  const [fromStations, fromSkins] = await Promise.all([
    Promise.all(stations.map((station) => traceFrom(stationIndex, station))),
    Promise.all(skins.map((skin) => traceFrom(skinIndex, skin))),
  ]);
  const paths: SitePaths = {
    stations: fromStations,
    skins: fromSkins.map((table) => ({
      toUsers: sliceTargets(table, 0, userCount),
      toStations: sliceTargets(table, userCount, userCount + stations.length),
    })),
  };
  return {
    site,
    paths,
    visibility: Array.from({ length: userCount }, (_, user) => visibilityOf(fromStations, user)),
    gains: stations.map((station, index) => pathGainSums(station, fromStations[index])),
  };
}

function visibilityOf(tables: readonly PathTable[], user: number): Visibility {
  const depths = tables.flatMap((table) => picksOf(table, user).map(({ path }) => depthOf(table, path)));
  return depths.length === 0 ? "noPath" : depths.includes(0) ? "lineOfSight" : "reflectedOnly";
}
