// From features and a few known positions to a position for every point.
import type { Anchors } from "./anchors.js";
import type { Features } from "./features.js";
import { type LearnerName, LEARNERS, type LearnerSettings } from "./learners.js";

export interface ChartSettings extends LearnerSettings {
  readonly method: LearnerName;
}

/** Both are [points, dimensions]. */
export interface Chart {
  readonly positionsM: Float64Array;
  /** The mean of each point's three nearest anchors, as a yardstick. */
  readonly fingerprintM: Float64Array;
}

export function chartFeatures(features: Features, anchors: Anchors, settings: ChartSettings, key: number): Chart {
  const place = (method: LearnerName): Float64Array =>
    LEARNERS[method]({ features, dimensions: anchors.dimensions }, settings, key)(anchors);
  return { positionsM: place(settings.method), fingerprintM: place("knn") };
}
