import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { traceSite } from "../src/index.js";
import { power } from "../src/numeric/complex.js";
import { quantiles } from "../src/numeric/statistics.js";
import { toDb } from "../src/numeric/units.js";
import { vec3At } from "../src/numeric/vec3.js";
import { INTERACTION, pathGain, pathPower, PHI, THETA } from "../src/propagation/path-table.js";
import { groundFace } from "../src/scene/extrude.js";
import { ituMaterial } from "../src/scene/materials.js";
import { sceneOf } from "../src/scene/scene.js";
import { feature, mapOf, rectangle, siteOf } from "./support/project.js";
import {
  box,
  FREE_SPACE,
  friis,
  near,
  ground,
  lengthsOf,
  METAL,
  pathsWith,
  totalField,
  trace,
  WAVELENGTH_M,
} from "./support/world.js";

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
    ["concrete", -8.11, -48.6],
    ["brick", -6.98, -4.8],
    ["glass", -7.31, -24.1],
    ["marble", -6.89, -9.9],
  ] as const)(
    "a 10 cm slab of %s reflects %f dB and lets through %f dB, head-on at 30 GHz",
    (name, backDb, throughDb) => {
      const table = trace(
        sceneOf([ground(ituMaterial(name, 30e9, 0.1))]),
        [0, 0, 5],
        [
          [0, 0, 3],
          [0, 0, -5],
        ],
        { transmission: true },
      );
      const levelDb = (path, lengthM) => toDb(power(pathGain(table, path, PHI, PHI)) / friis(lengthM) ** 2);
      expect([levelDb(1, 8), levelDb(2, 10)]).toEqual([expect.closeTo(backDb, 2), expect.closeTo(throughDb, 1)]);
    },
  );

  test("a lossless slab reflects what it does not let through, and each wall counts towards the depth", () => {
    const lossless = { name: "lossless", permittivity: [4, 0] as const, thicknessM: 0.0137 };
    const table = trace(
      sceneOf([ground(lossless)]),
      [0, 0, 4],
      [
        [6, 0, 4],
        [6, 0, -4],
      ],
      { transmission: true },
    );
    for (const own of [THETA, PHI])
      expect((power(pathGain(table, 1, own, own)) + power(pathGain(table, 2, own, own))) / friis(10) ** 2).toBeCloseTo(
        1,
        9,
      );
    const through = (maxDepth) =>
      lengthsOf(trace(sceneOf(box([0, -9, 5, 9], 9)), [-1, 1, 2], [[7, 1, 2]], { transmission: true, maxDepth }));
    expect([through(1), through(2)]).toEqual([[], near([8])]);
  });

  test("a rough plate scatters the surface integral of Lambert's law, and mirrors that much less", () => {
    const rough = { ...METAL, scatteringCoefficient: 0.7 };
    const plate = sceneOf([
      {
        pieces: [
          [
            [-2, -2, 0],
            [2, -2, 0],
            [2, 2, 0],
            [-2, 2, 0],
          ],
        ],
        material: rough,
      },
    ]);
    const table = trace(plate, [-1, 0, 2], [[2, 0.5, 1]], { scattering: true });
    let integral = 0;
    for (let x = -1.99; x < 2; x += 0.02) {
      for (let y = -1.99; y < 2; y += 0.02)
        integral += (0.02 ** 2 * 2 * 1) / (Math.PI * Math.hypot(x + 1, y, 2) ** 3 * Math.hypot(x - 2, y - 0.5, 1) ** 3);
    }
    const powerOf = (kind) => pathsWith(table, [kind]).reduce((sum, path) => sum + pathPower(table, path) / 2, 0);
    expect(powerOf(INTERACTION.scattering) / (0.7 ** 2 * friis(1) ** 2 * integral)).toBeCloseTo(1, 1);
    expect(powerOf(INTERACTION.reflection) / friis(Math.hypot(3, 0.5, 3)) ** 2).toBeCloseTo(1 - 0.7 ** 2, 2);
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

  test.each([
    ["a wall's foot", [-10, 5, 10], [5, 5, 5]],
    ["the corner where two buildings touch", [15, 5, 5], [5, 15, 5]],
  ])("a reflection on %s does not pass through", (_, source, target) => {
    const scene = sceneOf([...box([0, 0, 10, 10], 10), ...box([10, 10, 20, 20], 10)], ground());
    expect(lengthsOf(trace(scene, source, [target]))).toEqual([]);
  });

  test("no path runs along a wall at full strength", () => {
    const table = trace(sceneOf(box([0, 0, 10, 10], 10)), [-10, 0, 5], [[20, 0, 5]], {
      diffraction: true,
      maxDepth: 1,
    });
    expect(power(totalField(table, 0, THETA)) / friis(30) ** 2).toBeLessThan(0.01);
  });

  test("of two faces in one place, the smaller gives the material, from either end and in either order", () => {
    const patch = groundFace([4, -1, 6, 1], METAL);
    const ends = [
      [0, 0, 3],
      [10, 0, 3],
    ];
    for (const faces of [
      [patch, ground()],
      [ground(), patch],
    ]) {
      for (const [from, to] of [ends, ends.toReversed()])
        expect(pathPower(trace(sceneOf(faces), from, [to]), 1) / friis(Math.hypot(10, 6)) ** 2).toBeCloseTo(2, 1);
    }
  });

  test.each([[[5, 5, 10]], [[5, 0, 5]], [[0, 0, 10]]])(
    "a station at %j, exactly on a building, does not shine into it",
    async (position) => {
      const files = {
        "map.geojson": mapOf(feature({ height: 10 }, rectangle(0, 0, 10, 10))),
        "p.csv": "x,y\n3,4\n-20,-30",
      };
      const site = await siteOf(
        `scene: { file: map.geojson }\nstations: [{ position: [${position.join()}] }]\nusers: { file: p.csv }`,
        files,
      );
      expect((await traceSite(site, { threads: 1 })).gains[0].map(Math.sign)).toEqual(Float64Array.of(0, 1));
    },
  );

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
