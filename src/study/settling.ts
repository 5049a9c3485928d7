// St-SNE's chart, step by step.
import { type Anchors, anchorsAt, anchorsInPlace } from "../chart/anchors.js";
import { type Features, pickPoints } from "../chart/features.js";
import { learnStSne, type StSneSettings } from "../chart/st-sne.js";
import { indicesUpTo, pickRows, spreadOut } from "../numeric/arrays.js";
import { type Cloud, MOST_CLOUD_POINTS } from "./maps.js";

/** All that St-SNE needs, and [points, 3] true positions that are only shown. */
export interface Unsettled {
  readonly features: Features;
  readonly anchors: Anchors;
  readonly truthM: Float64Array;
}

export interface Step extends Cloud {
  readonly step: number;
}

/** No more points than a cloud shows. */
export function thinned({ features, anchors, truthM }: Unsettled): Unsettled {
  const kept = spreadOut(indicesUpTo(features.points), MOST_CLOUD_POINTS);
  const isAnchor = new Set(anchors.indices);
  const givenM = pickRows(anchorsInPlace(anchors), anchors.dimensions, kept, 3);
  const labelled = indicesUpTo(kept.length).filter((place) => isAnchor.has(kept[place]));
  return {
    features: pickPoints(features, kept),
    anchors: anchorsAt(givenM, labelled, anchors.dimensions),
    truthM: pickRows(truthM, 3, kept),
  };
}

/** Every step at first, and ever fewer as the points slow down. */
export function settlingSteps({ features, anchors, truthM }: Unsettled, settings: StSneSettings, key: number): Step[] {
  const { dimensions } = anchors;
  const all = indicesUpTo(features.points);
  const planM = pickRows(truthM, 3, all, 2);
  const steps: Step[] = [];
  let step = 0;
  const keep = (positionsM: Float64Array): void =>
    void steps.push({ step, truthM: planM, chartM: pickRows(positionsM, dimensions, all, 2) });
  const place = learnStSne({ features, dimensions }, settings, key, (positionsM) => {
    if (step >= 1.03 * (steps.at(-1)?.step ?? 0)) keep(positionsM);
    step++;
  });
  keep(place(anchors));
  return steps;
}
