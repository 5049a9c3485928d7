import { pathGainSums } from "../channel/direct.js";
import type { Station } from "../channel/station.js";
import { remembered } from "../chart/remembered.js";
import { evenRanges } from "../parallel/pool.js";
import { concatTables, kindsOf, pathsTo, type PathTable, sliceTargets } from "../propagation/path-table.js";
import { prepareTracer, type TraceSettings } from "../propagation/tracer.js";
import type { Scene } from "../scene/scene.js";
import { cacheKeys, type PathCache, recallTable, storeTable } from "./path-cache.js";
import type { SitePaths } from "./paths-file.js";
import { type Counter, Stages, type WorkOptions } from "./progress.js";
import type { Site } from "./site.js";
import { type Emitter, type StudyPool, withStudyPool } from "./tasks.js";

/** How the stations reach a point without any skin. `reflectedOnly` is by any path but the straight one. */
export const VISIBILITIES = ["lineOfSight", "reflectedOnly", "noPath"] as const;

export type Visibility = (typeof VISIBILITIES)[number];

/** A user's own links tell only whether there is a `direct` one. */
export const REACHES = ["direct", ...VISIBILITIES] as const;

export type Reach = (typeof REACHES)[number];

export interface Coverage {
  readonly site: Site;
  readonly paths: SitePaths;
  /** For each point. */
  readonly visibility: readonly Visibility[];
  /** For each station and point, Σ|a|² from one element to an isotropic user. */
  readonly gains: readonly Float64Array[];
}

export interface PointCounts extends Readonly<Record<Visibility, number>> {
  readonly total: number;
  readonly inCourtyards: number;
  readonly indoors: number;
}

export interface TraceOptions extends WorkOptions {
  /** Where to keep traced paths, and look for them first. Default: nowhere. */
  readonly cache?: PathCache;
}

/** What a stage works with. */
export interface Workshop {
  readonly pool: StudyPool;
  readonly counter: Counter;
  readonly cache?: PathCache;
}

export function traceSite(site: Site, { threads, onProgress, cache }: TraceOptions = {}): Promise<Coverage> {
  return withStudyPool(isLight(site) ? 1 : threads, (pool) =>
    new Stages(onProgress).run("trace", async (counter) =>
      coverageOf(site, await traceLinks(site, { pool, counter, cache })),
    ),
  );
}

/** Whether tracing takes less time than starting workers does. */
function isLight({ document, surroundings, stations, skins, users }: Site): boolean {
  const { diffraction, scattering, transmission, maxDepth } = document.settings.propagation;
  const work =
    (stations.length + skins.length) * (users.positionsM.length / 3 + 5 * surroundings.scene.faceMaterials.length);
  return !(diffraction || scattering || transmission) && maxDepth <= 3 && work < 20_000;
}

export async function traceLinks(site: Site, workshop: Workshop): Promise<SitePaths> {
  return (await traceAlong(site, [], workshop)).paths;
}

/** Also from some further stations to the users. With diffraction, that costs far less than a trace of their own. */
export function traceAlong(
  site: Site,
  others: readonly Station[],
  workshop: Workshop,
): Promise<{ paths: SitePaths; further: PathTable[] }> {
  return traceFrom(site, [...site.stations, ...others], workshop);
}

/** Only the skins' legs. */
export async function traceSkins(site: Site, workshop: Workshop): Promise<SitePaths["skins"]> {
  return (await traceFrom(site, [], workshop)).paths.skins;
}

async function traceFrom(site: Site, sources: readonly Station[], workshop: Workshop): ReturnType<typeof traceAlong> {
  const { surroundings, stations, skins, users, model } = site;
  const settings = { ...site.document.settings.propagation, wavelengthM: model.wavelengthM };
  const emitters: Emitter[] = [
    ...sources.map(({ positionM, frame, pattern }) => ({ positionM, frame, pattern })),
    ...skins.map(({ positionM, frame }) => ({ positionM, frame })),
  ];
  const userCount = users.positionsM.length / 3;
  const targetsM = Float64Array.from([...users.positionsM, ...stations.flatMap(({ positionM }) => positionM)]);
  const tables = await traceOrRecall(surroundings.scene, settings, emitters, targetsM, workshop);
  const direct = tables.splice(0, sources.length).map((table) => sliceTargets(table, 0, userCount));
  const legs = tables.map((table) => ({
    toUsers: sliceTargets(table, 0, userCount),
    toStations: sliceTargets(table, userCount, userCount + stations.length),
  }));
  return { paths: { stations: direct.slice(0, stations.length), skins: legs }, further: direct.slice(stations.length) };
}

async function traceOrRecall(
  scene: Scene,
  settings: TraceSettings,
  emitters: readonly Emitter[],
  targetsM: Float64Array,
  workshop: Workshop,
): Promise<PathTable[]> {
  const { cache } = workshop;
  if (!cache) return traceInParallel(scene, settings, emitters, targetsM, workshop);
  const keys = await cacheKeys(scene, settings, targetsM, emitters);
  const tables = await Promise.all(keys.map((key) => recallTable(cache, key, targetsM.length / 3)));
  const missing = [...emitters.keys()].filter((index) => !tables[index]);
  const traced =
    missing.length > 0
      ? await traceInParallel(
          scene,
          settings,
          missing.map((index) => emitters[index]),
          targetsM,
          workshop,
        )
      : [];
  for (const [i, index] of missing.entries()) {
    tables[index] = traced[i];
    await storeTable(cache, keys[index], traced[i]);
  }
  return tables as PathTable[];
}

// Every task works out the sources' beams anew, so tasks are few; more only pay where each target is much work.
const TASKS_PER_THREAD = 3;
const TARGETS_PER_TASK = 5000;

export async function traceInParallel(
  scene: Scene,
  settings: TraceSettings,
  emitters: readonly Emitter[],
  targetsM: Float64Array,
  { pool, counter }: Workshop,
): Promise<PathTable[]> {
  const count = targetsM.length / 3;
  counter.expect(count);
  const tracer = remembered([scene], JSON.stringify(settings), () => prepareTracer(scene, settings));
  const tasks =
    settings.diffraction || settings.scattering
      ? Math.max(pool.threads > 1 ? TASKS_PER_THREAD * pool.threads : 1, Math.ceil(count / TARGETS_PER_TASK))
      : pool.threads;
  const parts = await Promise.all(
    evenRanges(count, Math.min(tasks, Math.ceil(count / 64))).map(([first, end]) =>
      pool.run("trace", { tracer, emitters, targetsM: targetsM.slice(3 * first, 3 * end) }, (done) =>
        counter.advance(done),
      ),
    ),
  );
  return emitters.map(() => concatTables(parts.map((tables) => tables.shift()!)));
}

export function coverageOf(site: Site, paths: SitePaths): Coverage {
  const visibilityOf = (user: number): Visibility => {
    const depths = paths.stations.flatMap((table) => pathsTo(table, user).map((path) => kindsOf(table, path).length));
    return depths.length === 0 ? "noPath" : depths.includes(0) ? "lineOfSight" : "reflectedOnly";
  };
  return {
    site,
    paths,
    visibility: Array.from({ length: site.users.positionsM.length / 3 }, (_, user) => visibilityOf(user)),
    gains: site.stations.map((station, index) => pathGainSums(station, paths.stations[index], site.model)),
  };
}

export function countPoints({ site, visibility }: Coverage): PointCounts {
  const [lineOfSight, reflectedOnly, noPath] = VISIBILITIES.map(
    (kind) => visibility.filter((own) => own === kind).length,
  );
  const { inCourtyards, indoors } = site.users;
  return { total: visibility.length, lineOfSight, reflectedOnly, noPath, inCourtyards, indoors };
}
