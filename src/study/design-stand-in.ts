import { recordingOf } from "../channel/batches.js";
import { type Measurement, measureCovariances } from "../channel/covariance.js";
import type { PathVectors } from "../channel/path-vectors.js";
import { joinColumns } from "../chart/features.js";
import { buildStandIn, type StandIn, type StandInJob } from "../design/stand-in.js";
import { mapRecording } from "../locator/extract.js";
import { locatorTasks } from "../locator/tasks.js";
import { streamKey } from "../numeric/random.js";
import { inlinePool } from "../parallel/pool.js";

/** The stand-in for one measurement of these channels. */
export async function standInOf(
  job: Omit<StandInJob, "features"> & { channels: readonly (readonly PathVectors[])[]; measurement: Measurement },
): Promise<StandIn> {
  const covariances = measureCovariances(job.channels, job.measurement, streamKey(job.key, "measurement"));
  const settings = { method: "auto", features: ["noise-aware"] } as const;
  const { tables } = await mapRecording(recordingOf(covariances), { settings }, inlinePool(locatorTasks));
  return buildStandIn({ ...job, features: joinColumns(tables.slice(1)) });
}
