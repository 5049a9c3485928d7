import { type Features, joinColumns } from "../chart/features.js";
import { project, type Projection } from "../chart/linear-maps.js";
import type { DataOptions } from "../dataset/options.js";
import { type Atlas, placerAmong, radiiM, type RadiusModel, strangenessOf } from "./atlas.js";
import type { FeatureMap } from "./feature-map.js";

/** All that it takes to place new samples on a chart. */
export interface Locator {
  readonly map: FeatureMap;
  /** What each view is multiplied by. */
  readonly factors: readonly number[];
  /** From the joined views to the atlas's features. */
  readonly projection?: Projection;
  readonly atlas: Atlas;
  /** Undefined if there were too few anchors to judge errors by. */
  readonly radius?: RadiusModel;
  /** How its own data was read, which settles what new files leave open. */
  readonly reading?: DataOptions;
}

export interface Located {
  /** [samples, dimensions] */
  readonly positionsM: Float64Array;
  /** [samples]: the truth lies this close 90 % of the time. NaN if the locator cannot tell. */
  readonly radii90M: Float64Array;
  /** [samples]: how unlike the anchors each is, where the locator's own data is about 1. NaN with the radius. */
  readonly strangeness: Float64Array;
}

/** Gives a function from the tables of the locator's views to positions. */
export function placerOf({ factors, projection, atlas, radius }: Locator): (tables: readonly Features[]) => Located {
  const place = placerAmong(atlas);
  return (tables) => {
    const joined = joinColumns(tables, factors);
    const placement = place(projection ? project(joined, projection) : joined);
    const unknown = (): Float64Array => new Float64Array(joined.points).fill(NaN);
    return {
      positionsM: placement.positionsM,
      radii90M: radius ? radiiM(radius, placement) : unknown(),
      strangeness: radius ? strangenessOf(radius, placement) : unknown(),
    };
  };
}
