import { range } from "d3-array";
import { expect, test } from "vitest";
import { chartDataset, datasetOf, locate } from "../src/index.js";
import { loadDataset } from "../src/node/index.js";
import { locateNotes } from "../src/report/locate-answer.js";

const open = async (placeOf, options = {}) =>
  datasetOf(
    {
      H: { data: Float64Array.from(range(400), Math.sin), shape: [100, 4] },
      positions: { data: Float64Array.from(range(100).flatMap(placeOf)), shape: [100, 2] },
    },
    options,
  );
const inDegrees = (i) => [48.7 + i * 1e-5, 9.1 + (i % 10) * 1e-4];

test.each([
  [inDegrees, "seems to be in degrees"],
  [(i) => (i < 70 ? [0, 0] : [i, i % 7]), "puts 70 of 100 samples at exactly 0"],
])("positions that would flatter a chart are refused: %#", (placeOf, fault) =>
  expect(open(placeOf)).rejects.toThrow(fault),
);

test.each([
  ["a stated unit", inDegrees, { positionUnit: "m" }],
  ["a small scan near its origin", (i) => [i * 1e-4, (i % 10) * 1e-3], {}],
  ["four places, one of them 0", (i) => [i % 2, (i >> 1) % 2], {}],
  ["map coordinates", (i) => [5e5 + i, 5.4e6 + (i % 10)], {}],
])("positions are taken as they are with %s", async (_, placeOf, options) =>
  expect((await open(placeOf, options)).positions!.valuesM.slice(2, 4)).toEqual(Float64Array.from(placeOf(1))),
);

test("locate scores given positions, and doubts samples whose antennas are out of order", async () => {
  const survey = await loadDataset("examples/hall/survey.mat");
  const { locator } = await chartDataset(survey, { threads: 1 });
  const today = await loadDataset("examples/hall/today.mat", {
    axes: ["antennas", "subcarriers", "samples"],
    positions: "examples/hall/today-truth.csv",
  });
  const notesOn = async (dataset) => locateNotes(locator, await locate(locator, dataset), today.positions).join(" ");
  const right = await notesOn(today);
  expect(right).toMatch(/Against 40 given positions, the median error is 0\.[01]\d* m/);
  expect(right).not.toContain("Do not trust");
  const turned = await loadDataset("examples/hall/today.mat", { axes: ["subcarriers", "antennas", "samples"] });
  expect(await notesOn(turned)).toContain("Do not trust");
});
