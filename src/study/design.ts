// skinchart design: where the skins go, what to print on them, and whether they are worth it.
import { mean, sum } from "d3-array";
import { antennaCount } from "../channel/station.js";
import { weightedQuantile } from "../numeric/statistics.js";
import { fromDb } from "../numeric/units.js";
import { vec3At } from "../numeric/vec3.js";
import { isWithin } from "../scene/building.js";
import { checkDesignable } from "./design-checks.js";
import { compareDesigns } from "./design-compare.js";
import { type Ground, importanceOf, prepareGround } from "./design-ground.js";
import { areaM2Of, ladderBelow } from "./design-ladder.js";
import type { DesignFindings, DesignStudy } from "./design-results.js";
import { searchDesigns } from "./design-search.js";
import { type Shortlist, shortlistSites, sitesOnWalls } from "./design-sites.js";
import { withMemory } from "./path-cache.js";
import { Stages } from "./progress.js";
import { gainOver, REALISTIC, type Study, winnerOf } from "./results.js";
import { runStudy, type StudyOptions } from "./run.js";
import { stagesOn } from "./search.js";
import { pointsOf } from "./site-users.js";
import { type Site, withSettings } from "./site.js";
import { withStudyPool } from "./tasks.js";

export type DesignOptions = Omit<StudyOptions, "paths" | "singles">;

const COVERAGE_SNRS_DB = [-30, -20, -10, 0, 10];

/** Searches on points and draws of its own. The chosen skins are then studied just as `run` would. */
export async function designSkins(given: Site, options: DesignOptions = {}): Promise<DesignStudy> {
  const { threads, onProgress, ledger } = options;
  const { design, seed } = given.document.settings;
  const deadlineMs = design.timeBudgetS && Date.now() + 1000 * design.timeBudgetS;
  checkDesignable(given);
  const site = withSettings(given, { seed: options.seed ?? seed });
  const stages = new Stages(onProgress);
  const cache = withMemory(options.cache);

  const found = await withStudyPool(threads, async (pool) => {
    const stage = stagesOn(stages, { pool, cache });
    const { ground, shortlist } = await stage("sites", async (workshop) => {
      const own = await prepareGround(site, workshop);
      return { ground: own, shortlist: await shortlistSites(own, sitesOnWalls(site), workshop) };
    });
    const { ladder, runs, timedOut } = await stage("search", async (workshop) => {
      const { best, ...search } = await searchDesigns(ground, shortlist.candidates, deadlineMs, workshop, ledger);
      return { ...search, ladder: await ladderBelow(ground, best.skins, deadlineMs, workshop) };
    });
    return { ground, shortlist, ladder, runs, timedOut, ...(await compareDesigns(site, ground, ladder, stage)) };
  });
  const { ground, shortlist, ladder, designed, rungs, rivals, ...findings } = found;
  const study = await runStudy(designed, { threads, onProgress, cache, singles: false });

  const { results } = study;
  const { configurations, objective, timingsS } = results;
  const base = rivals.find(({ name }) => name === "existing") ?? configurations[0];
  const reach = reachOf(ground, shortlist);
  const isRescored = ({ name }: { name: string }): boolean => name.endsWith(REALISTIC);
  return {
    ...study,
    reach,
    tracedSitesM: shortlist.candidates.map((candidate) => candidate.site.positionM),
    results: {
      ...results,
      configurations: [
        ...configurations.filter((own) => !isRescored(own)),
        ...rivals.map((own) => ({ ...own, gain: gainOver(configurations[0], own, objective) })),
        ...configurations.filter(isRescored),
      ],
      design: {
        ...findings,
        ...changesOf(study),
        sites: shortlist.counts,
        unreachableShare: sum(reach, ({ heard }, query) => (heard ? 0 : ground.standIn.masses[query])),
        ladder: ladder.map((step, i) => {
          const own = rungs[i] ?? winnerOf(results)!;
          const size = { skins: step.skins.length, sizeM: step.sizeM, areaM2: areaM2Of(step) };
          return { ...size, objective: own.spread.objective, gain: gainOver(base, own, objective), chosen: !rungs[i] };
        }),
      },
      timingsS: { ...stages.timingsS, ...timingsS, trace: stages.timingsS.trace! + timingsS.trace },
    },
  };
}

function reachOf({ standIn, testbed }: Ground, { bestPowers }: Shortlist): DesignStudy["reach"] {
  const { users, stations } = testbed.coverage.site;
  return Array.from(standIn.queries, (point, query) => ({
    positionM: vec3At(users.positionsM, point),
    snr: bestPowers[query] / mean(stations, antennaCount)!,
    heard: bestPowers[query] > standIn.hearing.threshold,
  }));
}

/** What the skins do to the signal, and to the error where it was given a weight. */
function changesOf({
  details,
  coverage: { site },
  results,
}: Study): Pick<DesignFindings, "coverage" | "areas" | "weighted"> {
  const both = ["none", "designed"].map((name) => details.find((own) => own.name === name)!);
  const { design, search } = results.scenario;
  const errorsUnder = (importance: Float64Array): { noneM: number; designedM: number } => {
    const [noneM, designedM] = both.map(({ evaluations }) =>
      mean(evaluations, ({ scores }) => weightedQuantile(scores.error, importance, search.quantile))!,
    );
    return { noneM, designedM };
  };
  return {
    coverage: COVERAGE_SNRS_DB.map((snrDb) => {
      const [none, designed] = both.map(({ snr }) => mean(snr, (own) => Number(own >= fromDb(snrDb)))!);
      return { snrDb, none, designed };
    }),
    areas: design.weights.map(({ area, weight }) => ({
      area,
      weight,
      ...errorsUnder(Float64Array.from(pointsOf(site.users), (point) => Number(isWithin(point, area)))),
    })),
    weighted: design.weights.length > 0 ? errorsUnder(importanceOf(site)) : undefined,
  };
}
