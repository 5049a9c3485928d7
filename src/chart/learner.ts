import type { Anchors } from "./anchors.js";
import type { Features } from "./features.js";

/** All that a learner knows of the points, besides the anchors. */
export interface Space {
  readonly features: Features;
  readonly dimensions: 2 | 3;
  /** [points], in any order. Points that follow closely in time lie close together. */
  readonly timesS?: Float64Array;
}

/** Gives [points, dimensions]: in metres, or in the chart's own units if there is no anchor. */
export type Placer = (anchors: Anchors) => Float64Array;

/** Does the work that needs no position, once, so that cross-validation can try several sets of anchors cheaply. */
export type Learner<Settings> = (space: Space, settings: Settings, key: number) => Placer;
