// A result as values on a map: with no skin, and with one profile on each.
import { least, mean } from "d3-array";
import type { Gain } from "../design/objective.js";
import type { ErrorSummary } from "../locator/errors.js";
import { indicesUpTo, pickRows, spreadOut } from "../numeric/arrays.js";
import { hypot } from "../numeric/elementary.js";
import { toDb } from "../numeric/units.js";
import type { Profile } from "../skin/profile.js";
import { prepareChannels } from "./channels.js";
import { checkFeasible } from "./feasibility.js";
import { mountedWithErrors } from "./mounting.js";
import { Stages } from "./progress.js";
import { type ConfigurationDetail, type ConfigurationResult, type Study, winnerOf } from "./results.js";
import { stagesOn } from "./search.js";
import type { Skin } from "./site-devices.js";
import type { Site } from "./site.js";
import { withStudyPool } from "./tasks.js";
import { type Coverage, coverageOf, traceLinks, type TraceOptions, VISIBILITIES } from "./trace.js";
import { rankTruth, validate } from "./validate.js";

export interface ErrorMap {
  /** [points] */
  readonly errorsM: Float32Array;
  readonly errorM: ErrorSummary;
  /** The error's quantiles at `CURVE_SHARES`. */
  readonly curveM: readonly number[];
}

/** Some points in plan, [points, 2]: where they are, which may be NaN, and where a chart put them. */
export interface Cloud {
  readonly truthM: Float64Array;
  readonly chartM: Float64Array;
}

export interface Maps {
  /** Of a preview: how many points it charted. The others show their nearest one's values. */
  readonly previewed?: number;
  readonly draws: number;
  /** [points, 3] */
  readonly positionsM: Float64Array;
  /** Indices into `VISIBILITIES`. */
  readonly visibility: Uint8Array;
  /** Per antenna; −∞ where nothing arrives. */
  readonly snrDb: Float32Array;
  readonly skinSnrsDb: readonly Float32Array[];
  readonly none: ErrorMap;
  readonly own: ErrorMap;
  /** Over several draws only. */
  readonly gain?: Gain;
  readonly cloud: Cloud;
}

/** More dots than this would only cover each other. */
export const MOST_CLOUD_POINTS = 6000;

export function cloudOf(
  truthM: Float64Array,
  chartM: Float64Array,
  dimensions: number,
  points: Int32Array = indicesUpTo(truthM.length / 3),
): Cloud {
  const shown = spreadOut(points, MOST_CLOUD_POINTS);
  return { truthM: pickRows(truthM, 3, shown, 2), chartM: pickRows(chartM, dimensions, shown, 2) };
}

export function signalMaps(
  { visibility }: Coverage,
  { snr, skinSnrs }: Pick<ConfigurationDetail, "snr" | "skinSnrs">,
  points: Int32Array = indicesUpTo(snr.length),
): Pick<Maps, "visibility" | "snrDb" | "skinSnrsDb"> {
  const inDb = (ratios: Float64Array): Float32Array => Float32Array.from(points, (point) => toDb(ratios[point]));
  return {
    visibility: Uint8Array.from(points, (point) => VISIBILITIES.indexOf(visibility[point])),
    snrDb: inDb(snr),
    skinSnrsDb: skinSnrs.map(inDb),
  };
}

interface Scored {
  readonly result: ConfigurationResult;
  readonly detail: ConfigurationDetail;
}

function errorMapOf({ result, detail: { evaluations, curves, snr } }: Scored): ErrorMap {
  const errorsM = Float32Array.from(snr, (_, point) => mean(evaluations, ({ scores }) => scores.error[point]) ?? NaN);
  return { errorsM, errorM: result.errorM, curveM: curves.error };
}

function mapsOf(coverage: Coverage, none: Scored, own: Scored): Maps {
  const { users, document } = coverage.site;
  const { chart, search } = document.settings;
  return {
    draws: search.freshDraws,
    positionsM: users.positionsM,
    ...signalMaps(coverage, own.detail),
    none: errorMapOf(none),
    own: errorMapOf(own),
    gain: search.metric === "error" ? own.result.gain : undefined,
    cloud: cloudOf(users.positionsM, own.detail.evaluations[0].positionsM, chart.dimensions),
  };
}

/** With the study's winner. */
export function studyMaps({ coverage, results, details }: Study): Maps {
  const [none, own] = [results.configurations[0], winnerOf(results) ?? results.configurations[0]].map((result) => ({
    result,
    detail: details.find(({ name }) => name === result.name)!,
  }));
  return mapsOf(coverage, none, own);
}

/** A skin's fixed profile, or else the middle of its codebook. */
export function standingProfile({ codebook }: Skin): Profile {
  const [across, up] = (["horizontal", "vertical"] as const).map((axis) => mean(codebook, (own) => own[axis])!);
  return least(codebook, ({ horizontal, vertical }) => hypot(horizontal - across, vertical - up))!;
}

/** No search: the numbers that a study gives for `none`, and for `designed` if the standing profiles were fixed. */
export function scoreMaps(site: Site, { threads, onProgress, cache }: TraceOptions = {}): Promise<Maps> {
  checkFeasible(site);
  const profiles = site.skins.map(standingProfile);
  const configurations = [
    { name: "none", profiles: profiles.map(() => null) },
    { name: "designed", profiles },
  ];
  return withStudyPool(threads, async (pool) => {
    const stage = stagesOn(new Stages(onProgress), { pool, cache });
    const coverage = await stage("trace", async (workshop) => coverageOf(site, await traceLinks(site, workshop)));
    const [channelsOf, reference] = await stage("channels", (workshop) =>
      Promise.all([
        prepareChannels(
          coverage,
          profiles.map((own) => [own]),
          workshop,
        ),
        rankTruth(site, workshop),
      ]),
    );
    const testbed = { coverage, channelsOf, reference, mountedFor: mountedWithErrors(coverage) };
    const [none, own = none] = await stage("validate", (workshop) =>
      validate(testbed, configurations.slice(0, profiles.length > 0 ? 2 : 1), workshop),
    );
    return mapsOf(coverage, none, own);
  });
}
