import { streamKey } from "../numeric/random.js";
import { type Anchors, placeAtNearestAnchors } from "./anchors.js";
import type { Features } from "./features.js";
import type { Placer, Space } from "./learner.js";
import { findNeighbours } from "./neighbours.js";
import { remembered } from "./remembered.js";

export const FINGERPRINT_ANCHORS = 3;

/** Each point at the mean of up to three nearest anchors. Learners with the same inputs share one search. */
export function fingerprintM(
  features: Features,
  anchors: Anchors,
  key: number,
  count: number = FINGERPRINT_ANCHORS,
): Float64Array {
  if (anchors.indices.length === 0)
    throw new RangeError("This learner needs at least one point with a known position.");
  const wanted = Math.min(FINGERPRINT_ANCHORS, anchors.indices.length);
  const request = { queries: anchors.unlabelled, members: anchors.indices, wanted };
  const [nearest] = remembered([features, anchors], `nearest anchors/${key}`, () =>
    findNeighbours(features, [request], streamKey(key, "ties")),
  );
  return placeAtNearestAnchors(anchors, nearest, Math.min(count, wanted));
}

export function learnFingerprints({ features }: Space, _settings: unknown, key: number): Placer {
  return (anchors) => fingerprintM(features, anchors, key);
}
