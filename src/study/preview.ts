// A result in a fraction of a second: some of the points, one draw, and one quick locator.
import { range } from "d3-array";
import Flatbush from "flatbush";
import { slicePoints } from "../channel/path-vectors.js";
import { anchorCount, type Anchors, anchorsAt } from "../chart/anchors.js";
import type { Features } from "../chart/features.js";
import { LEARNERS } from "../chart/learners.js";
import { positionErrorsM } from "../chart/scores.js";
import { scoredOnly } from "../design/objective.js";
import { errorSummary } from "../locator/errors.js";
import type { FeatureMap } from "../locator/feature-map.js";
import { concatenated, indicesUpTo, pickRows, spreadOut } from "../numeric/arrays.js";
import { permutation, streamKey } from "../numeric/random.js";
import { quantiles } from "../numeric/statistics.js";
import { fromDb } from "../numeric/units.js";
import { evenRanges } from "../parallel/pool.js";
import type { Profile } from "../skin/profile.js";
import { type Channels, prepareChannels, signalsOf } from "./channels.js";
import { checkFeasible } from "./feasibility.js";
import { cloudOf, type ErrorMap, type Maps, signalMaps } from "./maps.js";
import type { Memo } from "./memo.js";
import type { Measuring } from "./preview-features.js";
import type { Scenario } from "./schema.js";
import { type Site, withSettings } from "./site.js";
import { CURVE_SHARES } from "./summaries.js";
import { type Coverage, coverageOf, traceLinks, traceSkins, type Workshop } from "./trace.js";

const MOST_ANCHORS = 600;
const MOST_SCORED = 800;
const EXAMPLES = 256;
/** Each has noise of its own, so their number must not follow the threads'. */
const PARTS = 8;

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

interface Charted {
  readonly map: FeatureMap;
  readonly features: Features;
  readonly chartM: Float64Array;
  readonly errors: ErrorMap;
}

export interface Preview extends Links, Pick<Charted, "map" | "features"> {
  readonly maps: Maps;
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

  const points = positionsM.length / 3;
  const key = streamKey(seed, "preview");
  const partOf = (own: Channels, [first, end]: readonly [number, number]): Measuring => ({
    channels: own.map((links) => links.map((link) => slicePoints(link, first, end))),
    measurement,
    key: streamKey(key, first),
  });
  const floor = given.floorDb === undefined ? 0 : fromDb(given.floorDb);
  const mapOf = (own: Channels): Promise<FeatureMap> =>
    workshop.pool.run("previewMap", { ...partOf(own, [0, Math.min(points, EXAMPLES)]), points, floor });
  const bare = channels.map(([direct]) => [direct]);
  const bareMap = await memo.get("map", bare.flat(), [measurement, floor], () => mapOf(bare));

  const chartOf = (stage: string, own: Channels): Promise<Charted> =>
    memo.get(stage, [anchors, bareMap, ...own.flat()], 0, async () => {
      // Large arrays keep only their features' main directions, and a skin adds some.
      const map = bareMap.views[0].axes && own !== bare ? await mapOf(own) : bareMap;
      const parts = await Promise.all(
        evenRanges(points, PARTS).map((part) => workshop.pool.run("previewFeatures", { ...partOf(own, part), map })),
      );
      const features = { ...parts[0], points, values: concatenated(parts.map(({ values }) => values)) };
      const chartM = LEARNERS.kernel({ features, dimensions: given.dimensions }, {}, key)(anchors);
      const errorsM = positionErrorsM(chartM, positionsM, anchors.unlabelled);
      const errors = {
        errorsM: Float32Array.from(nearestScored, (point) => errorsM[point]),
        errorM: errorSummary(scoredOnly(errorsM)),
        curveM: quantiles(scoredOnly(errorsM), CURVE_SHARES),
      };
      return { map, features, chartM, errors };
    });
  const [none, own = none] = await Promise.all([
    chartOf("no skin", bare),
    ...(profiles.length > 0 ? [chartOf("skins", channels)] : []),
  ]);
  const maps = {
    previewed: points,
    draws: 1,
    positionsM: users.positionsM,
    ...signalMaps(coverage, signalsOf(channels, measurement.covariance === "coherent"), nearest),
    none: none.errors,
    own: own.errors,
    cloud: cloudOf(positionsM, own.chartM, given.dimensions),
  };
  return { maps, coverage, channels, anchors, map: own.map, features: own.features };
}
