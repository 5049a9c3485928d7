// Semi-supervised t-SNE: the anchors are held in place, and the other points settle among them.
import { median } from "d3-array";
import { columnMeans } from "../numeric/arrays.js";
import { normalDraws, streamKey } from "../numeric/random.js";
import { affinitiesOf } from "./affinities.js";
import type { Anchors } from "./anchors.js";
import { positionFeatures } from "./features.js";
import { fingerprintM } from "./fingerprint.js";
import { descentOf, harmonicLayout, moveUnlabelled, optimiseLayout, steadyDescent } from "./layout.js";
import type { Placer, Space } from "./learner.js";
import { neighbourGraph } from "./neighbours.js";
import type { TsneSettings } from "./tsne.js";

export interface StSneSettings extends TsneSettings {
  /** The width of St-SNE's Student-t kernel in Eq. (10). Default: half the spacing of the points. */
  readonly kernelWidthM?: number;
}

/** `onStep` sees the positions before each step. */
export function learnStSne(
  space: Space,
  settings: StSneSettings,
  key: number,
  onStep?: (positionsM: Float64Array) => void,
): Placer {
  const { features, dimensions } = space;
  const affinities = affinitiesOf(space, "st-sne", settings, key);
  const start = settings.start ?? "harmonic";
  const descent = descentOf(settings, steadyDescent(features.points, start === "harmonic" ? 100 : 750));
  return (anchors) => {
    const guessM =
      start === "random"
        ? scatteredM(anchors, streamKey(key, "start"))
        : fingerprintM(features, anchors, key, start === "nearest-anchor" ? 1 : undefined);
    const unitM = settings.kernelWidthM ?? halfSpacingM(anchors);
    const show =
      onStep && ((layout: Float32Array): void => onStep(moveUnlabelled(guessM, anchors, unitM, () => layout)));
    return moveUnlabelled(guessM, anchors, unitM, (guess) => {
      if (start === "harmonic") show?.(guess);
      const first = start === "harmonic" ? harmonicLayout(guess, anchors.unlabelled, affinities) : guess;
      return optimiseLayout(first, dimensions, anchors.unlabelled, affinities, descent, show);
    });
  };
}

/** The anchors in their places, and the other points drawn with the anchors' mean and spread. */
function scatteredM({ dimensions, indices, positionsM, unlabelled }: Anchors, key: number): Float64Array {
  const centreM = columnMeans(positionsM, dimensions);
  const spreadM = columnMeans(
    positionsM.map((value, i) => (value - centreM[i % dimensions]) ** 2),
    dimensions,
  ).map(Math.sqrt);
  const placedM = normalDraws((indices.length + unlabelled.length) * dimensions, key).map(
    (draw, i) => centreM[i % dimensions] + spreadM[i % dimensions] * draw,
  );
  indices.forEach((point, i) =>
    placedM.set(positionsM.subarray(i * dimensions, (i + 1) * dimensions), point * dimensions),
  );
  return placedM;
}

/** Half the spacing of all points, judged from the anchors'. A much wider kernel pushes points out of the area. */
function halfSpacingM({ dimensions, indices, positionsM, unlabelled }: Anchors): number {
  if (indices.length < 2) return 1;
  const { distances } = neighbourGraph(positionFeatures(positionsM, dimensions), 1, 0);
  const gapM = median(distances.filter((distanceM) => distanceM > 0)) ?? 1;
  return gapM * Math.sqrt(indices.length / (indices.length + unlabelled.length));
}
