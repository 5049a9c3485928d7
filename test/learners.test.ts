import { describe, expect, test } from "vitest";
import { drawAnchors } from "../src/chart/anchors.js";
import { type LearnerName, LEARNERS, UNSUPERVISED_LEARNERS } from "../src/chart/learners.js";
import { kruskalStress } from "../src/chart/scores.js";
import { medianError, smoothField } from "./support/fields.js";

const NAMES = Object.keys(LEARNERS) as LearnerName[];
const BRIEF = { network: { steps: 40 } };

describe.each(NAMES)("%s", (name) => {
  test("finds a smooth field's points, far from the origin", () => {
    const { truthM: localM, features } = smoothField(500, 100, 4);
    const truthM = localM.map((value) => value + 5e6);
    const anchors = drawAnchors(truthM, 0.15, 2, 1);
    const positionsM = LEARNERS[name]({ features, dimensions: 2 }, {}, 1)(anchors);
    expect(medianError(positionsM, truthM, anchors)).toBeLessThan(5);
  });

  test("places by the anchors and the key alone, whatever it placed before", () => {
    const { truthM, features } = smoothField(100, 100, 4);
    const learn = () => LEARNERS[name]({ features: { ...features }, dimensions: 2 }, BRIEF, 1);
    const place = learn();
    const [first, second] = [1, 2].map((key) => place(drawAnchors(truthM, 0.2, 2, key)));
    expect(second).not.toEqual(first);
    expect(second).toEqual(learn()(drawAnchors(truthM, 0.2, 2, 2)));
  });

  test.each([2, 3] as const)("stays near 3 anchors on a line among 10 points, in %i dimensions", (dimensions) => {
    const { truthM, features } = smoothField(10, 100, 4);
    const onLineM = truthM.map((value, i) => (i % 3 === 0 ? value : 7));
    const anchors = drawAnchors(onLineM, 0.3, dimensions, 1);
    for (const values of [features.values, features.values.map(() => 1), features.values.slice().fill(0, 96 * 3)]) {
      const positionsM = LEARNERS[name]({ features: { ...features, values }, dimensions }, BRIEF, 1)(anchors);
      expect(positionsM).toHaveLength(10 * dimensions);
      expect(Math.max(...positionsM.map(Math.abs))).toBeLessThan(2000);
    }
  });

  test("charts the other points when a third have no signal", () => {
    const { truthM, features } = smoothField(450, 100, 4);
    features.values.fill(0, 96 * 300);
    const anchors = drawAnchors(truthM, 0.2, 2, 1);
    const positionsM = LEARNERS[name]({ features, dimensions: 2 }, { network: { steps: 300 } }, 1)(anchors);
    const unlabelled = anchors.unlabelled.filter((point) => point < 300);
    expect(positionsM.every(Number.isFinite)).toBe(true);
    // An affine fit also heeds the anchors that have no signal. The middle of the square would be 40 m off.
    expect(medianError(positionsM, truthM, { unlabelled })).toBeLessThan(["t-sne", "isomap"].includes(name) ? 30 : 15);
  });
});

test.each(UNSUPERVISED_LEARNERS)("%s draws a chart with no anchor", (name) => {
  const { truthM, features } = smoothField(500, 100, 4);
  const none = drawAnchors(truthM, 0, 2, 1);
  const chart = LEARNERS[name]({ features, dimensions: 2 }, {}, 1)(none);
  // Points at random have a stress of about 0.57.
  expect(kruskalStress(chart, truthM, none.unlabelled, 1)).toBeLessThan(name === "autoencoder" ? 0.45 : 0.15);
});

test.each(["knn", "graph", "st-sne"] as const)("%s asks for an anchor", (name) => {
  const { truthM, features } = smoothField(20, 100, 4);
  const place = LEARNERS[name]({ features, dimensions: 2 }, {}, 1);
  expect(() => place(drawAnchors(truthM, 0, 2, 1))).toThrow("known position");
});
