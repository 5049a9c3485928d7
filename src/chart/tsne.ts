// t-SNE ignores the anchors, and is fitted to them afterwards.
import { indicesUpTo, pickRows } from "../numeric/arrays.js";
import { normalDraws, streamKey } from "../numeric/random.js";
import { affinitiesOf, type AffinitySettings } from "./affinities.js";
import { fitToAnchors } from "./fit-to-anchors.js";
import { type Descent, descentOf, optimiseLayout } from "./layout.js";
import type { Placer, Space } from "./learner.js";

export type TsneSettings = AffinitySettings & Partial<Descent>;

export function learnTsne(space: Space, settings: TsneSettings, key: number): Placer {
  const { dimensions } = space;
  const everyPoint = indicesUpTo(space.features.points);
  const descent = descentOf(settings, {
    iterations: 750,
    learningRate: everyPoint.length / 48,
    momentum: { initial: 0.5, final: 0.8, switchAt: 250 },
    exaggeration: { factor: 12, iterations: 250 },
    tolerance: 0,
  });
  const draws = normalDraws(everyPoint.length * dimensions, streamKey(key, "start"));
  const start = Float32Array.from(pickRows(draws, dimensions, everyPoint, 4), (value) => 1e-4 * value);
  const layout = optimiseLayout(start, dimensions, everyPoint, affinitiesOf(space, "t-sne", settings, key), descent);
  return fitToAnchors(pickRows(layout, 4, everyPoint, dimensions));
}
