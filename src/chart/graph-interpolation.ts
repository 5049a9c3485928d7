import { affinitiesOf, type AffinitySettings } from "./affinities.js";
import { fingerprintM } from "./fingerprint.js";
import { harmonicLayout, moveUnlabelled } from "./layout.js";
import type { Placer, Space } from "./learner.js";

/** Each unlabelled point at the mean of its neighbours, weighted by their affinities. */
export function learnGraphInterpolation(space: Space, settings: AffinitySettings, key: number): Placer {
  const affinities = affinitiesOf(space, "graph", settings, key);
  return (anchors) =>
    moveUnlabelled(fingerprintM(space.features, anchors, key), anchors, 1, (guess) =>
      harmonicLayout(guess, anchors.unlabelled, affinities),
    );
}
