import { range } from "d3-array";
import { costSign, type Objective, pairedGain } from "../design/objective.js";
import { streamKey } from "../numeric/random.js";
import { estimate } from "../numeric/statistics.js";
import { MIRROR } from "../skin/profile.js";
import { bestSnr, feedDirection, prepareChannels, type Profiles } from "./channels.js";
import { chartMethod, type Evaluation } from "./evaluate.js";
import { checkFeasible } from "./feasibility.js";
import { Stages, type WorkOptions } from "./progress.js";
import {
  type Assumptions,
  type ConfigurationResult,
  type PointCounts,
  RESULTS_VERSION,
  type Study,
} from "./results.js";
import type { Scenario } from "./schema.js";
import type { Skin } from "./site-devices.js";
import { noisePowerDbm, type Site } from "./site.js";
import { averaged, curvesOf, summarise } from "./summaries.js";
import { type Sweep, sweepCodebooks } from "./sweep.js";
import { withStudyPool } from "./tasks.js";
import { type Coverage, traceCoverage, VISIBILITIES } from "./trace.js";

export interface StudyOptions extends WorkOptions {
  /** In place of the scenario's. */
  readonly seed?: number;
}

interface Configuration {
  readonly name: string;
  readonly profiles: Profiles;
}

/** The paper's study: trace, search the codebooks on one draw, and report on fresh ones. */
export async function runStudy(site: Site, options: StudyOptions = {}): Promise<Study> {
  checkFeasible(site);
  const scenario: Scenario = { ...site.document.settings, seed: options.seed ?? site.document.settings.seed };
  const { measurement, chart, scores, search, seed } = scenario;
  const objective: Objective = { metric: search.metric, quantile: search.quantile };
  const { skins } = site;
  const stages = new Stages(options.onProgress);

  return withStudyPool(options.threads, async (pool) => {
    const coverage = await stages.run("trace", (track) => traceCoverage(site, pool, track));
    const slopes = skins.map(({ codebook }) => [...codebook, MIRROR]);
    const channelsOf = await stages.run("channels", (track) => prepareChannels(coverage, slopes, pool, track));
    const evaluate = (profiles: Profiles, drawKey: number): Promise<Evaluation> =>
      pool.run("evaluateDraw", {
        channels: channelsOf(profiles),
        truthM: site.users.positionsM,
        measurement,
        chart,
        scores,
        drawKey,
      });

    const sweep = skins.every(({ fixed }) => fixed)
      ? undefined
      : await stages.run("search", (track) =>
          sweepCodebooks(coverage, objective, (profiles) => track(evaluate(profiles, streamKey(seed, "search")))),
        );

    const configurations = configurationsOf(skins, sweep);
    const freshKeys = range(search.freshDraws).map((draw) => streamKey(seed, "fresh", draw));
    const evaluations = await stages.run("validate", (track) =>
      Promise.all(
        configurations.map(({ profiles }) => Promise.all(freshKeys.map((key) => track(evaluate(profiles, key))))),
      ),
    );
    return {
      coverage,
      envelope: sweep?.envelope,
      details: configurations.map(({ name, profiles }, i) => ({
        name,
        evaluations: evaluations[i],
        curves: averaged(evaluations[i].map(curvesOf)),
        snr: bestSnr(channelsOf(profiles)),
      })),
      results: {
        formatVersion: RESULTS_VERSION,
        assumptions: assumptionsOf(scenario),
        objective,
        map: site.city.summary,
        points: countPoints(coverage),
        unreachedSkins: skins.flatMap((_, skin) => (feedDirection(coverage, skin) ? [] : [skin + 1])),
        configurations: configurations.map((own, i) =>
          resultOf(own, evaluations[i], evaluations[0], coverage, objective),
        ),
        search: sweep?.search,
        sweep: sweep?.entries,
        timingsS: stages.timingsS,
        scenario,
      },
    };
  });
}

/** `none` comes first. */
function configurationsOf(skins: readonly Skin[], sweep: Sweep | undefined): Configuration[] {
  const none = { name: "none", profiles: skins.map(() => null) };
  if (skins.length === 0) return [none];
  const chosen = sweep?.best ?? skins.map(({ codebook }) => codebook[0]);
  const singles = sweep?.bestSingles ?? chosen.map((slope, skin) => (none.profiles as Profiles).with(skin, slope));
  return [
    none,
    { name: "specular", profiles: skins.map(() => MIRROR) },
    { name: sweep ? "best" : "designed", profiles: chosen },
    ...(skins.length > 1 ? singles.map((profiles, skin) => ({ name: `skin-${skin + 1}`, profiles })) : []),
  ];
}

function resultOf(
  { name, profiles }: Configuration,
  evaluations: readonly Evaluation[],
  withNoSkin: readonly Evaluation[],
  { visibility }: Coverage,
  objective: Objective,
): ConfigurationResult {
  const draws = evaluations.map((evaluation) => summarise(evaluation, objective)!);
  const costs = (own: readonly Evaluation[]): number[] =>
    own.map((evaluation) => costSign(objective.metric) * summarise(evaluation, objective)!.objective);
  const byVisibility = VISIBILITIES.flatMap((kind) => {
    const summaries = evaluations.flatMap(
      (own) => summarise(own, objective, (point) => visibility[point] === kind) ?? [],
    );
    return summaries.length > 0 ? [[kind, averaged(summaries)] as const] : [];
  });
  return {
    name,
    ...averaged(draws),
    profiles,
    spread: {
      objective: estimate(draws.map((draw) => draw.objective)),
      p90M: estimate(draws.map(({ errorM }) => errorM.p90)),
    },
    gain: evaluations === withNoSkin ? undefined : pairedGain(costs(withNoSkin), costs(evaluations)),
    byVisibility: Object.fromEntries(byVisibility),
    draws,
  };
}

export function countPoints({ site, visibility }: Coverage): PointCounts {
  const [lineOfSight, reflectedOnly, noPath] = VISIBILITIES.map(
    (kind) => visibility.filter((own) => own === kind).length,
  );
  const { inCourtyards, indoors } = site.users;
  return { total: visibility.length, lineOfSight, reflectedOnly, noPath, inCourtyards, indoors };
}

function assumptionsOf(scenario: Scenario): Assumptions {
  const { radio, propagation, measurement, chart, search, seed } = scenario;
  const ideal = measurement.snapshots === "ideal";
  return {
    diffraction: false,
    maxDepth: propagation.maxDepth,
    frequencyGHz: radio.frequencyGHz,
    txPowerDbm: radio.txPowerDbm,
    noisePowerDbm: noisePowerDbm(scenario),
    snapshots: measurement.snapshots,
    fades: ideal || measurement.covariance === "coherent" ? null : measurement.fades,
    powerErrorDb: ideal ? 0 : measurement.powerErrorDb,
    covariance: measurement.covariance,
    method: chartMethod(chart),
    anchors: chart.anchors,
    freshDraws: search.freshDraws,
    seed,
  };
}
