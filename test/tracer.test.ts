import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { traceSite } from "../src/index.js";
import { power } from "../src/numeric/complex.js";
import { quantiles } from "../src/numeric/statistics.js";
import { toDb } from "../src/numeric/units.js";
import { vec3At } from "../src/numeric/vec3.js";
import { slabReflection } from "../src/propagation/fresnel.js";
import { pathGain, PHI, THETA } from "../src/propagation/path-table.js";
import { ituMaterial } from "../src/scene/materials.js";
import { sceneOf } from "../src/scene/scene.js";
import { specularLengths } from "./support/brute-force.js";
import { siteOf } from "./support/project.js";
import {
  box,
  FREE_SPACE,
  ground,
  lengthsOf,
  METAL,
  pathsOf,
  randomFaces,
  randomPoint,
  trace,
  uniformSource,
  WAVELENGTH_M,
} from "./support/world.js";

const near = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits));
const friis = (lengthM) => WAVELENGTH_M / (4 * Math.PI * lengthM);

describe("closed forms", () => {
  test("free space gives Friis's amplitude, the delay and both ends' directions", () => {
    const table = trace(FREE_SPACE, [1, 2, 3], [[7, 10, 3]]);
    expect(lengthsOf(table)).toEqual(near([10]));
    expect(pathGain(table, 0, THETA, THETA)).toEqual(near([friis(10), 0], 14));
    expect(pathGain(table, 0, PHI, THETA)).toEqual(near([0, 0], 14));
    expect(vec3At(table.departures, 0)).toEqual(near([0.6, 0.8, 0]));
    expect(vec3At(table.arrivals, 0)).toEqual(near([-0.6, -0.8, 0]));
  });

  test("two rays over a conductor: the image is upright for vertical and inverted for horizontal polarisation", () => {
    const table = trace(sceneOf([ground(METAL)]), [0, 0, 10], [[20, 0, 5]]);
    expect(lengthsOf(table)).toEqual(near([Math.hypot(20, 5), 25]));
    expect(vec3At(table.vertices, 0)).toEqual(near([40 / 3, 0, 0]));
    const relative = (polarisation) =>
      pathGain(table, 1, polarisation, polarisation)[0] / pathGain(table, 0, polarisation, polarisation)[0];
    expect([relative(THETA), relative(PHI)]).toEqual(near([Math.hypot(20, 5) / 25, -Math.hypot(20, 5) / 25], 2));
  });

  test("two rays over a dielectric fall with the fourth power of a long distance", () => {
    const wide = {
      ...ground(),
      pieces: ground().pieces.map((piece) => piece.map(([x, y]): [number, number, number] => [400 * x, y, 0])),
    };
    const table = trace(sceneOf([wide]), [0, 0, 2], [[1e5, 0, 1]]);
    const lag = (2 * Math.PI * (lengthsOf(table)[1] - lengthsOf(table)[0])) / WAVELENGTH_M;
    const [[direct], [re, im]] = [0, 1].map((path) => pathGain(table, path, PHI, PHI));
    const sum = power([direct + re * Math.cos(lag) + im * Math.sin(lag), im * Math.cos(lag) - re * Math.sin(lag)]);
    expect(toDb(sum)).toBeCloseTo(toDb(((2 * 1) / 1e5 ** 2) ** 2), 1);
  });

  test("at Brewster's angle only the horizontal polarisation reflects", () => {
    const lossless = { name: "lossless", permittivity: [4, 0] as const, thicknessM: 0.0137 };
    const table = trace(sceneOf([ground(lossless)]), [0, 0, 5], [[20, 0, 5]]);
    expect(power(pathGain(table, 1, THETA, THETA))).toBeLessThan(1e-30);
    expect(power(pathGain(table, 1, PHI, PHI))).toBeGreaterThan(0.01 * friis(Math.hypot(20, 10)) ** 2);
  });

  test.each([
    ["concrete", -8.11],
    ["brick", -6.98],
    ["glass", -7.31],
    ["marble", -6.89],
    ["metal", -0.01],
  ] as const)("a 10 cm slab of %s reflects %f dB head-on at 30 GHz", (name, levelDb) => {
    const { te, tm } = slabReflection(ituMaterial(name, 30e9, 0.1)!, 1, WAVELENGTH_M);
    expect([toDb(power(te)), toDb(power(tm))]).toEqual(near([levelDb, levelDb], 2));
  });
});

describe.each([1, 2, 3, 4, 5, 6])("random scene %i", (seed) => {
  const uniform = uniformSource(seed);
  const faces = randomFaces(uniform);
  const source = [uniform(-5, 5), uniform(25, 30), uniform(2, 18)];
  const targets = Array.from({ length: 12 }, () => randomPoint(uniform));
  const table = trace(sceneOf(faces), source, targets);

  test("has the paths of a brute-force image tracer, and no others", () => {
    const expected = targets.map((target) => specularLengths(faces, source, target, 3));
    expect(expected.flat().length).toBeGreaterThan(5);
    expect(targets.map((_, target) => lengthsOf(table, target))).toEqual(expected.map((lengths) => near(lengths, 7)));
  });

  test("is reciprocal, and a point's paths do not depend on the other points", () => {
    targets.forEach((target, index) => {
      const back = trace(sceneOf(faces), target, [source]);
      const entries = (own, paths, pairs) =>
        paths.flatMap((path) => pairs.flatMap(([a, b]) => pathGain(own, path, a, b)));
      // prettier-ignore
      expect(entries(back, pathsOf(back), [[0, 0], [1, 0], [0, 1], [1, 1]])).toEqual(near(entries(table, pathsOf(table, index), [[0, 0], [0, 1], [1, 0], [1, 1]]), 12));
      expect(lengthsOf(trace(sceneOf(faces), source, [target]))).toEqual(lengthsOf(table, index));
    });
  });

  test("does not change when it is turned, mirrored and moved to UTM coordinates", () => {
    const move = ([x, y, z]): [number, number, number] => [4e5 + 0.6 * x + 0.8 * y, 5.8e6 + 0.8 * x - 0.6 * y, z];
    const moved = sceneOf(
      faces.map((face) => ({ ...face, pieces: face.pieces.map((piece) => piece.map(move as never)) })),
    );
    const other = trace(moved, move(source as never), targets.map(move));
    expect(other.offsets).toEqual(table.offsets);
    const levels = (own) => Array.from(own.delaysS, (_, path) => toDb(power(pathGain(own, path, THETA, THETA))));
    expect(levels(other)).toEqual(near(levels(table), 2));
  });
});

describe("round numbers", () => {
  test("a reflection on the seam of two buildings counts once", () => {
    const table = trace(sceneOf([...box([0, 0, 10, 5], 9), ...box([10, 0, 20, 5], 9)]), [7, -4, 2], [[13, -4, 2]]);
    expect(lengthsOf(table)).toEqual(near([6, 10]));
  });

  test("a ray into the very foot of a wall reflects twice", () => {
    const table = trace(sceneOf([ground(), ...box([0, -9, 5, 9], 9)]), [-8, 0, 6], [[-4, 0, 3]]);
    expect(lengthsOf(table).at(-1)).toBeCloseTo(15, 9);
    expect(lengthsOf(table)).toHaveLength(4);
  });

  test("nothing leaks through a shared wall, into a building or under the ground", () => {
    const scene = sceneOf([ground(), ...box([0, 0, 10, 5], 9), ...box([10, 0, 20, 5], 9)]);
    // prettier-ignore
    expect(trace(scene, [10, -4, 2], [[10, 9, 2], [5, 2, 2], [12, -4, -1]]).delaysS).toHaveLength(0);
  });
});

test("the district's specular gains are those of Sionna RT 2.2", async () => {
  const csv = readFileSync("test/fixtures/district-sionna.csv", "utf8");
  const yaml = `scene: { file: map.geojson }
stations: [{ position: [40, 9.1, 8.5], pattern: isotropic }]
users: { file: points.csv }
propagation: { diffraction: false }`;
  const { gains } = await traceSite(await siteOf(yaml, { "points.csv": csv }), { threads: 1 });
  const theirs = csv
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(",")[3]);
  expect(Array.from(gains[0], (gain) => gain > 0)).toEqual(theirs.map((level) => level !== ""));
  const gapsDb = theirs.flatMap((level, point) =>
    level === "" ? [] : [Math.abs(toDb(gains[0][point]) - Number(level))],
  );
  expect(quantiles(gapsDb, [1])[0]).toBeLessThan(0.02);
});
