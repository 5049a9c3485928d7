// Anchors as a surveyor takes them: along walks, at the positions that a GPS receiver reports.
import { concatenated } from "../numeric/arrays.js";
import { exp } from "../numeric/elementary.js";
import { normalDraws, streamKey } from "../numeric/random.js";
import { evenRanges } from "../parallel/pool.js";
import { type Roadmap, walkM } from "../scene/walks.js";
import type { Scenario } from "./schema.js";

type RouteSettings = Required<NonNullable<NonNullable<Scenario["world"]>["route"]>>;

/** Both are [anchors, 3]. */
export interface Route {
  readonly truthM: Float64Array;
  readonly reportedM: Float64Array;
}

export function surveyRoute(roadmap: Roadmap, anchors: number, settings: RouteSettings, key: number): Route {
  const walksM = evenRanges(anchors, settings.count).map(([first, end], walk) =>
    walkM(roadmap, end - first, settings.spacingM, streamKey(key, "walk", walk)),
  );
  return {
    truthM: concatenated(walksM),
    reportedM: concatenated(walksM.map((ownM, walk) => withGpsError(ownM, settings, streamKey(key, "gps", walk)))),
  };
}

/** A first-order Gauss–Markov error east and north. Heights stay right. */
function withGpsError(
  truthM: Float64Array,
  { spacingM, gpsErrorM, correlationM }: RouteSettings,
  key: number,
): Float64Array {
  const kept = exp(-spacingM / correlationM);
  const errors = normalDraws(truthM.length, key);
  for (let at = 3; at < errors.length; at++) errors[at] = kept * errors[at - 3] + Math.sqrt(1 - kept ** 2) * errors[at];
  return truthM.map((valueM, at) => (at % 3 < 2 ? valueM + gpsErrorM * errors[at] : valueM));
}
