import { expect, test } from "vitest";
import { costQuantiles, pairedGain } from "../src/design/objective.js";
import { searchCodebooks } from "../src/design/search.js";
import { estimate, quantiles } from "../src/numeric/statistics.js";

function problemOf(codebookSizes, costOf) {
  const calls: unknown[] = [];
  return {
    calls,
    codebookSizes,
    cost: (value) => value,
    evaluate: async (combination) => (calls.push(combination), costOf(combination)),
  };
}

test("an exhaustive search tries every combination and every skin alone, once each", async () => {
  const problem = problemOf([4, 5], ([a, b]) => (a === 3 && b === 1 ? -9 : (a ?? 0) + (b ?? 0)));
  const { trials, best, bestSingles } = await searchCodebooks(problem, "exhaustive");
  expect([trials.length, problem.calls.length, best.combination]).toEqual([20, 29, [3, 1]]);
  // prettier-ignore
  expect(bestSingles.map(({ combination }) => combination)).toEqual([[0, null], [null, 0]]);
});

test("a greedy search moves on from the best singles until no one change helps", async () => {
  const cost = ([a, b, c]) =>
    [a, b, c].includes(null) ? (a ?? b ?? c) : (a - 7) ** 2 + (b - a + 2) ** 2 / 9 + (c - 3) ** 2;
  const { trials, best } = await searchCodebooks(problemOf([10, 10, 10], cost), "greedy");
  expect(best.combination).toEqual([7, 5, 3]);
  expect(trials.length).toBeLessThan(80);
});

test("the quantile of a score where more is better is taken at its bad end", () => {
  const values = Float64Array.of(0, 0.25, NaN, 0.5, 0.75, 1);
  const scores = { error: values, trustworthiness: values, continuity: values };
  expect([costQuantiles(scores, "error", [0.9])[0], costQuantiles(scores, "continuity", [0.9])[0]]).toEqual([
    0.9,
    expect.closeTo(-0.1, 12),
  ]);
  expect(() => quantiles(values, [0.5])).toThrow("NaN");
});

test.each([
  [2, 12.7062],
  [5, 2.7764],
  [7, 2.4469],
  [31, 2.0423],
])("the interval of %i draws uses Student's t of %f", (count, t) => {
  const { mean, standardDeviation, interval95 } = estimate(Array.from({ length: count }, (_, i) => i ** 2));
  expect(((interval95[1] - mean) * Math.sqrt(count)) / standardDeviation).toBeCloseTo(t, 2);
});

test("a gain is certain only if the paired draws agree", () => {
  const before = [30, 40, 50];
  // prettier-ignore
  expect([[29, 39.1, 48.9], [20, 45, 44], [31, 41.1, 50.9]].map((after) => pairedGain(before, after).verdict)).toEqual(["better", "unclear", "worse"]);
});
