// Several views as one table. Each counts by how well it places the anchors on its own.
import { min, sum } from "d3-array";
import type { Anchors } from "../chart/anchors.js";
import { type Features, joinColumns, pickPoints } from "../chart/features.js";
import { regressOnAnchors } from "../chart/kernel-regression.js";
import { centred } from "../chart/linear-maps.js";
import { indicesUpTo, pickRows, spreadOut, sumOfSquares } from "../numeric/arrays.js";
import { type ErrorSummary, errorSummary, gapsM } from "./errors.js";

export interface ViewWeight {
  /** What its features are multiplied by. */
  readonly factor: number;
  /** Its share of the joined features' variance. */
  readonly share: number;
  /** Of kernel regression on this view alone, with each anchor left out in turn. */
  readonly errorM?: ErrorSummary;
}

const MOST_JUDGING_POINTS = 1000;

export function weighViews(views: readonly Features[], anchors: Anchors, key: number): ViewWeight[] {
  if (views.length === 1) return [{ factor: 1, share: 1 }];
  const errorsM = views.map((view) => (anchors.indices.length > 1 ? leftOutErrorM(view, anchors, key) : undefined));
  const bestM = min(errorsM, (errorM) => errorM?.mean);
  const spreads = views.map(spreadOf);
  const lengths = errorsM.map((errorM, i) => (spreads[i] > 0 ? (errorM && bestM ? bestM / errorM.mean : 1) : 0));
  const total = sum(lengths, (length) => length ** 2) || 1;
  return lengths.map((length, i) => ({
    factor: length / (spreads[i] || 1),
    share: length ** 2 / total,
    errorM: errorsM[i],
  }));
}

export function joinViews(views: readonly Features[], factors: readonly number[]): Features {
  return joinColumns(
    views.map((view, i) =>
      factors[i] === 1 ? view : { ...view, values: view.values.map((value) => value * factors[i]) },
    ),
  );
}

function spreadOf(view: Features): number {
  const { points, values } = centred(pickPoints(view, spreadOut(indicesUpTo(view.points), MOST_JUDGING_POINTS)));
  return Math.sqrt(sumOfSquares(values) / points);
}

function leftOutErrorM(view: Features, { dimensions, indices, positionsM }: Anchors, key: number): ErrorSummary {
  const places = indicesUpTo(indices.length);
  const judging = spreadOut(places, MOST_JUDGING_POINTS);
  const anchorsAlone = { dimensions, indices: places, positionsM, unlabelled: new Int32Array() };
  const placedM = regressOnAnchors(pickPoints(view, indices), anchorsAlone, judging, key);
  return errorSummary(gapsM(placedM, pickRows(positionsM, dimensions, judging), dimensions));
}
