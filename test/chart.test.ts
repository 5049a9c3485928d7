import { readFileSync } from "node:fs";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { jointAffinities } from "../src/chart/affinities.js";
import { drawAnchors } from "../src/chart/anchors.js";
import { positionFeatures } from "../src/chart/features.js";
import { LEARNERS } from "../src/chart/learners.js";
import { neighbourGraph } from "../src/chart/neighbours.js";
import { kruskalStress, neighbourhoodScores, rankReference, truthReference } from "../src/chart/scores.js";
import { harmonicLayout, OPENING_ANGLE } from "../src/chart/layout.js";
import { scoredOnly } from "../src/design/objective.js";
import { fitAffine } from "../src/numeric/affine-fit.js";
import { indicesUpTo, offsetsOf, pickRows } from "../src/numeric/arrays.js";
import { normalDraws, permutation } from "../src/numeric/random.js";
import { inWorkspace, KernelArray, upload } from "../src/numeric/workspace.js";
import { gap, medianError, smoothField } from "./support/fields.js";
import { logEuclideanFeatures } from "./support/features.js";
import { uniformSource } from "./support/world.js";

const chartOf = (features, anchors, settings, key) =>
  LEARNERS[settings.method]({ features, dimensions: anchors.dimensions }, settings, key)(anchors);

const ORACLE = JSON.parse(readFileSync("test/fixtures/scikit-learn.json", "utf8"));

const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const covariancesOf = (antennas, lists, diagonal = 1) => ({
  antennas,
  diagonal,
  offsets: offsetsOf(lists.map((list) => list.length / 2 / antennas)),
  values: Float32Array.from(lists.flatMap((list) => [...list])),
});

const graphOf = (features, wanted) => neighbourGraph(features, wanted, 1);

test("running out of the kernels' memory says what to change", () => {
  expect(() => inWorkspace(() => [0, 1, 2].map(() => new KernelArray(Float32Array, 5e8)))).toThrow("Take fewer points");
});

describe("Log-Euclidean features", () => {
  test("give the distances of SciPy's matrix logarithm", () => {
    const features = logEuclideanFeatures([covariancesOf(6, ORACLE.logEuclidean.vectors)]);
    const distances = [0, 1, 2, 3].map((a) => [0, 1, 2, 3].map((b) => gap(features, a, b)));
    expect(distances).toEqual(ORACLE.logEuclidean.distances.map((own) => own.map((value) => expect.closeTo(value, 4))));
  });

  test.each([1, 2, 7, 32])(
    "of %i antennas have the eigenvalues that a real eigensolver finds, for any rank",
    (antennas) => {
      for (const rank of [0, 1, antennas - 1, antennas, antennas + 5]) {
        const vectors = Float32Array.from(normalDraws(2 * antennas * rank, rank + antennas));
        // R = A + jB has the eigenvalues of [[A, −B], [B, A]], each twice.
        const real = Matrix.eye(2 * antennas);
        for (let k = 0; k < rank; k++) {
          const [re, im] = [0, 1].map((part) =>
            Array.from({ length: antennas }, (_, n) => vectors[2 * (k * antennas + n) + part]),
          );
          for (const own of [
            [...re, ...im],
            [...im.map((value) => -value), ...re],
          ])
            real.add(Matrix.columnVector(own).mmul(Matrix.rowVector(own)));
        }
        const squares = new EigenvalueDecomposition(real, { assumeSymmetric: true }).realEigenvalues.map(
          (value) => Math.log(value) ** 2,
        );
        expect(gap(logEuclideanFeatures([covariancesOf(antennas, [vectors, []])]), 0, 1)).toBeCloseTo(
          Math.sqrt(mean(squares) * antennas),
          4,
        );
      }
    },
  );

  test("move by √N·|ln c| when a covariance is scaled by c, and stations add in squares", () => {
    const vectors = normalDraws(2 * 32 * 40, 7);
    const station = covariancesOf(32, [vectors, vectors.map((value) => value * Math.sqrt(10))], 0);
    expect(gap(logEuclideanFeatures([station]), 0, 1)).toBeCloseTo(Math.sqrt(32) * Math.LN10, 4);
    expect(gap(logEuclideanFeatures([station, station]), 0, 1)).toBeCloseTo(8 * Math.LN10, 4);
  });

  test("keep a path 80 dB below the noise, and a repeated one", () => {
    const faint = [1e-4, 0, 0, 0];
    const features = logEuclideanFeatures([covariancesOf(2, [[], faint, [...faint, ...faint, ...faint]])]);
    expect([gap(features, 0, 1) / 1e-8, gap(features, 0, 2) / 1e-8]).toEqual([
      expect.closeTo(1, 5),
      expect.closeTo(3, 5),
    ]);
  });
});

function gradientOf(layout, affinities, angle, spatial = false) {
  const points = layout.length / 4;
  return inWorkspace((kernel) => {
    const [positions, tree, gradient] = [
      upload(layout),
      kernel.createTree(points),
      new KernelArray(Float32Array, layout.length),
    ];
    const graph = [upload(affinities.offsets), upload(affinities.targets), upload(affinities.weights)] as const;
    kernel.sortTree(tree, positions, points);
    const normaliser = kernel.tsneGradient(
      gradient.address,
      positions,
      points,
      spatial,
      upload(indicesUpTo(points)),
      points,
      ...graph,
      tree,
      angle,
      1,
    );
    return { gradient: gradient.copy(), divergence: kernel.tsneDivergence(positions, points, ...graph, normaliser) };
  });
}

describe("t-SNE", () => {
  test("has scikit-learn's affinities, divergence and gradient", () => {
    const { points, perplexity, scale, divergence, gradient } = ORACLE.tsne;
    const affinities = jointAffinities(
      graphOf(positionFeatures(Float64Array.from(ORACLE.truth.slice(0, 2 * points)), 2), points - 1),
      perplexity,
      "gaussian",
    );
    const layout = Float32Array.from(pickRows(ORACLE.chart, 2, indicesUpTo(points), 4), (value) => value / scale);
    const own = gradientOf(layout, affinities, 0);
    expect(own.divergence).toBeCloseTo(divergence, 4);
    expect([...pickRows(own.gradient, 4, indicesUpTo(points), 2)]).toEqual(
      gradient.map((value) => expect.closeTo(value, 5)),
    );
  });

  test("has a gradient in three dimensions that is its divergence's slope", () => {
    const affinities = jointAffinities(graphOf(smoothField(40, 9, 1).features, 15), 5, "exponential");
    const layout = Float32Array.from(pickRows(normalDraws(120, 1), 3, indicesUpTo(40), 4));
    const moved = (by) =>
      gradientOf(
        layout.map((value, i) => (i === 22 ? value + by : value)),
        affinities,
        0,
        true,
      ).divergence;
    expect((moved(0.02) - moved(-0.02)) / 0.04).toBeCloseTo(gradientOf(layout, affinities, 0, true).gradient[22], 4);
  });

  test("loses under 3 % of the gradient to its tree", () => {
    const { truthM, features } = smoothField(2000, 90, 3);
    const affinities = jointAffinities(graphOf(features, 30), 10, "gaussian");
    const layout = Float32Array.from(pickRows(pickRows(truthM, 3, indicesUpTo(2000), 2), 2, indicesUpTo(2000), 4));
    const [exact, quick] = [0, OPENING_ANGLE].map((angle) => gradientOf(layout, affinities, angle).gradient);
    expect(Math.hypot(...quick.map((value, i) => value - exact[i])) / Math.hypot(...exact)).toBeLessThan(0.03);
  });

  test("starts from the harmonic solution, which spaces a chain evenly between its anchors", () => {
    const targets = Int32Array.from({ length: 20 }, (_, i) =>
      Math.min(4, Math.max(0, (i >> 2) + [-1, 1, 0, 0][i & 3])),
    );
    const chain = { offsets: Int32Array.of(0, 4, 8, 12, 16, 20), targets, weights: new Float32Array(20).fill(0.1) };
    const layout = harmonicLayout(new Float32Array(20).with(16, 8), Int32Array.of(1, 2, 3), chain);
    expect([0, 4, 8, 12, 16].map((i) => layout[i])).toEqual([0, 2, 4, 6, 8].map((x) => expect.closeTo(x, 1)));
  });
});

describe("a chart", () => {
  test.each([
    [{ method: "st-sne" }, 2, 0.03],
    [{ method: "st-sne" }, 3, 0.03],
    [{ method: "st-sne", start: "nearest-anchor", kernel: "exponential", tolerance: 1e-4 }, 2, 0.04],
    [{ method: "st-sne", start: "random" }, 2, 0.05],
    [{ method: "t-sne" }, 2, 0.06],
    [{ method: "t-sne", start: "random" }, 2, 0.2],
  ] as const)("by %o in %i dimensions finds a smooth field's points", (settings, dimensions, share) => {
    const { truthM, features } = smoothField(700, 100, 4);
    const anchors = drawAnchors(truthM, 0.15, dimensions, 1);
    expect(medianError(chartOf(features, anchors, settings, 1), truthM, anchors)).toBeLessThan(share * 100);
    expect(medianError(chartOf(features, anchors, { method: "knn" }, 1), truthM, anchors)).toBeLessThan(5);
  });

  test("holds its anchors, and is as good in a room as in a town", () => {
    const shares = [2, 5000].map((sideM) => {
      const { truthM, features } = smoothField(700, sideM, 4);
      const anchors = drawAnchors(truthM, 0.15, 2, 1);
      const positionsM = chartOf(features, anchors, { method: "st-sne" }, 1);
      expect(pickRows(positionsM, 2, anchors.indices)).toEqual(anchors.positionsM);
      return medianError(positionsM, truthM, anchors) / sideM;
    });
    expect(shares[0] / shares[1]).toBeCloseTo(1, 1);
  });

  test("of identical features in grid order does no better than their middle, and not much worse", () => {
    const truthM = Float64Array.from({ length: 2700 }, (_, i) => [(i / 3) % 30, Math.floor(i / 90), 0][i % 3]);
    const anchors = drawAnchors(truthM, 0.15, 2, 1);
    const positionsM = chartOf(
      { points: 900, length: 32, values: new Float32Array(900 * 32) },
      anchors,
      { method: "st-sne" },
      1,
    );
    const ratio =
      medianError(positionsM, truthM, anchors) / medianError(new Float64Array(1800).fill(14.5), truthM, anchors);
    expect(ratio).toBeGreaterThan(0.95);
    expect(ratio).toBeLessThan(1.15);
  });

  test("without labels is brought to metres by the affine map that fits", () => {
    const from = normalDraws(30, 1).map((value, i) => (i % 3 === 2 ? 4 : value));
    const to = from.map(
      (_, i) => [2, -1, 0.5][i % 3] * from[i - (i % 3)] + [1, 3, 0][i % 3] * from[i - (i % 3) + 1] + 100,
    );
    expect([...fitAffine(from, to, 3)(from)]).toEqual(Array.from(to, (value) => expect.closeTo(value, 9)));
  });
});

describe("trustworthiness and continuity", () => {
  test.each(ORACLE.scores as { neighbours: number; trustworthiness: number; continuity: number }[])(
    "over $neighbours neighbours are scikit-learn's",
    ({ neighbours, trustworthiness, continuity }) => {
      const [truth, chart] = [ORACLE.truth, ORACLE.chart].map((values) =>
        positionFeatures(Float64Array.from(values), 2),
      );
      const scores = neighbourhoodScores(rankReference(truth, 1), chart, indicesUpTo(300), neighbours / 300);
      expect([mean(scores.trustworthiness), mean(scores.continuity)]).toEqual([
        expect.closeTo(trustworthiness, 7),
        expect.closeTo(continuity, 7),
      ]);
    },
  );

  test("equal a full sort for each point, with ties in a drawn order", () => {
    const uniform = uniformSource(5);
    const [truth, chart] = [12, 4].map((levels) => ({
      points: 150,
      length: 2,
      values: Float32Array.from({ length: 300 }, () => Math.floor(uniform(0, levels))),
    }));
    const scores = neighbourhoodScores(rankReference(truth, 9), chart, indicesUpTo(150), 0.1);
    const ranked = (space, point) =>
      [...permutation(150, 9)]
        .filter((other) => other !== point)
        .sort((a, b) => gap(space, point, a) - gap(space, point, b));
    const score = (near, far) =>
      1 -
      near.slice(0, 15).reduce((sum, other) => sum + Math.max(0, far.indexOf(other) + 1 - 15), 0) /
        (7.5 * (300 - 45 - 1));
    for (let point = 0; point < 150; point++) {
      expect(scores.trustworthiness[point]).toBeCloseTo(score(ranked(chart, point), ranked(truth, point)), 12);
      expect(scores.continuity[point]).toBeCloseTo(score(ranked(truth, point), ranked(chart, point)), 12);
    }
  });

  test("with some true positions unknown are those of the other points alone", () => {
    const known = indicesUpTo(200).filter((point) => point % 3 > 0);
    const truthM = normalDraws(600, 1).map((value, i) => (i % 3 === 2 || i % 9 === 0 ? NaN : value));
    const chartM = normalDraws(400, 2);
    const whole = neighbourhoodScores(truthReference(truthM, 2, 1), positionFeatures(chartM, 2), indicesUpTo(200), 0.1);
    const [truth, chart] = [pickRows(truthM, 3, known, 2), pickRows(chartM, 2, known)].map((own) =>
      positionFeatures(own, 2),
    );
    const alone = neighbourhoodScores(rankReference(truth, 1), chart, indicesUpTo(known.length), 0.1);
    expect(pickRows(whole.trustworthiness, 1, known)).toEqual(alone.trustworthiness);
    expect(scoredOnly(whole.continuity)).toEqual(alone.continuity);
  });

  test("of a large set come from a sample of 5000 points", () => {
    const space = positionFeatures(normalDraws(12_000, 1), 2);
    expect([
      ...scoredOnly(neighbourhoodScores(rankReference(space, 1), space, indicesUpTo(6000), 0.05).continuity),
    ]).toEqual(Array.from({ length: 5000 }, () => 1));
  });
});

describe("Kruskal stress", () => {
  const truthM = normalDraws(9000, 1);
  const noise = normalDraws(6000, 2);
  const chartM = pickRows(truthM, 3, indicesUpTo(3000), 2).map((value, i) => 7 * value + 2 * noise[i]);

  function direct(points) {
    const [truth, chart] = [positionFeatures(truthM, 3, 2), positionFeatures(chartM, 2)];
    const pairs = points.flatMap((a) => points.filter((b) => b < a).map((b) => [gap(truth, a, b), gap(chart, a, b)]));
    const total = (term) => pairs.reduce((sum, pair) => sum + term(...pair), 0);
    const scale = total((d, charted) => d * charted) / total((_, charted) => charted ** 2);
    return Math.sqrt(total((d, charted) => (d - scale * charted) ** 2) / total((d) => d ** 2));
  }

  test("is its formula over the scored points that have a true position", () => {
    const expected = direct([...indicesUpTo(200)].filter((point) => point !== 5));
    expect(kruskalStress(chartM, truthM.with(15, NaN), indicesUpTo(200), 1)).toBeCloseTo(expected, 6);
  });

  test("of a large set comes from a sample that the key draws", () => {
    const [one, other] = [1, 2].map((key) => kruskalStress(chartM, truthM, indicesUpTo(3000), key));
    expect(one).not.toBe(other);
    expect(one).toBeCloseTo(direct([...indicesUpTo(3000)].filter((point) => point % 3 === 0)), 1.6);
  });

  test("is 0 for a scaled mirror image, and 1 for a single spot", () => {
    const charts = [truthM.map((value) => -3 * value), new Float64Array(9000)];
    expect(charts.map((chart) => kruskalStress(chart, truthM, indicesUpTo(99), 1))).toEqual([expect.closeTo(0, 6), 1]);
  });
});
