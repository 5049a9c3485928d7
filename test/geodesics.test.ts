import { describe, expect, test } from "vitest";
import { drawAnchors } from "../src/chart/anchors.js";
import { positionFeatures } from "../src/chart/features.js";
import { geodesicsOf } from "../src/chart/geodesics.js";
import { LEARNERS } from "../src/chart/learners.js";
import { neighbourGraph } from "../src/chart/neighbours.js";
import { kruskalStress } from "../src/chart/scores.js";
import { fusedNeighbours, timeTellsPlace } from "../src/chart/time-fusion.js";
import { indicesUpTo, pickRows } from "../src/numeric/arrays.js";
import { normalDraws, permutation } from "../src/numeric/random.js";
import { fieldAt, gap, medianError, noisy, rowsOf, smoothField } from "./support/fields.js";

const PLAIN = { edgeLengths: "plain" } as const;

describe("geodesics", () => {
  test("are the shortest paths that Floyd and Warshall find", () => {
    const { features } = smoothField(90, 100, 1);
    const { indices } = neighbourGraph(features, 6, 1);
    const paths = Array.from({ length: 90 }, (_, a) => Array.from({ length: 90 }, (__, b) => (a === b ? 0 : Infinity)));
    indices.forEach((b, edge) => {
      const a = Math.floor(edge / 6);
      paths[a][b] = paths[b][a] = gap(features, a, b);
    });
    for (const via of paths.keys())
      for (const row of paths) row.forEach((direct, b) => (row[b] = Math.min(direct, row[via] + paths[via][b])));
    const { landmarks, toLandmarks } = geodesicsOf({ features, dimensions: 2 }, { ...PLAIN, neighbours: 6 }, 1);
    const expected = paths.flatMap((row) => Array.from(landmarks, (landmark) => row[landmark]));
    const mean = expected.reduce((a, b) => a + b) / expected.length;
    expect([...toLandmarks.values]).toEqual(expected.map((path) => expect.closeTo(path / mean, 4)));
  });

  test("join a row of islands each to the next", () => {
    // Six islands on three quarters of a circle, so that a bridge to any but the next would cut across it.
    const jitter = normalDraws(360, 1);
    const placesM = jitter.map(
      (draw, i) => 0.01 * draw + 10 * Math.cos(0.9 * Math.floor(i / 60) - ((i % 2) * Math.PI) / 2),
    );
    const { landmarks, toLandmarks } = geodesicsOf({ features: positionFeatures(placesM, 2), dimensions: 2 }, PLAIN, 1);
    const hops = Array.from(toLandmarks.values, (_, i) =>
      Math.abs(Math.floor(i / 64 / 30) - Math.floor(landmarks[i % 64] / 30)),
    );
    const mean = hops.reduce((a, b) => a + b) / hops.length;
    expect(Math.max(...hops.map((count, i) => Math.abs(count - mean * toLandmarks.values[i])))).toBeLessThan(0.1);
  });
});

describe("Isomap", () => {
  test.each([
    [{ ...PLAIN, stressRounds: 0 }, 0.05],
    [PLAIN, 0.04],
    [{}, 0.09],
  ])("with %o unrolls a rolled sheet", (settings, stress) => {
    const { truthM } = smoothField(1500, 100, 2);
    const rolled = truthM.map((value, i) => {
      const turnRad = truthM[i - (i % 3)] / 20;
      return [20 * Math.cos(turnRad), value, 20 * Math.sin(turnRad)][i % 3];
    });
    const place = LEARNERS.isomap({ features: positionFeatures(rolled, 3), dimensions: 2 }, settings, 1);
    expect(kruskalStress(place(drawAnchors(truthM, 0, 2, 1)), truthM, indicesUpTo(1500), 1)).toBeLessThan(stress);
  });

  test("recovers a solid exactly from a complete graph", () => {
    const truthM = normalDraws(120, 1);
    const place = LEARNERS.isomap(
      { features: positionFeatures(truthM, 3), dimensions: 3 },
      { ...PLAIN, neighbours: 39 },
      1,
    );
    expect([...place(drawAnchors(truthM, 0.2, 3, 1))]).toEqual(Array.from(truthM, (value) => expect.closeTo(value, 3)));
  });
});

describe("time stamps", () => {
  // Three walks at a steady pace, an hour apart, stored in no order.
  const order = permutation(1800, 1);
  const timesS = Float64Array.from(order, (step) => 1.7e9 + 0.1 * step + 3600 * Math.floor(step / 600));
  const truthM = Float64Array.from({ length: 5400 }, (_, i) => {
    const step = order[Math.floor(i / 3)];
    const phase = step * [0.0041, 0.0173, 0][i % 3] + 0.37 * Math.floor(step / 600);
    return 100 * Math.abs((phase % 2) - 1);
  });
  const features = noisy(fieldAt(truthM, 100, 1), 0.9, 2);
  const space = { features, dimensions: 2, timesS } as const;
  const anchors = drawAnchors(truthM, 0.05, 2, 1);

  test.each(["graph", "st-sne"] as const)("make %s more accurate on noisy walks", (name) => {
    const [without, fused] = [undefined, timesS].map((stamps) =>
      medianError(LEARNERS[name]({ ...space, timesS: stamps }, {}, 1)(anchors), truthM, anchors),
    );
    expect(fused).toBeLessThan(0.9 * without);
  });

  test("join each sample to the next, and never across a pause", () => {
    const { indices } = fusedNeighbours(space, 8, 1);
    const follows = (step) =>
      indices.subarray(8 * order.indexOf(step), 8 * order.indexOf(step) + 8).includes(order.indexOf(step + 1));
    expect([10, 598, 599, 600, 1199, 1500].map(follows)).toEqual([true, true, false, true, false, true]);
  });

  test("carry a walk through stretches with no signal", () => {
    const isDark = (point) => order[point] % 60 < 8;
    const values = fieldAt(truthM, 100, 1).values.map((value, i) => (isDark(Math.floor(i / 96)) ? 0 : value));
    const labelled = drawAnchors(truthM, 0.2, 2, 1);
    const dark = { unlabelled: labelled.unlabelled.filter(isDark) };
    const [without, fused] = [undefined, timesS].map((stamps) =>
      medianError(
        LEARNERS.graph({ ...space, features: { ...features, values }, timesS: stamps }, {}, 1)(labelled),
        truthM,
        dark,
      ),
    );
    expect(fused).toBeLessThan(0.3 * without);
  });

  test("give the same graph in any unit", () => {
    const scaled = timesS.map((timeS) => 1024 * timeS);
    expect(fusedNeighbours({ ...space, timesS: scaled }, 8, 1)).toEqual(fusedNeighbours(space, 8, 1));
  });

  test("from a coarse clock still help, and put no two samples at one place", () => {
    const coarse = { ...space, timesS: timesS.map((timeS) => Math.floor(2 * timeS)) };
    const fused = fusedNeighbours(coarse, 8, 1);
    expect(fused.indices).not.toEqual(neighbourGraph(features, 8, 1).indices);
    expect(fused.distances.every((distance) => distance > 0)).toBe(true);
  });

  test.each([
    ["all equal", timesS.map(() => 5)],
    ["unrelated to place", normalDraws(1800, 3)],
    ["of users who walk at once", Float64Array.from(order, (step) => step % 600)],
  ])("are left out when %s", (_, stamps) => {
    expect(timeTellsPlace(space, 1)).toBe(true);
    expect(timeTellsPlace({ ...space, timesS: stamps }, 1)).toBe(false);
    expect(fusedNeighbours({ ...space, timesS: stamps }, 8, 1)).toEqual(neighbourGraph(features, 8, 1));
  });

  test("reach Isomap, even for ten samples", () => {
    const first = indicesUpTo(10).map((step) => order.indexOf(3 * step));
    const few = { ...space, features: rowsOf(fieldAt(truthM, 100, 1), first), timesS: pickRows(timesS, 1, first) };
    const none = drawAnchors(pickRows(truthM, 3, first), 0, 2, 1);
    const [without, fused] = [undefined, few.timesS].map((stamps) =>
      LEARNERS.isomap({ ...few, timesS: stamps }, {}, 1)(none),
    );
    expect(fused.every(Number.isFinite)).toBe(true);
    expect(fused).not.toEqual(without);
  });
});
