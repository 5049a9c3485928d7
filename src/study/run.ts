import { wallSpanAt } from "../scene/wall-span.js";
import { feedDirection, prepareChannels } from "./channels.js";
import { checkFeasible } from "./feasibility.js";
import type { Ledger } from "./ledger.js";
import { mountedWithErrors } from "./mounting.js";
import type { SitePaths } from "./paths-file.js";
import { Stages } from "./progress.js";
import { type Assumptions, REALISTIC, RESULTS_VERSION, type Study } from "./results.js";
import { channelsFor } from "./revisit.js";
import { REAL_PHYSICS } from "./schema.js";
import { measuredAssumptions, searchSkins, slopesInPlay, stagesOn } from "./search.js";
import { ON_WALL_M } from "./site-devices.js";
import { noisePowerDbm, type Site, withSettings } from "./site.js";
import { withBeams } from "./sweep.js";
import { withStudyPool } from "./tasks.js";
import { countPoints, coverageOf, traceLinks, type TraceOptions, type Workshop } from "./trace.js";
import { type Configuration, rankTruth, type Testbed, validate } from "./validate.js";
import { followWalks } from "./walks.js";
import { scoreWorld } from "./world.js";

export interface StudyOptions extends TraceOptions {
  /** In place of the scenario's. */
  readonly seed?: number;
  /** Paths from another tracer, in place of skinchart's own. */
  readonly paths?: SitePaths;
  /** Splits the search among shards, or merges them. Default: all of it runs here. */
  readonly ledger?: Ledger;
  /** Whether each skin is also scored on its own. Default: true. */
  readonly singles?: boolean;
}

/** The paper's study: trace, search the codebooks on one draw, and report on fresh ones. */
export async function runStudy(given: Site, options: StudyOptions = {}): Promise<Study> {
  checkFeasible(given, options.paths !== undefined);
  const site = withSettings(given, { seed: options.seed ?? given.document.settings.seed });
  const { skins } = site;
  const stages = new Stages(options.onProgress);

  return withStudyPool(options.threads, async (pool) => {
    const stage = stagesOn(stages, { pool, cache: options.cache });
    const coverage = await stage("trace", async (workshop) =>
      coverageOf(site, options.paths ?? (await traceLinks(site, workshop))),
    );
    const [channelsOf, reference] = await stage("channels", (workshop) =>
      Promise.all([prepareChannels(coverage, slopesInPlay(skins), workshop), rankTruth(site, workshop)]),
    );
    const testbed = {
      coverage,
      channelsOf,
      reference,
      mountedFor: mountedWithErrors(coverage, channelsOf(skins.map(() => null)).flat()),
    };
    const feeds = skins.map((_, skin) => feedDirection(coverage, skin));
    const aimed = skins.map((skin, index) => withBeams(skin, feeds[index]));
    const { compared, results, ...study } = await searchSkins(testbed, aimed, stage, options.ledger, options.singles);
    const rescored = isIdealised(site)
      ? await stage("realistic", (workshop) => rescore(testbed, compared, workshop))
      : [];
    const { settings } = site.document;
    const walks = settings.walks && (await stage("walks", (workshop) => followWalks(testbed, compared, workshop)));
    const world = settings.world && (await stage("world", (workshop) => scoreWorld(testbed, compared, workshop)));

    return {
      ...study,
      coverage,
      walks: walks?.detail,
      results: {
        formatVersion: RESULTS_VERSION,
        assumptions: assumptionsOf(site, options.paths !== undefined),
        map: site.surroundings.summary,
        points: countPoints(coverage),
        unreachedSkins: feeds.flatMap((feed, skin) => (feed ? [] : [skin + 1])),
        freeSkins: skins.flatMap(({ positionM }, skin) =>
          wallSpanAt(site.surroundings.scene, positionM, ON_WALL_M) ? [] : [skin + 1],
        ),
        ...results,
        configurations: [...results.configurations, ...rescored.map(({ result }) => result)],
        walks: walks?.results,
        world,
        timingsS: stages.timingsS,
        scenario: settings,
      },
    };
  });
}

function isIdealised({ document }: Site): boolean {
  return !document.settings.propagation.diffraction || document.settings.measurement.snapshots === "ideal";
}

/** The same profiles and the same anchors, with diffraction and the default measurement. */
async function rescore(
  { coverage: traced, reference }: Testbed,
  configurations: readonly Configuration[],
  workshop: Workshop,
): ReturnType<typeof validate> {
  const { propagation } = traced.site.document.settings;
  const site = withSettings(traced.site, {
    propagation: propagation.diffraction ? propagation : { ...propagation, ...REAL_PHYSICS.propagation },
    measurement: REAL_PHYSICS.measurement,
  });
  const coverage = propagation.diffraction ? { ...traced, site } : coverageOf(site, await traceLinks(site, workshop));
  const testbed = {
    coverage,
    reference,
    mountedFor: mountedWithErrors(coverage),
    channelsOf: await channelsFor(coverage, configurations, workshop),
  };
  return validate(
    testbed,
    configurations.map(({ name, profiles }) => ({ name: name + REALISTIC, profiles })),
    workshop,
  );
}

function assumptionsOf({ document }: Site, importedPaths: boolean): Assumptions {
  const { settings } = document;
  const measured = measuredAssumptions(settings, noisePowerDbm(settings));
  return { ...settings.propagation, importedPaths, frequencyGHz: settings.radio.frequencyGHz, ...measured };
}
