import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { drawAnchors } from "../src/chart/anchors.js";
import { localWeights } from "../src/chart/kernel-regression.js";
import { LEARNERS } from "../src/chart/learners.js";
import { mainAxes } from "../src/chart/linear-maps.js";
import { neighbourGraph } from "../src/chart/neighbours.js";
import { fitRadiusModel, radiiM } from "../src/locator/atlas.js";
import { chooseBlend } from "../src/locator/blend.js";
import { weighted } from "../src/locator/weighting.js";
import { indicesUpTo } from "../src/numeric/arrays.js";
import { normalDraws } from "../src/numeric/random.js";
import { fieldAt, gap, medianError, noisy, smoothField } from "./support/fields.js";

const place = (name, features, anchors, timesS?) => LEARNERS[name]({ features, dimensions: 2, timesS }, {}, 1)(anchors);

test.each([
  [true, 2, 0.3, 16],
  [false, 1.5, 0.01, 13],
])("local weights solve the kriging system (linear: %s)", (linear, power, nugget, width) => {
  const { features } = smoothField(200, 50, 1);
  const graph = neighbourGraph(features, width, 1);
  const weights = localWeights(features, indicesUpTo(200), features, graph, { neighbours: width, linear, nugget });
  const near = Array.from(graph.indices.subarray(7 * width, 8 * width));
  const unit = Math.sqrt(near.reduce((sum, other) => sum + gap(features, 7, other) ** 2 / width, 0));
  const gamma = (a, b) => (gap(features, a, b) / unit) ** power / 2;
  // The textbook form, with a Lagrange multiplier for weights that sum to 1.
  const system = [
    ...near.map((a) => [...near.map((b) => (a === b ? -nugget : gamma(a, b))), 1]),
    [...near.map(() => 1), 0],
  ];
  const expected = solve(new Matrix(system), Matrix.columnVector([...near.map((a) => gamma(a, 7)), 1])).to1DArray();
  expect(Array.from(weights.subarray(7 * width, 8 * width))).toEqual(
    expected.slice(0, width).map((own) => expect.closeTo(own, 3)),
  );
});

test("kernel regression beats nearest anchors, and local-linear beats averaging on the graph", () => {
  const { truthM, features } = smoothField(1000, 50, 2);
  const anchors = drawAnchors(truthM, 0.05, 2, 1);
  const errorM = (name) => medianError(place(name, features, anchors), truthM, anchors);
  expect(errorM("kernel")).toBeLessThan(0.6 * errorM("knn"));
  expect(errorM("local-linear")).toBeLessThan(0.6 * errorM("graph"));
});

test.each(["kernel", "local-linear"])("%s moves with the anchors, even as far as UTM's coordinates", (name) => {
  const { truthM, features } = smoothField(300, 50, 3);
  const [near, far] = [0, 5e6].map((shiftM) =>
    place(
      name,
      features,
      drawAnchors(
        truthM.map((valueM) => valueM + shiftM),
        0.2,
        2,
        1,
      ),
    ),
  );
  expect(Math.max(...far.map((valueM, i) => Math.abs(valueM - 5e6 - near[i])))).toBeLessThan(0.01);
});

test("time stamps carry local-linear through channels that say little", () => {
  const timesS = Float64Array.from({ length: 600 }, (_, i) => 1.7e9 + ((7 * i) % 600) / 10);
  const truthM = Float64Array.from(
    { length: 1800 },
    (_, i) => 25 + 20 * Math.sin((timesS[Math.floor(i / 3)] - 1.7e9) / (3 + (i % 3))),
  );
  const features = noisy(fieldAt(truthM, 50, 4), 1, 1);
  const anchors = drawAnchors(truthM, 0.1, 2, 1);
  const [without, timed] = [undefined, timesS].map((own) =>
    medianError(place("local-linear", features, anchors, own), truthM, anchors),
  );
  expect(timed).toBeLessThan(0.5 * without);
});

test("main axes come largest first, with the mean square along each", () => {
  const values = Float32Array.from(normalDraws(2000 * 24, 1), (draw, i) => draw * ({ 5: 9, 20: 4 }[i % 24] ?? 0.1));
  const { axes, meanSquares } = mainAxes({ points: 2000, length: 24, values }, 8);
  expect([Math.abs(axes.values[5 * 8]), Math.abs(axes.values[20 * 8 + 1])]).toEqual([
    expect.closeTo(1, 2),
    expect.closeTo(1, 2),
  ]);
  expect(meanSquares.slice(0, 2).map(Math.sqrt)).toEqual([expect.closeTo(9, 0), expect.closeTo(4, 0)]);
});

test("the learnt weighting shrinks a loud direction that does not tell position", () => {
  const { truthM, features: clean } = smoothField(800, 50, 5);
  const junk = normalDraws(800 * 96, 9);
  const features = { ...clean, values: clean.values.map((value, i) => (i % 96 < 3 ? 4 * junk[i] : value)) };
  const anchors = drawAnchors(truthM, 0.15, 2, 1);
  const errorM = (own) => medianError(place("kernel", own, anchors), truthM, anchors);
  expect(errorM(weighted(features, "learnt", true, anchors, 1).features)).toBeLessThan(0.3 * errorM(features));
});

test("a blend splits between errors that cancel, and gives nothing to a bad candidate", () => {
  const [truthM, noise] = [1, 2].map((seed) => normalDraws(200, seed));
  const candidatesM = [2, -3, 40].map((factor) => truthM.map((valueM, i) => valueM + factor * noise[i]));
  expect(chooseBlend(candidatesM, truthM, 2)).toEqual([0.6, 0.4, 0]);
});

test("the radius covers 90 % of new errors, among the easy and the hard points alike", () => {
  const draw = (count, seed) => {
    const [scatterM, novelty] = [0, 1].map((i) => normalDraws(count, seed + i).map(Math.exp));
    const noise = normalDraws(2 * count, seed + 2);
    return { scatterM, novelty, errorsM: scatterM.map((ownM, i) => ownM * Math.hypot(noise[2 * i], noise[2 * i + 1])) };
  };
  const [seen, unseen] = [draw(2000, 1), draw(6000, 11)];
  const radii = radiiM(fitRadiusModel(seen, seen.errorsM)!, unseen);
  for (const isHard of [false, true]) {
    const own = [...radii.keys()].filter((i) => unseen.scatterM[i] > 1 === isHard);
    expect(own.filter((i) => unseen.errorsM[i] <= radii[i]).length / own.length).toBeCloseTo(0.9, 1);
  }
  const few = draw(8, 1);
  expect(fitRadiusModel(few, few.errorsM)).toBeUndefined();
});
