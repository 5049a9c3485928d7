// From every place on the walls to a shortlist that is traced in full.
import { greatestIndex, max, range, sort, sum } from "d3-array";
import { elementGain } from "../channel/station.js";
import { focusedPowers, type Outlook } from "../design/outlook.js";
import { levelOf } from "../design/stand-in.js";
import { type WallSite, wallSites } from "../design/wall-sites.js";
import { concatenated, pickRows } from "../numeric/arrays.js";
import { distance, dot, vec3At } from "../numeric/vec3.js";
import { evenRanges } from "../parallel/pool.js";
import { pathPower, pathsTo, type PathTable } from "../propagation/path-table.js";
import { prepareTracer, type Tracer } from "../propagation/tracer.js";
import { areaAround, cornersOf } from "../scene/building.js";
import type { Grid } from "../skin/panel.js";
import type { Slope } from "../skin/profile.js";
import type { Ground } from "./design-ground.js";
import { refuse } from "./scenario.js";
import { mayBeIndoors } from "./site-devices.js";
import type { Site } from "./site.js";
import { traceInParallel, type Workshop } from "./trace.js";

export interface Candidate {
  readonly site: WallSite;
  /** To the search's points, and then to the stations. */
  readonly paths: PathTable;
  readonly outlook: Outlook;
  /** If it is one of the scenario's own skins. */
  readonly codebook?: readonly Slope[];
}

export interface Shortlist {
  readonly candidates: readonly Candidate[];
  readonly counts: {
    readonly onWalls: number;
    readonly fed: number;
    readonly screened: number;
    readonly traced: number;
  };
  /** For each of the stand-in's queries, the most power that any screened site could give it. */
  readonly bestPowers: Float32Array;
}

/** Walls this far beyond the users still count. */
const SURROUND_M = 30;
const MOST_SCREENED = 240;
const MOST_TRACED = 48;
/** Sites are screened on paths of up to this many reflections. */
const SCREENING_DEPTH = 2;
/** A shaped beam reaches many points at once, with about this share of a focused one's power each. */
const SHARED_BEAM = 0.03;

export const FEWEST_COLUMNS = 4;

/** The grid of a square panel of this side. */
export function gridOf({ document, model }: Site, sizeM: number): Grid {
  const { spacingWavelengths } = document.settings.design;
  const columns = Math.round(sizeM / (spacingWavelengths * model.wavelengthM));
  return { columns, rows: columns, spacingWavelengths };
}

/** Refuses a scenario that has none. */
export function sitesOnWalls({ document, surroundings, users, stations, skins }: Site): WallSite[] {
  const { design } = document.settings;
  const near = areaAround([...cornersOf(users.area), ...stations.map(({ positionM }) => positionM)], SURROUND_M);
  const taken = [...stations, ...skins.filter(({ fixed }) => fixed)];
  const sites = wallSites(surroundings, { ...design, allow: design.allow ?? [near] }).filter(({ positionM }) =>
    taken.every((other) => distance(other.positionM, positionM) > 1 + design.sizeM),
  );
  if (sites.length > 0) return sites;
  const key = design.allow ? "allow" : design.forbid.length > 0 ? "forbid" : "heightsM";
  const why = `so no wall has room for a panel of ${design.sizeM} m at ${design.heightsM.join(" to ")} m above the ground.`;
  return refuse(document, ["design", key], `${why} Allow more walls or heights, or a smaller panel.`);
}

export async function shortlistSites(
  ground: Ground,
  onWalls: readonly WallSite[],
  workshop: Workshop,
): Promise<Shortlist> {
  const { site } = ground.testbed.coverage;
  const { document, users } = site;
  const { design, propagation } = document.settings;
  const { queries, masses, hearing } = ground.standIn;
  const depth = Math.min(SCREENING_DEPTH, propagation.maxDepth);
  const fed = await fedSites(site, onWalls, depth, workshop);
  const screened = thinned(fed, MOST_SCREENED);
  const reaches = (await lookOut(ground, screened, pickRows(users.positionsM, 3, queries), depth, workshop)).map(
    ({ site: own, outlook }) => ({
      site: own,
      powers: focusedPowers(outlook),
    }),
  );
  if (reaches.length === 0) {
    const why = `but no station reaches any of the ${onWalls.length} places on the walls where a panel fits.`;
    refuse(document, ["design", "skins"], `${why} Allow other walls or heights, or move or turn a station.`);
  }

  // Each pick makes the points that it reaches count for less, so that the list covers every shadow.
  const levels = reaches.map(({ powers }) =>
    powers.map((power) => Math.min(4, levelOf(SHARED_BEAM * power, hearing.threshold))),
  );
  const needs = masses.slice();
  const left = range(reaches.length);
  const chosen: WallSite[] = [];
  while (left.length > 0 && chosen.length < Math.max(MOST_TRACED, 6 * design.skins)) {
    const [best] = left.splice(
      greatestIndex(left, (own) => sum(needs, (need, query) => need * levels[own][query]))!,
      1,
    );
    chosen.push(reaches[best].site);
    levels[best].forEach((level, query) => (needs[query] /= 1 + level / 16));
  }
  const candidates = await lookOut(ground, chosen, users.positionsM, propagation.maxDepth, workshop);
  return {
    candidates,
    counts: { onWalls: onWalls.length, fed: fed.length, screened: screened.length, traced: candidates.length },
    bestPowers: new Float32Array(queries.length).map((_, query) => max(reaches, ({ powers }) => powers[query])!),
  };
}

/** The search leaves out what is diffracted or scattered on a skin's legs: it is slow to trace, and weak. */
export function specularSettings({ document, model }: Site, maxDepth: number): Tracer["settings"] {
  return {
    ...document.settings.propagation,
    wavelengthM: model.wavelengthM,
    maxDepth,
    diffraction: false,
    scattering: false,
  };
}

/** The sites whose faces a station reaches, most strongly lit first. */
async function fedSites(
  site: Site,
  sites: readonly WallSite[],
  depth: number,
  workshop: Workshop,
): Promise<WallSite[]> {
  const { surroundings, stations } = site;
  const targetsM = Float64Array.from(sites.flatMap(({ positionM }) => positionM));
  const tables = await traceInParallel(surroundings.scene, specularSettings(site, depth), stations, targetsM, workshop);
  const lit = sites.map((own, target) => ({
    own,
    power: sum(tables, (table, station) =>
      sum(pathsTo(table, target), (path) => {
        const cosine = Math.max(0, dot(vec3At(table.arrivals, path), own.frame.normal));
        return cosine * pathPower(table, path) * elementGain(stations[station], vec3At(table.departures, path));
      }),
    ),
  }));
  return sort(
    lit.filter(
      ({ own, power }) =>
        power > 0 && (mayBeIndoors(site.document, surroundings) || !surroundings.enclosureOf(own.positionM)),
    ),
    ({ power }) => -power,
  ).map(({ own }) => own);
}

/** The first site in each cell of a grid that is just coarse enough, apart for each way that a wall may face. */
function thinned(sites: readonly WallSite[], most: number): WallSite[] {
  for (let cellM = 1; ; cellM *= 1.1) {
    const cellOf = ({ positionM, azimuthDeg }: WallSite): string =>
      `${positionM.map((valueM) => Math.floor(valueM / cellM)).join()},${Math.round(azimuthDeg / 45)}`;
    const kept = new Set(new Map(sites.toReversed().map((own) => [cellOf(own), own])).values());
    if (kept.size <= most) return sites.filter((own) => kept.has(own));
  }
}

/** Those of the sites that a station reaches, with their paths to the points. */
export async function lookOut(
  { testbed, standIn }: Ground,
  sites: readonly WallSite[],
  pointsM: Float64Array,
  depth: number,
  { pool, counter }: Workshop,
): Promise<Candidate[]> {
  const { site } = testbed.coverage;
  const { stations, model } = site;
  const tracer = prepareTracer(site.surroundings.scene, specularSettings(site, depth));
  const targetsM = concatenated([pointsM, Float64Array.from(stations.flatMap(({ positionM }) => positionM))]);
  const grid = gridOf(site, site.document.settings.design.sizeM);
  const parts = await Promise.all(
    evenRanges(sites.length, Math.max(4 * pool.threads, Math.ceil(sites.length / 12))).map(([first, end]) => {
      const panels = sites.slice(first, end).map((own) => ({ ...grid, ...own }));
      return counter.track(
        pool.run("lookOut", { tracer, panels, targetsM, stations, model, faintest: 0.1 * standIn.hearing.threshold }),
      );
    }),
  );
  return parts.flat().flatMap(({ paths, outlook }, i) => (outlook ? [{ site: sites[i], paths, outlook }] : []));
}
