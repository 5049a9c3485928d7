// What the design search works on: points of its own, what they look like without the new skins, and a way to chart them.
import { mean, range, sum } from "d3-array";
import { anchorCount } from "../chart/anchors.js";
import { positionFeatures } from "../chart/features.js";
import type { StandIn } from "../design/stand-in.js";
import { indicesUpTo, pickRows, spreadOut } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import { weightedQuantile } from "../numeric/statistics.js";
import { isWithin } from "../scene/building.js";
import { type Channels, prepareChannels } from "./channels.js";
import { refuse } from "./scenario.js";
import { placeUsers, pointsOf } from "./site-users.js";
import { type Site, withSettings } from "./site.js";
import { coverageOf, traceLinks, type Workshop } from "./trace.js";
import { evaluate, rankTruth, type Testbed } from "./validate.js";

export interface Ground {
  /** The site with the search's points, and only the skins that are in place. */
  readonly testbed: Testbed;
  readonly base: Channels;
  readonly importance: Float64Array;
  readonly standIn: StandIn;
}

/** A beam towards a skin hears it from about this many standard deviations of the noise. */
const NOISE_DEVIATIONS = 2;
const ERROR_DRAWS = 6;
const MOST_POINTS = 1900;
/** An exact covariance hears anything; the search aims no lower than this many snapshots would. */
const IDEAL_SNAPSHOTS = 1e10;

export async function prepareGround(given: Site, workshop: Workshop): Promise<Ground> {
  const site = withSearchPoints(given);
  const { measurement, chart, search, seed } = site.document.settings;
  const importance = importanceOf(site);
  const coverage = coverageOf(site, await traceLinks(site, workshop));
  const [channelsOf, reference] = await Promise.all([
    prepareChannels(
      coverage,
      site.skins.map(({ codebook }) => codebook),
      workshop,
    ),
    rankTruth(site, workshop),
  ]);
  const base = channelsOf(site.skins.map(({ codebook }) => codebook[0]));
  const testbed = { coverage, channelsOf: () => base, reference };
  const trials = await Promise.all(
    range(ERROR_DRAWS).map((draw) => evaluate(testbed, [], workshop, "screen", "hard points", draw)),
  );
  const ideal = measurement.snapshots === "ideal";
  const standIn = await workshop.counter.track(
    workshop.pool.run("standIn", {
      channels: base,
      measurement: ideal ? { ...measurement, snapshots: IDEAL_SNAPSHOTS, fades: 0, powerErrorDb: 0 } : measurement,
      placesM: positionFeatures(site.users.positionsM, 3, 2).values,
      errorsM: importance.map((_, point) => mean(trials, ({ scores }) => scores.error[point]) ?? 0),
      importance,
      anchors: anchorCount(importance.length, chart.anchors),
      quantile: search.quantile,
      hearing: {
        threshold: NOISE_DEVIATIONS / Math.sqrt(ideal ? IDEAL_SNAPSHOTS : (measurement.snapshots as number)),
        powerSpread: ideal ? 0 : (measurement.powerErrorDb * Math.LN10) / 10,
      },
      key: streamKey(seed, "design", "stand-in"),
    }),
  );
  return { testbed, base, importance, standIn };
}

/** Spread points get another grid, so that no pattern is fitted to the very points that it is reported on. */
function withSearchPoints(site: Site): Site {
  const { document, surroundings, users, skins } = site;
  const { settings } = document;
  const points = users.positionsM.length / 3;
  const count = points > 1.1 * MOST_POINTS ? MOST_POINTS : Math.ceil(1.1 * points);
  const positionsM =
    settings.users.file === undefined
      ? placeUsers(
          { ...document, settings: { ...settings, users: { ...settings.users, count } } },
          surroundings,
          undefined,
        ).positionsM
      : pickRows(users.positionsM, 3, spreadOut(indicesUpTo(points), count));
  // As many anchors as the study has, as far as the points allow.
  const anchors = Math.min(
    Math.max(0.4, settings.chart.anchors),
    (3 * settings.chart.anchors * points) / positionsM.length,
  );
  return withSettings(
    { ...site, users: { ...users, positionsM }, skins: skins.filter(({ fixed }) => fixed) },
    { chart: { ...settings.chart, anchors }, scores: { ...settings.scores, reference: "positions" } },
  );
}

export function importanceOf({ document, users }: Site): Float64Array {
  const { weights } = document.settings.design;
  const points = pointsOf(users);
  weights.forEach(({ area }, index) => {
    if (!points.some((point) => isWithin(point, area)))
      refuse(
        document,
        ["design", "weights", index, "area"],
        "which holds no user. Give [west, south, east, north] in the scene's metres.",
      );
  });
  const importance = Float64Array.from(
    points,
    (point) => weights.findLast(({ area }) => isWithin(point, area))?.weight ?? 1,
  );
  return sum(importance) > 0
    ? importance
    : refuse(document, ["design", "weights"], "so no user counts. Raise a weight.");
}

/** The weighted quantile of the error, from whole charts of these channels. The labels name the draws. */
export async function chartedErrorM(
  testbed: Testbed,
  channels: Channels,
  importance: Float64Array,
  draws: number,
  workshop: Workshop,
  label: string,
): Promise<number> {
  const { quantile } = testbed.coverage.site.document.settings.search;
  const evaluations = await Promise.all(
    range(draws).map((draw) =>
      evaluate({ ...testbed, channelsOf: () => channels }, [], workshop, "screen", label, draw),
    ),
  );
  return mean(evaluations, ({ scores }) => weightedQuantile(scores.error, importance, quantile))!;
}
