// t-SNE ignores the anchors, and is fitted to them afterwards.
import { indicesUpTo, pickRows } from "../numeric/arrays.js";
import { normalDraws, streamKey } from "../numeric/random.js";
import { affinitiesOf, type AffinitySettings } from "./affinities.js";
import { fitToAnchors } from "./fit-to-anchors.js";
import { isomapLayout } from "./isomap.js";
import { type Descent, descentOf, optimiseLayout, steadyDescent } from "./layout.js";
import type { Placer, Space } from "./learner.js";

export interface TsneSettings extends AffinitySettings, Partial<Descent> {
  /** Where St-SNE's unlabelled points begin; by default `harmonic`. t-SNE begins at Isomap's chart unless `random`. */
  readonly start?: "harmonic" | "nearest-anchor" | "random";
}

export function learnTsne(space: Space, settings: TsneSettings, key: number): Placer {
  const { dimensions } = space;
  const everyPoint = indicesUpTo(space.features.points);
  const affinities = affinitiesOf(space, "t-sne", settings, key);
  const { start, descent } = (settings.start === "random" ? fromRandom : fromIsomap)(space, key);
  const layout = optimiseLayout(start, dimensions, everyPoint, affinities, descentOf(settings, descent));
  return fitToAnchors(pickRows(layout, 4, everyPoint, dimensions));
}

interface Plan {
  readonly start: Float32Array;
  readonly descent: Descent;
}

/** The descent only puts near points in order, so the chart's overall shape must come from its start. */
function fromIsomap(space: Space, key: number): Plan {
  const { points } = space.features;
  // Neighbours then lie within the kernel's width, whatever the number of points.
  const size = Math.sqrt(points) / 5;
  return { start: isomapLayout(space, {}, key).map((value) => size * value), descent: steadyDescent(points, 500) };
}

function fromRandom({ features: { points }, dimensions }: Space, key: number): Plan {
  const draws = normalDraws(points * dimensions, streamKey(key, "start"));
  return {
    start: Float32Array.from(pickRows(draws, dimensions, indicesUpTo(points), 4), (value) => 1e-4 * value),
    descent: {
      iterations: 750,
      learningRate: points / 48,
      momentum: { initial: 0.5, final: 0.8, switchAt: 250 },
      exaggeration: { factor: 12, iterations: 250 },
      tolerance: 0,
    },
  };
}
