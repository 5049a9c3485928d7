// Charts by several recipes and sets of anchors, shared out among threads.
import { group } from "d3-array";
import type { Anchors } from "../chart/anchors.js";
import type { Features } from "../chart/features.js";
import type { Placer } from "../chart/learner.js";
import { LEARNERS } from "../chart/learners.js";
import type { Projection } from "../chart/linear-maps.js";
import { remembered } from "../chart/remembered.js";
import { evenRanges, type Pool } from "../parallel/pool.js";
import type { ChartSettings, Recipe } from "./settings.js";
import { weighted } from "./weighting.js";

export interface TrialJob {
  readonly joined: Features;
  readonly timesS?: Float64Array;
  readonly recipes: readonly Recipe[];
  readonly anchorSets: readonly Anchors[];
  readonly settings: ChartSettings;
  readonly key: number;
}

export interface Trial {
  /** [points, dimensions] */
  readonly positionsM: Float64Array;
  /** From the joined views to the features that the learner saw. */
  readonly projection?: Projection;
}

/** [anchor sets][recipes] */
export function tryRecipes({ joined, timesS, recipes, anchorSets, settings, key }: TrialJob): Trial[][] {
  return anchorSets.map((anchors) => {
    const spaces = new Map(
      [...new Set(recipes.map(({ weighting }) => weighting))].map((weighting) => [
        weighting,
        weighted(joined, weighting, settings.method === "auto", anchors, key),
      ]),
    );
    return recipes.map((recipe) => {
      const { features, projection } = spaces.get(recipe.weighting)!;
      const space = { features, dimensions: anchors.dimensions, timesS: recipe.timed ? timesS : undefined };
      const place: Placer = remembered([features, recipe], "placer", () =>
        LEARNERS[recipe.learner](space, settings, key),
      );
      const positionsM = place(anchors);
      if (!positionsM.every(Number.isFinite)) throw new Error("The chart diverged. Lower its learning rate.");
      return { positionsM, projection };
    });
  });
}

/** As `tryRecipes`. Work that needs no position is done once a task, so tasks are as few as keep the threads busy. */
export async function runTrials(job: TrialJob, pool: Pool<{ tryRecipes: typeof tryRecipes }>): Promise<Trial[][]> {
  const trials = job.anchorSets.map((): Trial[] => []);
  const byWeighting = [...group(job.recipes.keys(), (index) => job.recipes[index].weighting)].toReversed();
  await Promise.all(
    byWeighting.flatMap(([weighting, members]) => {
      const shares = weighting === "learnt" ? pool.threads : Math.floor(pool.threads / byWeighting.length);
      return evenRanges(trials.length, shares).map(async ([first, end]) => {
        const recipes = members.map((index) => job.recipes[index]);
        const own = await pool.run("tryRecipes", { ...job, recipes, anchorSets: job.anchorSets.slice(first, end) });
        own.forEach((byRecipe, set) => members.forEach((index, i) => (trials[first + set][index] = byRecipe[i])));
      });
    }),
  );
  return trials;
}
