// From features and a few known positions to a position for every point, and a locator for new ones.
import { greatestIndex, range, sum } from "d3-array";
import { type Anchors, anchorsInPlace, withoutAnchors } from "../chart/anchors.js";
import { pickPoints } from "../chart/features.js";
import { project } from "../chart/linear-maps.js";
import { concatenated, indicesUpTo, pickRows, putRows } from "../numeric/arrays.js";
import { permutation, streamKey } from "../numeric/random.js";
import { type Atlas, fitRadiusModel, placerAmong, type RadiusModel } from "./atlas.js";
import { blendedM, chooseBlend } from "./blend.js";
import { type ErrorSummary, errorSummary, gapsM } from "./errors.js";
import type { MappedRecording } from "./extract.js";
import { joinViews, type ViewScore } from "./fusion.js";
import type { Locator } from "./locator.js";
import { candidateRecipes, type ChartSettings, type Recipe, usualRecipe } from "./settings.js";
import type { LocatorPool } from "./tasks.js";
import { runTrials, type Trial } from "./trials.js";

/** `screen` charts by the usual recipe; `chart` lets `auto` compare recipes; `locator` also calibrates a locator. */
export type Effort = "screen" | "chart" | "locator";

export interface FitJob {
  readonly recording: MappedRecording;
  readonly timesS?: Float64Array;
  readonly anchors: Anchors;
  readonly settings: ChartSettings;
  readonly effort: Effort;
  /** For the effort `screen`, in place of the usual one. */
  readonly recipe?: Recipe;
  readonly key: number;
}

/** What the chart is made of, and how each part did on anchors that were held out. */
export interface Comparison {
  readonly views: readonly ViewScore[];
  readonly recipes: readonly (Recipe & { readonly share: number; readonly errorM?: ErrorSummary })[];
  readonly heldOut: number;
  readonly errorM?: ErrorSummary;
}

export interface Fit {
  /** [points, dimensions] */
  readonly positionsM: Float64Array;
  readonly comparison: Comparison;
  /** The anchors that were held out together, and [held out, dimensions] where the chart then put them. */
  readonly folds: readonly Int32Array[];
  readonly heldOutM: Float64Array;
  readonly locator?: Locator;
}

/** Folds are tried until this many anchors have been held out. */
const ENOUGH_HELD_OUT = 250;
const LARGEST_FOLD = 2000;

/** Only the anchors' positions reach this, so nothing else can steer a choice. */
export async function fitChart(job: FitJob, pool: LocatorPool): Promise<Fit> {
  const { recording, timesS, anchors, settings, effort, key } = job;
  const { dimensions } = anchors;
  const first = Math.min(1, recording.tables.length - 1);
  const [views, tables] = [recording.map.views.slice(first), recording.tables.slice(first)];

  const recipes =
    effort === "screen" || anchors.indices.length === 0
      ? [job.recipe ?? usualRecipe(settings, anchors.indices.length > 0, timesS !== undefined)]
      : candidateRecipes(settings, timesS !== undefined);
  const compares = recipes.length > 1;
  const folds = compares || effort === "locator" ? foldsOf(anchors.indices, streamKey(key, "folds")) : [];
  const anchorSets = [anchors, ...folds.map((fold) => withoutAnchors(anchors, fold))];
  const [whole, ...tried] = await runTrials(
    { views: views.map(({ name, signal }) => ({ name, signal })), tables, timesS, recipes, anchorSets, settings, key },
    pool,
  );

  const givenM = anchorsInPlace(anchors);
  const ofFolds = (positionsOf: (fold: number) => Float64Array, skipped?: number): Float64Array =>
    concatenated([
      new Float64Array(),
      ...folds.flatMap((fold, i) => (i === skipped ? [] : [pickRows(positionsOf(i), dimensions, fold)])),
    ]);
  const candidatesM = (skipped?: number): Float64Array[] =>
    recipes.map((_, recipe) => ofFolds((fold) => tried[fold][recipe].positionsM, skipped));
  const sharesWithout = (skipped?: number): number[] =>
    compares
      ? chooseBlend(
          candidatesM(skipped),
          ofFolds(() => givenM, skipped),
          dimensions,
        )
      : [1];
  const blendOf = (trials: readonly Trial[], own: readonly number[]): Float64Array =>
    blendedM(
      trials.map(({ positionsM }) => positionsM),
      own,
    );
  const truthM = ofFolds(() => givenM);
  const errorOf = (placedM: Float64Array): ErrorSummary | undefined =>
    folds.length > 0 ? errorSummary(gapsM(placedM, truthM, dimensions)) : undefined;

  const shares = sharesWithout();
  // A fold is judged under the blend that the other folds choose. A single fold is so large that it flatters none.
  const foldShares = folds.map((_, fold) => (folds.length > 1 ? sharesWithout(fold) : shares));
  const heldOutM = ofFolds((fold) => blendOf(tried[fold], foldShares[fold]));
  const errorsM = candidatesM().map(errorOf);
  const fit = {
    positionsM: blendOf(whole, shares),
    folds,
    heldOutM,
    comparison: {
      views: whole[0].fusion.scores,
      recipes: recipes.map((recipe, i) => ({
        ...recipe,
        timed: whole[i].timed,
        share: shares[i],
        errorM: errorsM[i],
      })),
      heldOut: truthM.length / dimensions,
      errorM: errorOf(heldOutM),
    },
  };
  if (effort !== "locator") return fit;

  // New points are placed under the weighting that has most of the blend.
  const leadingOf = (trials: readonly Trial[], own: readonly number[]): Trial =>
    trials[
      greatestIndex(recipes, ({ weighting }) =>
        sum(recipes, (other, i) => (other.weighting === weighting ? own[i] : 0)),
      )!
    ];
  const atlasOf = (trials: readonly Trial[], own: readonly number[], { indices, positionsM }: Anchors): Atlas => {
    const { fusion, projection } = leadingOf(trials, own);
    const joined = joinViews(tables, fusion.factors);
    const features = projection ? project(joined, projection) : joined;
    return { features, dimensions, positionsM: putRows(blendOf(trials, own), indices, positionsM), anchors: indices };
  };
  const { fusion, projection } = leadingOf(whole, shares);
  const { factors } = fusion;
  const locator = {
    map: { ...recording.map, views: views.filter((_, i) => factors[i] > 0) },
    factors: factors.filter((factor) => factor > 0),
    projection,
    atlas: atlasOf(whole, shares, anchors),
    radius: calibrate(folds, (fold) => atlasOf(tried[fold], foldShares[fold], anchorSets[fold + 1]), truthM),
  };
  return { ...fit, locator };
}

function foldsOf(anchors: Int32Array, key: number): Int32Array[] {
  const order = permutation(anchors.length, key).map((place) => anchors[place]);
  // A fold's chart has fewer anchors and so larger errors. Small sets can afford small folds.
  const size = Math.min(LARGEST_FOLD, Math.ceil(anchors.length / (anchors.length < 200 ? 10 : 5)));
  return range(0, Math.min(anchors.length, ENOUGH_HELD_OUT), size || 1).map((start) =>
    order.slice(start, start + size),
  );
}

/** Locates each fold as if it were new, with an atlas that was made without its positions and lacks its points. */
function calibrate(
  folds: readonly Int32Array[],
  atlasOf: (fold: number) => Atlas,
  truthM: Float64Array,
): RadiusModel | undefined {
  if (folds.length === 0) return undefined;
  const placements = folds.map((fold, i) => {
    const { features, dimensions, positionsM, anchors } = atlasOf(i);
    const [isHeldOut, isAnchor] = [new Set(fold), new Set(anchors)];
    const kept = indicesUpTo(features.points).filter((point) => !isHeldOut.has(point));
    return placerAmong({
      features: pickPoints(features, kept),
      dimensions,
      positionsM: pickRows(positionsM, dimensions, kept),
      anchors: indicesUpTo(kept.length).filter((place) => isAnchor.has(kept[place])),
    })(pickPoints(features, fold));
  });
  const [positionsM, scatterM, novelty] = (["positionsM", "scatterM", "novelty"] as const).map((name) =>
    concatenated(placements.map((placement) => placement[name])),
  );
  return fitRadiusModel({ scatterM, novelty }, gapsM(positionsM, truthM, truthM.length / scatterM.length));
}
