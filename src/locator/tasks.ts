// The work that charting hands to threads.
import type { Batch } from "../channel/recording.js";
import type { Anchors } from "../chart/anchors.js";
import { fingerprintM } from "../chart/fingerprint.js";
import type { Features } from "../chart/features.js";
import type { Pool } from "../parallel/pool.js";
import { type FeatureMap, fitFeatureMap, mapBatch } from "./feature-map.js";
import { tryRecipes } from "./trials.js";

export const locatorTasks = {
  fitFeatureMap,
  mapBatch: ({ map, batch }: { map: FeatureMap; batch: Batch }): Features[] => mapBatch(map, batch),
  tryRecipes,
  fingerprint: ({ features, anchors, key }: { features: Features; anchors: Anchors; key: number }): Float64Array =>
    fingerprintM(features, anchors, key),
};

export type LocatorPool = Pool<typeof locatorTasks>;
