// A locator in use: it is fitted to a survey, and then places users who played no part in the fit.
import { recordingOf } from "../channel/batches.js";
import { type Measurement, measureCovariances } from "../channel/covariance.js";
import { type Drift, drifted } from "../channel/impairments.js";
import type { Anchors } from "../chart/anchors.js";
import { type ErrorSummary, errorSummary } from "../locator/errors.js";
import { extractFeatures } from "../locator/extract.js";
import { fitChart } from "../locator/fit.js";
import { type Located, placerOf } from "../locator/locator.js";
import { locatorTasks } from "../locator/tasks.js";
import { streamKey } from "../numeric/random.js";
import { inlinePool } from "../parallel/pool.js";
import type { Channels } from "./channels.js";
import { surveyOf } from "./evaluate.js";
import type { Scenario } from "./schema.js";

/** Users' channels at some time after the survey. */
interface Use {
  readonly channels: Channels;
  readonly drift?: Drift;
}

export interface Deployment {
  readonly channels: Channels;
  readonly anchors: Anchors;
  readonly measurement: Measurement;
  readonly chart: Scenario["chart"];
  /** With a study's channels and anchors, its draw gives the very locator that the study has on that draw. */
  readonly drawKey: number;
  /** They all meet the same noise, which is not the survey's. */
  readonly uses: readonly Use[];
}

export async function deploy(job: Deployment): Promise<Located[]> {
  const { anchors, measurement, drawKey, uses } = job;
  const pool = inlinePool(locatorTasks);
  const { survey } = await surveyOf(job, pool);
  const locator = (await fitChart({ ...survey, anchors, effort: "locator" }, pool)).locator!;
  const place = placerOf(locator);
  const located: Located[] = [];
  for (const { channels, drift } of uses) {
    const received = channels.map((links, station) =>
      links.map((link) => (drift ? drifted(link, drift, streamKey(drawKey, "drift", station)) : link)),
    );
    const covariances = measureCovariances(received, measurement, streamKey(drawKey, "use"));
    located.push(place((await extractFeatures(recordingOf(covariances), locator.map, pool)).tables));
  }
  return located;
}

export interface Accuracy {
  readonly errorM: ErrorSummary;
  /** The share of the errors within their 90 % radius; absent if the locator has too few anchors to give one. */
  readonly coverage90?: number;
}

export function accuracyOf(errorsM: Float64Array, radii90M: Float64Array): Accuracy {
  const within = errorsM.filter((errorM, sample) => errorM <= radii90M[sample]).length;
  return {
    errorM: errorSummary(errorsM),
    ...(Number.isNaN(radii90M[0]) ? {} : { coverage90: within / errorsM.length }),
  };
}
