import type { LearnerName, LearnerSettings } from "../chart/learners.js";
import type { ViewName } from "../chart/views.js";
import { WEIGHTINGS } from "./names.js";

export type Weighting = (typeof WEIGHTINGS)[number];

export type Method = LearnerName | "auto";

/** With the method `auto`, cross-validation chooses whatever is left open here. */
export interface ChartSettings extends LearnerSettings {
  readonly method: Method;
  /** Default: every view that suits the data for `auto`, and else the plain one. */
  readonly features?: readonly ViewName[];
  /** Default for a named method: `none`. */
  readonly weighting?: Weighting;
}

/** One way to chart the joined features. */
export interface Recipe {
  readonly weighting: Weighting;
  readonly learner: LearnerName;
  /** Whether it is given the time stamps. */
  readonly timed: boolean;
}

/** What `auto` charts with where it has no time, or no anchors, to compare. */
export function usualRecipe({ method, weighting }: ChartSettings, hasAnchors: boolean, timed: boolean): Recipe {
  if (method !== "auto") return { weighting: weighting ?? "none", learner: method, timed };
  return hasAnchors
    ? { weighting: weighting ?? "learnt", learner: "local-linear", timed }
    : { weighting: weighting ?? "steady", learner: "isomap", timed };
}

/** What cross-validation chooses among. `auto` leaves out the networks: they take longer than all the others together. */
export function candidateRecipes(settings: ChartSettings, hasTimes: boolean): Recipe[] {
  const { method, weighting: given } = settings;
  // Only the anchors can tell whether the stamps are those of one user's track.
  if (method !== "auto")
    return (method === "local-linear" && hasTimes ? [false, true] : [hasTimes]).map((timed) =>
      usualRecipe(settings, true, timed),
    );
  return (given ? [given] : WEIGHTINGS).flatMap((weighting) => {
    const learners: LearnerName[] = ["local-linear", "kernel", "knn"];
    if (weighting === (given ?? "learnt")) learners.push("graph", "st-sne");
    const untimed = learners.map((learner) => ({ weighting, learner, timed: false }));
    return hasTimes ? [...untimed, { weighting, learner: "local-linear", timed: true } as const] : untimed;
  });
}
