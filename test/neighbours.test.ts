import { describe, expect, test } from "vitest";
import { positionFeatures } from "../src/chart/features.js";
import { findNeighbours, indexNeighbours, neighbourGraph } from "../src/chart/neighbours.js";
import { indicesUpTo } from "../src/numeric/arrays.js";
import { normalDraws } from "../src/numeric/random.js";
import { gap, noisy, rowsOf, smoothField } from "./support/fields.js";

const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** The share of the true nearest that were found, for 40 of the queries. */
function recall(features, queries, members, { width, indices }) {
  return mean(
    Array.from({ length: 40 }, (_, i) => {
      const place = Math.floor((i * queries.length) / 40);
      const distanceTo = (member) => (member === queries[place] ? Infinity : gap(features, queries[place], member));
      const limit = Float64Array.from(members, distanceTo).sort()[width - 1];
      const found = new Set<number>(indices.subarray(place * width, (place + 1) * width));
      return [...found].filter((member) => distanceTo(member) <= limit).length / width;
    }),
  );
}

test("neighbours in a small set are those of a brute-force search, for faint points too", () => {
  const { features } = smoothField(501, 100, 2, 0.4);
  const { indices } = neighbourGraph(features, 12, 1);
  for (let point = 0; point < 501; point += 7) {
    const gaps = Array.from({ length: 501 }, (_, other) => gap(features, point, other));
    expect(indices.slice(12 * point, 12 * point + 12)).toEqual(
      indicesUpTo(501)
        .sort((a, b) => gaps[a] - gaps[b])
        .slice(1, 13),
    );
  }
});

test.each([600, 12_000])(
  "neighbours of %i identical points are spread evenly, and owe nothing to their order",
  (points) => {
    const { indices } = neighbourGraph({ points, length: 40, values: new Float32Array(points * 40).fill(0.3) }, 10, 1);
    const picks = new Uint32Array(points);
    for (const index of indices) picks[index]++;
    expect(Math.max(...picks)).toBeLessThan(36);
    expect(mean(Array.from(indices, (index, i) => Math.abs(index - Math.floor(i / 10)))) / (points / 3)).toBeCloseTo(
      1,
      1,
    );
  },
);

describe("in a large, noisy set", () => {
  const features = noisy(smoothField(20_001, 100, 3).features, 0.1, 1);
  const all = indicesUpTo(features.points);
  const [members, others] = [all.filter((point) => point % 2 === 0), all.filter((point) => point % 2 === 1)];

  test("nearly all true neighbours are found, with their exact distances in order", () => {
    const requests = [
      { queries: all, members: all, wanted: 30 },
      { queries: others, members, wanted: 3 },
    ];
    findNeighbours(features, requests, 1).forEach((found, i) => {
      expect(recall(features, requests[i].queries, requests[i].members, found)).toBeGreaterThan(0.97);
      const gaps = Array.from(found.indices.slice(0, found.width), (index) =>
        gap(features, requests[i].queries[0], index),
      );
      expect(gaps.sort((a, b) => a - b)).toEqual(
        Array.from(found.distances.slice(0, found.width), (distance) => expect.closeTo(distance, 4)),
      );
    });
  });

  test("an index gives each query the same answer in any batch, and finds a member's copy", () => {
    const search = indexNeighbours(rowsOf(features, members), 1);
    const found = search(rowsOf(features, others), 5);
    const asPoints = { ...found, indices: found.indices.map((place) => members[place]) };
    expect(recall(features, others, members, asPoints)).toBeGreaterThan(0.97);
    expect(search(rowsOf(features, [others[77], others[5]]), 5).indices).toEqual(
      Int32Array.of(...found.indices.slice(385, 390), ...found.indices.slice(25, 30)),
    );
    expect(search(rowsOf(features, [members[9]]), 1)).toMatchObject({
      indices: Int32Array.of(9),
      distances: Float32Array.of(0),
    });
    expect(() => search(positionFeatures(new Float64Array(2), 2), 1)).toThrow("length 96");
  });
});

test("an index breaks ties by a query's values, not by its place in the batch", () => {
  const search = indexNeighbours({ points: 5000, length: 8, values: new Float32Array(40_000) }, 1);
  const queries = { points: 3, length: 8, values: Float32Array.from(normalDraws(24, 1)) };
  const { indices } = search(queries, 4);
  expect(search(rowsOf(queries, [2]), 4).indices).toEqual(indices.slice(8));
  expect(new Set(indices).size).toBe(12);
});

test.each([
  [0.4, 96],
  [0, 2],
])("a large set with a faint share of %d and %i values a point keeps its neighbours", (faintShare, length) => {
  const field = smoothField(8000, 100, 5, faintShare);
  const features = length === 2 ? positionFeatures(field.truthM, 3, 2) : field.features;
  const all = indicesUpTo(8000);
  expect(recall(features, all, all, neighbourGraph(features, 10, 1))).toBeGreaterThan(0.97);
});
