// How accuracy holds where the world departs from the model. In every case a locator is fitted to the survey alone,
// and then places the same users, so the cases are paired by draw.
import { range } from "d3-array";
import { type Blockage, blocked } from "../channel/impairments.js";
import { anchorsAt } from "../chart/anchors.js";
import { type Gain, pairedGain } from "../design/objective.js";
import { gapsM } from "../locator/errors.js";
import { concatenated, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import { type Estimate, estimate } from "../numeric/statistics.js";
import type { SceneSummary } from "../scene/surroundings.js";
import { concatPoints } from "./channels.js";
import { type Accuracy, accuracyOf, type Deployment } from "./deploy.js";
import { channelsFor, freshDeployment, traceAt } from "./revisit.js";
import { surveyRoute } from "./route.js";
import type { Scenario } from "./schema.js";
import { routeSpacingM } from "./site-world.js";
import { averaged } from "./summaries.js";
import type { Coverage, Workshop } from "./trace.js";
import type { Configuration, Testbed } from "./validate.js";

const DEPARTURES = ["calibration", "route", "blockage", "scene"] as const;

export type CaseName = "unperturbed" | (typeof DEPARTURES)[number] | "all";

/** Means over the fresh draws. The gains are falls in the 90th-percentile error, paired by draw. */
interface CaseScore extends Accuracy {
  readonly name: string;
  readonly spread: { readonly p50M: Estimate; readonly p90M: Estimate };
  /** Against this configuration in the unperturbed case. */
  readonly againstUnperturbed?: Gain;
  /** Against no skin in this case. */
  readonly gain?: Gain;
  readonly draws: readonly Accuracy[];
}

export interface WorldResults {
  /** `unperturbed` comes first. Each has no skin, then the winner. */
  readonly cases: readonly { readonly name: CaseName; readonly configurations: readonly CaseScore[] }[];
  readonly route?: { readonly spacingM: number };
  /** What became of the later scene, and how many points it shuts in. No case scores those. */
  readonly scene?: { readonly map: SceneSummary; readonly builtOver: number };
}

type World = NonNullable<Scenario["world"]>;

interface Case extends World {
  readonly name: CaseName;
}

/** What all draws share. `later` is the same site in the later scene. */
interface Trial {
  readonly testbed: Testbed;
  readonly later?: Testbed;
  readonly cases: readonly Case[];
  readonly configurations: readonly Configuration[];
  readonly workshop: Workshop;
}

function casesOf(world: World): Case[] {
  const singles = DEPARTURES.filter((name) => world[name]).map((name) => ({ name, [name]: world[name] }));
  return [{ name: "unperturbed" }, ...singles, ...(singles.length > 1 ? [{ name: "all" as const, ...world }] : [])];
}

export async function scoreWorld(
  testbed: Testbed,
  configurations: readonly Configuration[],
  workshop: Workshop,
): Promise<WorldResults> {
  const { site } = testbed.coverage;
  const { document, laterScene, users } = site;
  const cases = casesOf(document.settings.world!);
  const coverage =
    laterScene && (await traceAt({ ...site, surroundings: laterScene.surroundings }, users.positionsM, workshop));
  const later = coverage && { coverage, channelsOf: await channelsFor(coverage, configurations, workshop) };

  // A draw holds channels of its own, so only as many are under way as there are threads.
  const byDraw: Accuracy[][][] = [];
  const draws = range(document.settings.search.freshDraws).values();
  await Promise.all(
    range(workshop.pool.threads).map(async () => {
      for (const draw of draws)
        byDraw[draw] = await scoreDraw({ testbed, later, cases, configurations, workshop }, draw);
    }),
  );

  const p90sM = (configuration: number, index: number): number[] =>
    byDraw.map((own) => own[configuration][index].errorM.p90);
  const scoreOf = (configuration: number, index: number): CaseScore => {
    const own = byDraw.map((scores) => scores[configuration][index]);
    const ownP90sM = p90sM(configuration, index);
    return {
      name: configurations[configuration].name,
      ...averaged(own),
      spread: { p50M: estimate(own.map(({ errorM }) => errorM.p50)), p90M: estimate(ownP90sM) },
      againstUnperturbed: index > 0 ? pairedGain(p90sM(configuration, 0), ownP90sM) : undefined,
      gain: configuration > 0 ? pairedGain(p90sM(0, index), ownP90sM) : undefined,
      draws: own,
    };
  };
  return {
    cases: cases.map(({ name }, index) => ({ name, configurations: configurations.map((_, i) => scoreOf(i, index)) })),
    route: document.settings.world!.route && { spacingM: routeSpacingM(site) },
    scene: laterScene && { map: laterScene.surroundings.summary, builtOver: laterScene.builtOver.size },
  };
}

/** For each configuration, each case's accuracy. */
async function scoreDraw(trial: Trial, draw: number): Promise<Accuracy[][]> {
  const { testbed, later, cases, configurations, workshop } = trial;
  const { site } = testbed.coverage;
  const fresh = freshDeployment(site, draw);
  const inUse = await Promise.all(
    cases.map(async ({ scene, blockage }) => {
      const { coverage, channelsOf } = scene ? later! : testbed;
      if (!blockage) return channelsOf;
      return channelsFor(
        withBlockage(coverage, blockage, streamKey(fresh.drawKey, "blockage")),
        configurations,
        workshop,
      );
    }),
  );
  const surveys = [
    { ...fresh, channelsOf: testbed.channelsOf, served: cases.filter(({ route }) => !route) },
    ...(site.document.settings.world!.route
      ? [{ ...(await routeSurvey(trial, fresh)), served: cases.filter(({ route }) => route) }]
      : []),
  ];

  const { dimensions, unlabelled } = fresh.anchors;
  const scored = unlabelled.filter((point) => !site.laterScene?.builtOver.has(point));
  const truthM = pickRows(site.users.positionsM, 3, scored, dimensions);
  return Promise.all(
    configurations.map(async ({ profiles }) => {
      const accuracies: Accuracy[] = [];
      const deployments = surveys.map(async ({ channelsOf, served, ...survey }) => {
        const uses = served.map((own) => ({ channels: inUse[cases.indexOf(own)](profiles), drift: own.calibration }));
        const job = { ...survey, channels: channelsOf(profiles), uses };
        (await workshop.counter.track(workshop.pool.run("deploy", job))).forEach(({ positionsM, radii90M }, i) => {
          const errorsM = gapsM(pickRows(positionsM, dimensions, scored), truthM, dimensions);
          accuracies[cases.indexOf(served[i])] = accuracyOf(errorsM, pickRows(radii90M, 1, scored));
        });
      });
      await Promise.all(deployments);
      return accuracies;
    }),
  );
}

/** Only the users' own ends are blocked: the way from a skin to a station lies above the street. */
function withBlockage(coverage: Coverage, blockage: Blockage, key: number): Coverage {
  const { stations, skins } = coverage.paths;
  const paths = {
    stations: stations.map((toUsers) => blocked(toUsers, blockage, key)),
    skins: skins.map((skin) => ({ ...skin, toUsers: blocked(skin.toUsers, blockage, key) })),
  };
  return { ...coverage, paths };
}

type Survey = Omit<Deployment, "channels" | "uses">;

/** The study's points, all unlabelled, followed by as many anchors as it has, along a route of this draw's own. */
async function routeSurvey(
  { testbed, configurations, workshop }: Trial,
  fresh: Survey,
): Promise<Survey & Pick<Testbed, "channelsOf">> {
  const { site } = testbed.coverage;
  const { indices, dimensions } = fresh.anchors;
  const settings = { ...site.document.settings.world!.route!, spacingM: routeSpacingM(site) };
  const { truthM, reportedM } = surveyRoute(site.roadmap!, indices.length, settings, streamKey(fresh.drawKey, "route"));
  const onRoute = await channelsFor(await traceAt(site, truthM, workshop), configurations, workshop);
  const unknownM = site.users.positionsM.map(() => NaN);
  const labelled = indicesUpTo(indices.length).map((anchor) => unknownM.length / 3 + anchor);
  return {
    ...fresh,
    anchors: anchorsAt(concatenated([unknownM, reportedM]), labelled, dimensions),
    channelsOf: (profiles) =>
      testbed
        .channelsOf(profiles)
        .map((links, station) => links.map((link, i) => concatPoints([link, onRoute(profiles)[station][i]]))),
  };
}
