// skinchart design: where the skins go, what to print on them, and whether they are worth it.
import { mean, sum } from "d3-array";
import { antennaCount } from "../channel/station.js";
import { isWithin } from "../design/wall-sites.js";
import { streamKey, uniformDraws } from "../numeric/random.js";
import { weightedQuantile } from "../numeric/statistics.js";
import { fromDb } from "../numeric/units.js";
import { vec3At } from "../numeric/vec3.js";
import { MIRROR } from "../skin/profile.js";
import { checkDesignable } from "./design-checks.js";
import { chartedErrorM, importanceOf, prepareGround } from "./design-ground.js";
import { areaM2Of, ladderBelow, type Step } from "./design-ladder.js";
import type { DesignFindings, DesignStudy } from "./design-results.js";
import { codebookRival, reconfiguredVectors, stationRival } from "./design-rivals.js";
import { searchDesigns } from "./design-search.js";
import { designedSite } from "./design-site.js";
import { shortlistSites, sitesOnWalls } from "./design-sites.js";
import { fixedSkin, gainOver, scoreSetbacks, Trials } from "./design-trials.js";
import { withMemory } from "./path-cache.js";
import { Stages } from "./progress.js";
import { type ConfigurationResult, REALISTIC, type Study, winnerOf } from "./results.js";
import { runStudy, type StudyOptions } from "./run.js";
import { stagesOn } from "./search.js";
import { pointsOf } from "./site-users.js";
import { type Site, withSettings } from "./site.js";
import { withStudyPool } from "./tasks.js";
import type { Workshop } from "./trace.js";

export type DesignOptions = Omit<StudyOptions, "paths" | "singles">;

const CHOOSING_DRAWS = 3;
const COVERAGE_SNRS_DB = [-30, -20, -10, 0, 10];

/** Searches on points and draws of its own. The chosen skins are then studied just as `run` would. */
export async function designSkins(given: Site, options: DesignOptions = {}): Promise<DesignStudy> {
  const startMs = Date.now();
  checkDesignable(given);
  const site = withSettings(given, { seed: options.seed ?? given.document.settings.seed });
  const stages = new Stages(options.onProgress);
  const cache = withMemory(options.cache);

  const { designed, rungs, rivals, findings, reach, tracedSitesM } = await withStudyPool(
    options.threads,
    async (pool) => {
      const stage = stagesOn(stages, { pool, cache });
      const [ground, shortlist] = await stage("sites", async (workshop) => {
        const own = await prepareGround(site, workshop);
        return [own, await shortlistSites(own, sitesOnWalls(site), workshop)] as const;
      });
      const { best, runs, timedOut } = await stage("search", (workshop) =>
        searchDesigns(ground, shortlist.candidates, startMs, workshop, options.ledger),
      );
      const [ladder, codebook, station] = await stage("rivals", (workshop) =>
        Promise.all([
          ladderBelow(ground, best.skins, workshop),
          codebookRival(site, ground, best.skins, workshop),
          stationRival(ground, workshop),
        ]),
      );

      const sites = ladder.map(({ skins }) => designedSite(site, skins));
      const inPlace = sites[0].skins.slice(0, site.skins.filter(({ fixed }) => fixed).length);
      const coded = codebook.skins.map(({ candidate, profile }) => fixedSkin(candidate.outlook.panel, profile));
      const trials = await stage("trace", (workshop) =>
        Trials.open(site, [...sites.at(-1)!.skins, ...(codebook.atOwnSites ? coded : [])], station, workshop),
      );
      return stage("compare", async (workshop) => {
        const chosen = await chooseStep(trials, sites, workshop);
        const own = sites[chosen];
        const withSkins = (skins: Site["skins"]): Site => ({ ...own, skins: [...inPlace, ...skins] });
        const reconfigured = reconfiguredVectors(trials.coverageOf(own));
        const scored = await Promise.all([
          Promise.all(
            sites.map(async (other) => (other === own ? undefined : trials.scoreSkins("rung", other, workshop))),
          ),
          Promise.all([
            ...(inPlace.length > 0 ? [trials.scoreSkins("existing", withSkins([]), workshop)] : []),
            trials.scoreSkins(
              "random",
              withSkins(own.skins.slice(inPlace.length).map((skin, index) => randomised(skin, own, index))),
              workshop,
            ),
            trials.scoreSkins("codebook", withSkins(coded), workshop),
            trials.scoreChannels(
              "reconfigurable",
              trials.direct.map((direct, index) => [direct, ...reconfigured[index]]),
              workshop,
            ),
            ...(station
              ? [
                  trials.scoreChannels(
                    "extra-station",
                    [...trials.direct, ...trials.extra].map((direct) => [direct]),
                    workshop,
                  ),
                ]
              : []),
          ]),
          scoreSetbacks(trials, own, workshop),
        ]);
        const { queries, masses, hearing } = ground.standIn;
        const heard = Array.from(shortlist.bestPowers, (power) => power > hearing.threshold);
        return {
          designed: own,
          rungs: ladder.map((step, i): [Step, ConfigurationResult | undefined] => [step, scored[0][i]]),
          rivals: scored[1],
          tracedSitesM: shortlist.candidates.map((candidate) => candidate.site.positionM),
          reach: Array.from(queries, (point, query) => ({
            positionM: vec3At(ground.testbed.coverage.site.users.positionsM, point),
            snr: shortlist.bestPowers[query] / mean(site.stations, antennaCount)!,
            heard: heard[query],
          })),
          findings: {
            inPlace: own.skins.map((_, index) => index < inPlace.length),
            sites: shortlist.counts,
            runs,
            timedOut,
            setbacks: scored[2],
            codebookAtOwnSites: codebook.atOwnSites,
            extraStationM: station?.positionM,
            unreachableShare: sum(masses, (mass, query) => (heard[query] ? 0 : mass)),
          },
        };
      });
    },
  );

  const study = await runStudy(designed, {
    threads: options.threads,
    onProgress: options.onProgress,
    cache,
    singles: false,
  });
  const { results } = study;
  const [none] = results.configurations;
  const ladder = rungs.map(([step, scored]) => {
    const own = scored ?? winnerOf(results)!;
    return {
      skins: step.skins.length,
      sizeM: step.sizeM,
      areaM2: areaM2Of(step),
      objective: own.spread.objective,
      gain: gainOver(none, own, results),
      chosen: !scored,
    };
  });
  const firstRescored = results.configurations.findIndex(({ name }) => name.endsWith(REALISTIC));
  return {
    ...study,
    reach,
    tracedSitesM,
    results: {
      ...results,
      configurations: results.configurations.toSpliced(
        firstRescored < 0 ? Infinity : firstRescored,
        0,
        ...rivals.map((own) => ({ ...own, gain: gainOver(none, own, results) })),
      ),
      design: { ...findings, ladder, ...changesOf(study) },
      timingsS: { ...stages.timingsS, ...results.timingsS, trace: stages.timingsS.trace! + results.timingsS.trace },
    },
  };
}

/** The first that meets the target, on draws that nothing is reported on; or else the last. */
async function chooseStep(trials: Trials, sites: readonly Site[], workshop: Workshop): Promise<number> {
  const { targetM } = sites[0].document.settings.design;
  for (const [index, site] of sites.slice(0, targetM === undefined ? 0 : -1).entries()) {
    const testbed = await trials.testbedOf(site, workshop);
    const profiles = site.skins.map(({ codebook }) => codebook[0]);
    const channelsOf = (await testbed.mountedFor?.([{ name: "", profiles }], -1, workshop)) ?? testbed.channelsOf;
    if (
      (await chartedErrorM(testbed, channelsOf(profiles), importanceOf(site), CHOOSING_DRAWS, workshop, "target")) <=
      targetM!
    )
      return index;
  }
  return sites.length - 1;
}

function randomised(skin: Site["skins"][number], { document }: Site, index: number): Site["skins"][number] {
  const draws = uniformDraws(skin.columns * skin.rows, streamKey(document.settings.seed, "random phases", index));
  return fixedSkin(skin, {
    ...MIRROR,
    pattern: { name: "random", phasesRad: Float32Array.from(draws, (draw) => 2 * Math.PI * draw) },
  });
}

/** What the skins do to the signal, and to the areas that were given a weight. */
function changesOf({ details, coverage, results }: Study): Pick<DesignFindings, "coverage" | "areas"> {
  const both = ["none", "designed"].map((name) => details.find((own) => own.name === name)!);
  const { design, search } = results.scenario;
  return {
    coverage: COVERAGE_SNRS_DB.map((snrDb) => {
      const [none, designed] = both.map(({ snr }) => mean(snr, (own) => Number(own >= fromDb(snrDb)))!);
      return { snrDb, none, designed };
    }),
    areas: design.weights.map(({ area, weight }) => {
      const inside = Float64Array.from(pointsOf(coverage.site.users), (point) => Number(isWithin(point, area)));
      const [noneM, designedM] = both.map(({ evaluations }) =>
        mean(evaluations, ({ scores }) => weightedQuantile(scores.error, inside, search.quantile))!,
      );
      return { area, weight, noneM, designedM };
    }),
  };
}
