// What a design is held against: the paper's codebook, one more station, and an ideal reconfigurable surface.
import { greatest, sort, sum } from "d3-array";
import { pathGainSums } from "../channel/direct.js";
import { packVectors, type PathVectors } from "../channel/path-vectors.js";
import { antennaCount, type Station } from "../channel/station.js";
import { fanPowers } from "../design/fans.js";
import { efficiencyOf } from "../design/free-form.js";
import { focusedPowers, outlookOf } from "../design/outlook.js";
import { type Combination, searchCodebooks } from "../design/search.js";
import { facadesWithin, roofEdgeSpots } from "../design/siting.js";
import { levelOf, settledCostM } from "../design/stand-in.js";
import { columnMeans, pickRows } from "../numeric/arrays.js";
import { degrees } from "../numeric/units.js";
import { azimuthOf, distance, normalise, subtract, vec3At } from "../numeric/vec3.js";
import { concatTables, sliceTargets } from "../propagation/path-table.js";
import { slopeCodebook } from "../skin/codebook.js";
import { frameFacing } from "../skin/panel.js";
import { MIRROR } from "../skin/profile.js";
import type { Ground } from "./design-ground.js";
import { confirm, type Placed } from "./design-search.js";
import { type Candidate, lookOut, specularSettings } from "./design-sites.js";
import type { Site } from "./site.js";
import { type Coverage, traceInParallel, type Workshop } from "./trace.js";

const CONFIRMED_CODEWORDS = 4;
const STATION_SPOTS = 16;
const MAST_M = 2;

/** The places of the scenario's own skins without a profile that a station reaches, with panels of the design's size. */
export async function ownCandidates({ skins }: Site, ground: Ground, workshop: Workshop): Promise<Candidate[]> {
  const { document, users } = ground.testbed.coverage.site;
  const own = skins
    .filter(({ fixed }) => !fixed)
    .map(({ positionM, frame, codebook }) => ({
      positionM,
      frame,
      codebook,
      azimuthDeg: degrees(azimuthOf(frame.normal)),
    }));
  const traced =
    own.length > 0
      ? await lookOut(ground, own, users.positionsM, document.settings.propagation.maxDepth, workshop)
      : [];
  return traced.map((candidate) => ({ ...candidate, codebook: own.find((skin) => skin === candidate.site)!.codebook }));
}

/** The stand-in ranks the combinations, and whole charts choose among the best few. */
export async function bestCodewords(
  ground: Ground,
  candidates: readonly Candidate[],
  workshop: Workshop,
): Promise<readonly Placed[]> {
  const { document, process } = ground.testbed.coverage.site;
  const codebooks = candidates.map(
    ({ codebook, outlook }) => codebook ?? slopeCodebook(outlook.panel, document.settings.search.codebook),
  );
  const efficiency = efficiencyOf(process);
  const voices = candidates.map(({ outlook }, skin) => {
    const [across, up] = normalise(outlook.feed);
    return codebooks[skin].map(({ horizontal, vertical }) => ({
      powers: fanPowers(
        outlook,
        [{ horizontal: horizontal - across, vertical: vertical - up, spread: MIRROR }],
        efficiency,
      ),
      direction: outlook.direction,
    }));
  });
  const evaluate = async (combination: Combination): Promise<number> =>
    settledCostM(
      ground.standIn,
      combination.flatMap((codeword, skin) => (codeword === null ? [] : [voices[skin][codeword]])),
    );
  const { trials } = await searchCodebooks(
    { codebookSizes: codebooks.map(({ length }) => length), evaluate, cost: (costM) => costM },
    "greedy",
  );
  const proposals = sort(trials, ({ result }) => result)
    .slice(0, CONFIRMED_CODEWORDS)
    .map(({ combination, result }) => ({
      costM: result,
      skins: candidates.map((candidate, skin) => ({ candidate, profile: codebooks[skin][combination[skin]!] })),
    }));
  return (await confirm(ground, proposals, workshop)).best.skins;
}

/** A copy of the first station, on the roof's edge from which it hears most of the hard points. */
export async function stationRival({ testbed, standIn }: Ground, workshop: Workshop): Promise<Station | undefined> {
  const { site } = testbed.coverage;
  const { surroundings, users, stations, model, document } = site;
  const hardM = pickRows(users.positionsM, 3, standIn.queries);
  const middleM = vec3At(columnMeans(hardM, 3), 0);
  const facades = facadesWithin(surroundings, users.area);
  const spots =
    facades.length > 0 ? roofEdgeSpots(facades, MAST_M, STATION_SPOTS, (users.area[2] - users.area[0]) / 6) : [];
  const tried = spots
    .filter(
      ({ positionM }) =>
        !surroundings.enclosureOf(positionM) && stations.every((other) => distance(other.positionM, positionM) > 1),
    )
    .map(({ positionM }): Station => ({
      ...stations[0],
      positionM,
      frame: frameFacing(azimuthOf(subtract(middleM, positionM))),
    }));
  const settings = specularSettings(site, Math.min(2, document.settings.propagation.maxDepth));
  const tables = await traceInParallel(surroundings.scene, settings, tried, hardM, workshop);
  return greatest(tried, (station) =>
    sum(pathGainSums(station, tables[tried.indexOf(station)], model), (gain, query) => {
      const level = levelOf(gain * model.transmitSnr * antennaCount(station), standIn.hearing.threshold);
      return standIn.masses[query] * Math.min(4, level);
    }),
  );
}

/** [stations][skins]: each skin with no loss, and focused on each user in turn. That takes knowing where the user is. */
export function reconfiguredVectors({ site, paths }: Coverage): PathVectors[][] {
  const { model } = site;
  return site.stations.map((station, index) =>
    site.skins.flatMap((panel, skin) => {
      const { toUsers, toStations } = paths.skins[skin];
      const legs = concatTables([toUsers, sliceTargets(toStations, index, index + 1)]);
      const outlook = outlookOf({ panel, stations: [station], paths: legs, model, faintest: 0 });
      if (!outlook) return [];
      return packVectors(
        antennaCount(station),
        Array.from(focusedPowers(outlook), (power) => outlook.direction.map((value) => value * Math.sqrt(power))),
      );
    }),
  );
}
