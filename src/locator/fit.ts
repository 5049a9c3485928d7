// From features and a few known positions to a position for every point, and a locator for new ones.
import { greatest, range, sum } from "d3-array";
import { type Anchors, anchorsInPlace, withoutAnchors } from "../chart/anchors.js";
import { type Features, pickPoints } from "../chart/features.js";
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

/** One recipe's chart, and its share of a blend. */
interface Part extends Trial {
  readonly recipe: Recipe;
  readonly share: number;
}

/** Only the anchors' positions reach this, so nothing else can steer a choice. */
export async function fitChart(job: FitJob, pool: LocatorPool): Promise<Fit> {
  const { recording, timesS, anchors, settings, effort, key } = job;
  const { dimensions } = anchors;
  const first = Math.min(1, recording.tables.length - 1);
  const [views, tables] = [recording.map.views.slice(first), recording.tables.slice(first)];
  const labels = views.map(({ name, signal }) => ({ name, signal }));
  const chartsOf = (recipes: readonly Recipe[], anchorSets: readonly Anchors[]): Promise<Trial[][]> =>
    runTrials({ views: labels, tables, timesS, recipes, anchorSets, settings, key }, pool);

  const recipes =
    effort === "screen" || anchors.indices.length === 0
      ? [job.recipe ?? usualRecipe(settings, anchors.indices.length > 0, timesS !== undefined)]
      : candidateRecipes(settings, timesS !== undefined);
  const compares = recipes.length > 1;
  const folds = compares || effort === "locator" ? foldsOf(anchors.indices, streamKey(key, "folds")) : [];
  const thinned = folds.map((fold) => withoutAnchors(anchors, fold));
  // With nothing to choose, the whole chart shares its work with the folds'. Else only what is chosen is run again.
  const tried = await chartsOf(recipes, compares ? thinned : [...thinned, anchors]);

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

  const shares = sharesWithout();
  const chosen = recipes.filter((_, i) => shares[i] > 0);
  const [last] = compares ? await chartsOf(chosen, [anchors]) : tried.slice(-1);
  const whole = partsOf(last, chosen, shares.filter(Boolean));
  // A fold is judged under the blend that the other folds choose. A single fold is so large that it flatters none.
  const byFold = folds.map((_, fold) => partsOf(tried[fold], recipes, folds.length > 1 ? sharesWithout(fold) : shares));

  const [truthM, heldOutM] = [ofFolds(() => givenM), ofFolds((fold) => blendOf(byFold[fold]))];
  const errorOf = (placedM: Float64Array): ErrorSummary | undefined =>
    folds.length > 0 ? errorSummary(gapsM(placedM, truthM, dimensions)) : undefined;
  const { fusion, projection } = leadingPart(whole);
  const comparison = {
    views: fusion.scores,
    recipes: candidatesM().map((placedM, i) => ({
      ...recipes[i],
      timed: tried[0][i].timed,
      share: shares[i],
      errorM: errorOf(placedM),
    })),
    heldOut: truthM.length / dimensions,
    errorM: errorOf(heldOutM),
  };
  const fit = { positionsM: blendOf(whole), folds, heldOutM, comparison };
  if (effort !== "locator") return fit;

  const locator = {
    map: { ...recording.map, views: views.filter((_, i) => fusion.factors[i] > 0) },
    factors: fusion.factors.filter((factor) => factor > 0),
    projection,
    atlas: atlasOf(whole, tables, anchors),
    radius: calibrate(folds, (fold) => atlasOf(byFold[fold], tables, thinned[fold]), truthM),
  };
  return { ...fit, locator };
}

function partsOf(trials: readonly Trial[], recipes: readonly Recipe[], shares: readonly number[]): Part[] {
  return trials
    .map((trial, i) => ({ ...trial, recipe: recipes[i], share: shares[i] }))
    .filter(({ share }) => share > 0);
}

function blendOf(parts: readonly Part[]): Float64Array {
  return blendedM(
    parts.map(({ positionsM }) => positionsM),
    parts.map(({ share }) => share),
  );
}

/** New points are placed under the weighting that has most of the blend. */
function leadingPart(parts: readonly Part[]): Part {
  return greatest(parts, ({ recipe }) =>
    sum(parts, (other) => (other.recipe.weighting === recipe.weighting ? other.share : 0)),
  )!;
}

function atlasOf(
  parts: readonly Part[],
  tables: readonly Features[],
  { dimensions, indices, positionsM }: Anchors,
): Atlas {
  const { fusion, projection } = leadingPart(parts);
  const joined = joinViews(tables, fusion.factors);
  const features = projection ? project(joined, projection) : joined;
  return { features, dimensions, positionsM: putRows(blendOf(parts), indices, positionsM), anchors: indices };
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
