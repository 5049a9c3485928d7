import { MIRROR } from "../skin/profile.js";
import { feedDirection, prepareChannels, type Profiles } from "./channels.js";
import { checkFeasible } from "./feasibility.js";
import type { Ledger } from "./ledger.js";
import type { SitePaths } from "./paths-file.js";
import { type Stage, Stages } from "./progress.js";
import { type Assumptions, REALISTIC, RESULTS_VERSION, type Study } from "./results.js";
import { channelsFor } from "./revisit.js";
import { REAL_PHYSICS } from "./schema.js";
import type { Skin } from "./site-devices.js";
import { noisePowerDbm, type Site, withSettings } from "./site.js";
import { type Sweep, sweepCodebooks } from "./sweep.js";
import { withStudyPool } from "./tasks.js";
import { countPoints, coverageOf, traceLinks, type TraceOptions, type Workshop } from "./trace.js";
import { type Configuration, evaluate, objectiveOf, rankTruth, type Testbed, validate } from "./validate.js";
import { followWalks } from "./walks.js";
import { scoreWorld } from "./world.js";

export interface StudyOptions extends TraceOptions {
  /** In place of the scenario's. */
  readonly seed?: number;
  /** Paths from another tracer, in place of skinchart's own. */
  readonly paths?: SitePaths;
  /** Splits the search among shards, or merges them. Default: all of it runs here. */
  readonly ledger?: Ledger;
}

/** The paper's study: trace, search the codebooks on one draw, and report on fresh ones. */
export async function runStudy(given: Site, options: StudyOptions = {}): Promise<Study> {
  checkFeasible(given, options.paths !== undefined);
  const site = withSettings(given, { seed: options.seed ?? given.document.settings.seed });
  const { skins } = site;
  const stages = new Stages(options.onProgress);

  return withStudyPool(options.threads, async (pool) => {
    const stage = <Result>(name: Stage, work: (workshop: Workshop) => Promise<Result>): Promise<Result> =>
      stages.run(name, (counter) => work({ pool, counter, cache: options.cache }));

    const coverage = await stage("trace", async (workshop) =>
      coverageOf(site, options.paths ?? (await traceLinks(site, workshop))),
    );
    const slopes = skins.map(({ codebook }) => [...codebook, MIRROR]);
    const [channelsOf, reference] = await stage("channels", (workshop) =>
      Promise.all([prepareChannels(coverage, slopes, workshop), rankTruth(site, workshop)]),
    );
    const testbed = { coverage, channelsOf, reference };
    const sweep = skins.every(({ fixed }) => fixed)
      ? undefined
      : await stage("search", (workshop) =>
          sweepCodebooks(
            coverage,
            objectiveOf(coverage),
            (profiles) => evaluate(testbed, profiles, workshop, "screen", "search"),
            options.ledger,
          ),
        );
    const configurations = configurationsOf(skins, sweep);
    const scored = await stage("validate", (workshop) => validate(testbed, configurations, workshop));
    const compared = configurations.filter(({ name }) => ["none", "best", "designed"].includes(name));
    const rescored = isIdealised(site)
      ? await stage("realistic", (workshop) => rescore(testbed, compared, workshop))
      : [];
    const { settings } = site.document;
    const walks = settings.walks && (await stage("walks", (workshop) => followWalks(testbed, compared, workshop)));
    const world = settings.world && (await stage("world", (workshop) => scoreWorld(testbed, compared, workshop)));

    const kept = scored[configurations.findIndex((own) => own.kept)].detail.evaluations[0];
    return {
      coverage,
      locator: kept.locator!,
      envelope: sweep?.envelope,
      walks: walks?.detail,
      details: scored.map(({ detail }) => detail),
      results: {
        formatVersion: RESULTS_VERSION,
        assumptions: assumptionsOf(site, options.paths !== undefined),
        objective: objectiveOf(coverage),
        map: site.surroundings.summary,
        points: countPoints(coverage),
        unreachedSkins: skins.flatMap((_, skin) => (feedDirection(coverage, skin) ? [] : [skin + 1])),
        configurations: [...scored, ...rescored].map(({ result }) => result),
        comparison: kept.comparison,
        anchorShares: kept.anchorShares!,
        search: sweep?.search,
        sweep: sweep?.entries,
        walks: walks?.results,
        world,
        timingsS: stages.timingsS,
        scenario: settings,
      },
    };
  });
}

/** `none` comes first. */
function configurationsOf(skins: readonly Skin[], sweep: Sweep | undefined): Configuration[] {
  const noSkin: Profiles = skins.map(() => null);
  if (skins.length === 0) return [{ name: "none", profiles: noSkin, kept: true }];
  const chosen = sweep?.best ?? skins.map(({ codebook }) => codebook[0]);
  const singles = sweep?.bestSingles ?? chosen.map((slope, skin) => noSkin.with(skin, slope));
  return [
    { name: "none", profiles: noSkin },
    { name: "specular", profiles: skins.map(() => MIRROR) },
    { name: sweep ? "best" : "designed", profiles: chosen, kept: true },
    ...(skins.length > 1 ? singles.map((profiles, skin) => ({ name: `skin-${skin + 1}`, profiles })) : []),
  ];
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
  const testbed = { coverage, reference, channelsOf: await channelsFor(coverage, configurations, workshop) };
  return validate(
    testbed,
    configurations.map(({ name, profiles }) => ({ name: name + REALISTIC, profiles })),
    workshop,
  );
}

function assumptionsOf({ document }: Site, importedPaths: boolean): Assumptions {
  const { radio, propagation, measurement, chart, search, seed } = document.settings;
  const ideal = measurement.snapshots === "ideal";
  return {
    ...propagation,
    importedPaths,
    frequencyGHz: radio.frequencyGHz,
    txPowerDbm: radio.txPowerDbm,
    noisePowerDbm: noisePowerDbm(document.settings),
    snapshots: measurement.snapshots,
    fades: ideal || measurement.covariance === "coherent" ? null : measurement.fades,
    powerErrorDb: ideal ? 0 : measurement.powerErrorDb,
    covariance: measurement.covariance,
    method: chart.method,
    anchors: chart.anchors,
    freshDraws: search.freshDraws,
    seed,
  };
}
