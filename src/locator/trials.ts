// Charts by several recipes and sets of anchors, shared out among threads.
import { group } from "d3-array";
import type { Anchors } from "../chart/anchors.js";
import type { Features } from "../chart/features.js";
import { type LearnerName, LEARNERS } from "../chart/learners.js";
import type { Projection } from "../chart/linear-maps.js";
import { remembered } from "../chart/remembered.js";
import { timeTellsPlace } from "../chart/time-fusion.js";
import { evenRanges, type Pool } from "../parallel/pool.js";
import { fuseViews, type Fusion, joinViews, type ViewLabel } from "./fusion.js";
import type { ChartSettings, Recipe } from "./settings.js";
import { weighted } from "./weighting.js";

export interface TrialJob {
  readonly views: readonly ViewLabel[];
  readonly tables: readonly Features[];
  readonly timesS?: Float64Array;
  readonly recipes: readonly Recipe[];
  readonly anchorSets: readonly Anchors[];
  readonly settings: ChartSettings;
  readonly key: number;
}

export interface Trial {
  /** [points, dimensions] */
  readonly positionsM: Float64Array;
  readonly fusion: Fusion;
  /** From the joined views to the features that the learner saw. */
  readonly projection?: Projection;
  /** Whether the learner used time stamps. */
  readonly timed: boolean;
}

/** Under `auto`, St-SNE starts so near its end that these steps do. */
const AUTO_ITERATIONS = 30;

/** These fuse time into their graphs, unless samples that follow each other are unalike. */
const TIME_FUSING: readonly LearnerName[] = ["graph", "st-sne", "t-sne", "isomap", "siamese"];

/** [anchor sets][recipes]. Each set has its own fusion and weighting, so a held-out anchor takes no part in either. */
export function tryRecipes({ views, tables, timesS, recipes, anchorSets, settings, key }: TrialJob): Trial[][] {
  const own =
    settings.method === "auto" ? { ...settings, iterations: settings.iterations ?? AUTO_ITERATIONS } : settings;
  return anchorSets.map((anchors) => {
    const fusion = fuseViews(views, tables, anchors, key);
    const joined = joinViews(tables, fusion.factors);
    return recipes.map((recipe) => {
      const { features, projection } = remembered([joined, anchors], recipe.weighting, () =>
        weighted(joined, recipe.weighting, settings.method === "auto", anchors, key),
      );
      const space = { features, dimensions: anchors.dimensions, timesS: recipe.timed ? timesS : undefined };
      const positionsM = remembered([features, recipe], "placer", () => LEARNERS[recipe.learner](space, own, key))(
        anchors,
      );
      if (!positionsM.every(Number.isFinite)) throw new Error("The chart diverged. Lower its learning rate.");
      const timed =
        recipe.learner === "local-linear"
          ? recipe.timed
          : TIME_FUSING.includes(recipe.learner) && timeTellsPlace(space, key);
      return { positionsM, fusion, projection, timed };
    });
  });
}

/** As `tryRecipes`. A task shares work between its recipes and sets, so tasks are as few as keep the threads busy. */
export async function runTrials(job: TrialJob, pool: Pool<{ tryRecipes: typeof tryRecipes }>): Promise<Trial[][]> {
  const { recipes, anchorSets, settings } = job;
  const trials = anchorSets.map((): Trial[] => []);
  // These do all their long work before they look at an anchor.
  const once = settings.method === "t-sne" || settings.method === "isomap";
  const groups = [
    ...group(recipes.keys(), (index) => pool.threads > anchorSets.length && recipes[index].weighting).values(),
  ];
  await Promise.all(
    groups.flatMap((members) =>
      evenRanges(anchorSets.length, once ? 1 : pool.threads).map(async ([first, end]) => {
        const part = { recipes: members.map((index) => recipes[index]), anchorSets: anchorSets.slice(first, end) };
        const own = await pool.run("tryRecipes", { ...job, ...part });
        own.forEach((byRecipe, set) => members.forEach((index, i) => (trials[first + set][index] = byRecipe[i])));
      }),
    ),
  );
  return trials;
}
