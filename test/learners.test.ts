import { describe, expect, test } from "vitest";
import { drawAnchors } from "../src/chart/anchors.js";
import { type LearnerName, LEARNERS, UNSUPERVISED_LEARNERS } from "../src/chart/learners.js";
import { positionErrorsM } from "../src/chart/scores.js";
import { scoredOnly } from "../src/design/objective.js";
import { quantiles } from "../src/numeric/statistics.js";
import { smoothField } from "./support/fields.js";

const NAMES = Object.keys(LEARNERS) as LearnerName[];

const medianError = (positionsM, truthM, anchors) =>
  quantiles(scoredOnly(positionErrorsM(positionsM, truthM, anchors.unlabelled)), [0.5])[0];

describe.each(NAMES)("%s", (name) => {
  const chart = (features, anchors) => LEARNERS[name]({ features, dimensions: anchors.dimensions }, {}, 1)(anchors);

  test("finds a smooth field's points", () => {
    const { truthM, features } = smoothField(700, 100, 4);
    const anchors = drawAnchors(truthM, 0.15, 2, 1);
    expect(medianError(chart(features, anchors), truthM, anchors)).toBeLessThan(name === "t-sne" ? 20 : 5);
  });

  test.each([2, 3] as const)("stays near 3 anchors on a line among 10 points, in %i dimensions", (dimensions) => {
    const { truthM, features } = smoothField(10, 100, 4);
    const onLineM = truthM.map((value, i) => (i % 3 === 0 ? value : 7));
    const anchors = drawAnchors(onLineM, 0.3, dimensions, 1);
    for (const values of [features.values, features.values.map(() => 1), features.values.slice().fill(0, 96 * 3)]) {
      const positionsM = chart({ ...features, values }, anchors);
      expect(positionsM).toHaveLength(10 * dimensions);
      expect(Math.max(...positionsM.map(Math.abs))).toBeLessThan(2000);
    }
  });
});

test.each(UNSUPERVISED_LEARNERS)("%s draws a chart with no anchor", (name) => {
  const { truthM, features } = smoothField(300, 100, 4);
  const chart = LEARNERS[name]({ features, dimensions: 2 }, {}, 1)(drawAnchors(truthM, 0, 2, 1));
  expect(new Set(chart.filter(Number.isFinite)).size).toBeGreaterThan(590);
});
