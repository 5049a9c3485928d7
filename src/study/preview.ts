// A result in a fraction of a second: some of the points, one draw, and one quick locator.
import { range } from "d3-array";
import Flatbush from "flatbush";
import { anchorCount, type Anchors, anchorsAt } from "../chart/anchors.js";
import { positionErrorsM } from "../chart/scores.js";
import { scoredOnly } from "../design/objective.js";
import { errorSummary } from "../locator/errors.js";
import type { MappedRecording } from "../locator/extract.js";
import { fitChart } from "../locator/fit.js";
import { locatorTasks } from "../locator/tasks.js";
import { indicesUpTo, pickRows, spreadOut } from "../numeric/arrays.js";
import { permutation, streamKey } from "../numeric/random.js";
import { quantiles } from "../numeric/statistics.js";
import { inlinePool } from "../parallel/pool.js";
import type { Profile } from "../skin/profile.js";
import { type Channels, prepareChannels, signalsOf } from "./channels.js";
import { surveyOf } from "./evaluate.js";
import { checkFeasible } from "./feasibility.js";
import { cloudOf, type ErrorMap, type Maps, signalMaps } from "./maps.js";
import type { Memo } from "./memo.js";
import type { Scenario } from "./schema.js";
import { type Site, withSettings } from "./site.js";
import { CURVE_SHARES } from "./summaries.js";
import { type Coverage, coverageOf, traceLinks, traceSkins, type Workshop } from "./trace.js";

const MOST_ANCHORS = 600;
const MOST_SCORED = 800;

/** The points that a preview charts. */
interface Sample {
  /** [sampled, 3] */
  readonly positionsM: Float64Array;
  readonly anchors: Anchors;
  /** For each of the site's points, the nearest sampled one, and the nearest that is no anchor. */
  readonly nearest: Int32Array;
  readonly nearestScored: Int32Array;
}

export interface Links {
  readonly coverage: Coverage;
  /** Each part is the same object for as long as nothing that it depends on changes. */
  readonly channels: Channels;
}

export interface Preview extends Links {
  readonly maps: Maps;
  readonly recording: MappedRecording;
  readonly anchors: Anchors;
}

/** The error depends on how densely the anchors lie, so their number stays and the other points are thinned. */
function sampleOf(allM: Float64Array, { anchors: share, dimensions }: Scenario["chart"], seed: number): Sample {
  const points = allM.length / 3;
  const count = Math.min(MOST_ANCHORS, anchorCount(points, share));
  const order = permutation(points, streamKey(seed, "preview"));
  const chosen = [...order.subarray(0, count), ...spreadOut(order.slice(count).sort(), MOST_SCORED)];
  const positionsM = pickRows(allM, 3, chosen);
  const nearestFrom = (first: number): Int32Array => {
    const index = new Flatbush(chosen.length - first);
    for (const point of range(first, chosen.length)) index.add(positionsM[3 * point], positionsM[3 * point + 1]);
    index.finish();
    return indicesUpTo(points).map((point) => first + index.neighbors(allM[3 * point], allM[3 * point + 1], 1)[0]);
  };
  const anchors = anchorsAt(positionsM, indicesUpTo(count), dimensions);
  return { positionsM, anchors, nearest: nearestFrom(0), nearestScored: nearestFrom(count) };
}

/** To users at `positionsM`. A skin's own legs only reflect, which is what makes moving it quick. */
export async function quickLinks(
  whole: Site,
  positionsM: Float64Array,
  profiles: readonly Profile[],
  workshop: Workshop,
  memo: Memo,
): Promise<Links> {
  const site = { ...whole, users: { ...whole.users, positionsM } };
  const { surroundings, stations, model, process } = site;
  const { propagation } = site.document.settings;
  const reflecting = withSettings(site, { propagation: { ...propagation, diffraction: false, scattering: false } });
  const world = [surroundings, positionsM];

  const bare = { ...site, skins: [] };
  const base = await memo.get("stations' paths", world, [stations, propagation], () => traceLinks(bare, workshop));
  const direct = await memo.get("direct links", [base], model, async () =>
    (await prepareChannels({ site: bare, paths: base }, [], workshop))([]).flat(),
  );
  const skins = await Promise.all(
    site.skins.map(async (skin, index) => {
      const alone = { ...reflecting, skins: [skin] };
      const place = [skin.positionM, skin.frame, stations.map(({ positionM }) => positionM), propagation];
      const legs = await memo.get(`skin ${index}'s paths`, world, place, () => traceSkins(alone, workshop));
      const profile = profiles[index];
      const settings = [{ ...skin, codebook: 0, fixed: 0 }, profile, stations, model, process];
      const links = await memo.get(`skin ${index}'s links`, [legs], settings, async () => {
        const linked = { site: alone, paths: { ...base, skins: legs } };
        return (await prepareChannels(linked, [[profile]], workshop, { direct }))([profile]).map(([, own]) => own);
      });
      return { legs, links };
    }),
  );
  return {
    coverage: coverageOf(site, { ...base, skins: skins.flatMap(({ legs }) => legs) }),
    channels: direct.map((own, station) => [own, ...skins.map(({ links }) => links[station])]),
  };
}

export async function previewOf(
  site: Site,
  profiles: readonly Profile[],
  workshop: Workshop,
  memo: Memo,
): Promise<Preview> {
  checkFeasible(site);
  const { users, document } = site;
  const { measurement, chart: given, seed } = document.settings;
  const { positionsM, anchors, nearest, nearestScored } = await memo.get(
    "sample",
    [users],
    [given.anchors, given.dimensions, seed],
    () => sampleOf(users.positionsM, given, seed),
  );
  const { coverage, channels } = await quickLinks(site, positionsM, profiles, workshop, memo);

  const features = measurement.snapshots === "ideal" ? undefined : (["noise-aware"] as ["noise-aware"]);
  const chart = { ...given, method: "kernel", weighting: "none", features } as const;
  const chartOf = (
    stage: string,
    own: Channels,
  ): Promise<{ recording: MappedRecording; chartM: Float64Array; errors: ErrorMap }> =>
    memo.get(stage, [anchors, ...own.flat()], [measurement, chart.floorDb], async () => {
      const draw = { channels: own, measurement, chart, drawKey: streamKey(seed, "preview") };
      const { survey } = await surveyOf(draw, workshop.pool);
      const fit = await fitChart({ ...survey, anchors, effort: "screen" }, inlinePool(locatorTasks));
      const errorsM = positionErrorsM(fit.positionsM, positionsM, anchors.unlabelled);
      const errors = {
        errorsM: Float32Array.from(nearestScored, (point) => errorsM[point]),
        errorM: errorSummary(scoredOnly(errorsM)),
        curveM: quantiles(scoredOnly(errorsM), CURVE_SHARES),
      };
      return { recording: survey.recording, chartM: fit.positionsM, errors };
    });
  const [none, own = none] = await Promise.all([
    chartOf(
      "no skin",
      channels.map(([direct]) => [direct]),
    ),
    ...(profiles.length > 0 ? [chartOf("skins", channels)] : []),
  ]);
  const maps = {
    previewed: positionsM.length / 3,
    draws: 1,
    positionsM: users.positionsM,
    ...signalMaps(coverage, signalsOf(channels, measurement.covariance === "coherent"), nearest),
    none: none.errors,
    own: own.errors,
    cloud: cloudOf(positionsM, own.chartM, given.dimensions),
  };
  return { maps, coverage, channels, anchors, recording: own.recording };
}
