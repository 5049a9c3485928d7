// A preview's one view of the channels. Measuring and mapping are one task, so no covariance crosses between threads.
import { recordingOf } from "../channel/batches.js";
import { type Measurement, measureCovariances } from "../channel/covariance.js";
import type { Features } from "../chart/features.js";
import type { Samples } from "../chart/views.js";
import { type FeatureMap, fitFeatureMap, mapBatch } from "../locator/feature-map.js";
import type { Channels } from "./channels.js";

export interface Measuring {
  readonly channels: Channels;
  readonly measurement: Measurement;
  readonly key: number;
}

function samplesOf({ channels, measurement, key }: Measuring): Samples {
  const recording = recordingOf(measureCovariances(channels, measurement, key));
  return { signals: recording.signals, batch: recording.read(0, recording.samples) };
}

/** For `points` points, of which the channels are some. */
export function previewMap(job: Measuring & { points: number; floor: number }): FeatureMap {
  const features = job.measurement.snapshots === "ideal" ? undefined : (["noise-aware"] as const);
  const map = fitFeatureMap({ ...job, examples: samplesOf(job), settings: { method: "kernel", features } });
  return { ...map, views: map.views.slice(-1) };
}

export function previewFeatures(job: Measuring & { map: FeatureMap }): Features {
  return mapBatch(job.map, samplesOf(job).batch)[0];
}
