import { describe, expect, test } from "vitest";
import { plus, polar, power, scaled, times } from "../src/numeric/complex.js";
import { radians, toDb } from "../src/numeric/units.js";
import { pathGain, pathPower, PHI, THETA } from "../src/propagation/path-table.js";
import { indexScene } from "../src/propagation/scene-index.js";
import { findWedges } from "../src/propagation/wedges.js";
import { extrude } from "../src/scene/extrude.js";
import { sceneOf } from "../src/scene/scene.js";
import { diffractedLengths, specularLengths } from "./support/brute-force.js";
import { minus } from "./support/complex.js";
import {
  box,
  CONCRETE,
  friis,
  ground,
  lengthsOf,
  METAL,
  near,
  pathsOf,
  randomPoint,
  randomSolids,
  totalField,
  trace,
  uniformSource,
  WAVELENGTH_M,
} from "./support/world.js";

const around = (angleDeg, radiusM, z = 0) => [
  radiusM * Math.cos(radians(angleDeg)),
  radiusM * Math.sin(radians(angleDeg)),
  z,
];

/** Two huge sheets that meet along the z axis. The air lies between azimuth 0 and `openingDeg`. */
function wedge(openingDeg, material, other = material) {
  const sheet = (angleDeg) =>
    [[[0, 0, -4e3], around(angleDeg, 4e3, -4e3), around(angleDeg, 4e3, 4e3), [0, 0, 4e3]]] as never;
  return sceneOf([
    { pieces: sheet(0), material },
    ...(openingDeg < 360 ? [{ pieces: sheet(openingDeg), material: other }] : []),
  ]);
}

const ONE_EDGE = { diffraction: true, maxDepth: 2 };

describe("a wedge", () => {
  /** ∫ e^{−jt²} dt from `from` to infinity, by Simpson's rule up from 0. */
  function fresnelTail(from) {
    const steps = 20_000;
    let sum: readonly [number, number] = [0, 0];
    for (let i = 0; i <= steps; i++)
      sum = plus(
        sum,
        polar(((i % steps === 0 ? 1 : 2 + 2 * (i % 2)) * from) / (3 * steps), -(((i * from) / steps) ** 2)),
      );
    return minus(polar(Math.sqrt(Math.PI) / 2, -Math.PI / 4), sum);
  }

  test.each([
    ["along", THETA, -1],
    ["across", PHI, 1],
  ])("of no thickness gives Sommerfeld's exact field, polarised %s its edge", (_, polarisation, sign) => {
    const [fromDeg, rangeM, radiusM] = [50, 300, 0.1];
    const anglesDeg = [10, 80, 129, 131, 180, 229, 231, 260, 330];
    const table = trace(
      wedge(360, { ...METAL, permittivity: [1, -1e14] }),
      around(fromDeg, rangeM),
      anglesDeg.map((own) => around(own, radiusM)),
      ONE_EDGE,
    );
    const kr = (2 * Math.PI * radiusM) / WAVELENGTH_M;
    const half = (gapDeg) =>
      times(
        polar(1 / Math.sqrt(Math.PI), kr * Math.cos(radians(gapDeg)) + Math.PI / 4),
        fresnelTail(-Math.sqrt(2 * kr) * Math.cos(radians(gapDeg) / 2)),
      );
    const exact = anglesDeg.map((own) =>
      Math.sqrt(power(plus(half(own - fromDeg), scaled(half(own + fromDeg), sign)))),
    );
    const traced = anglesDeg.map(
      (__, target) => Math.sqrt(power(totalField(table, target, polarisation))) / friis(rangeM),
    );
    expect(traced).toEqual(exact.map((value) => expect.closeTo(value, 1.5)));
    expect(traced.slice(5)).toEqual(near(exact.slice(5), 3));
  });

  test.each([
    ["metal", 270, 45, [135, 225], METAL],
    ["concrete", 270, 45, [135, 225], CONCRETE],
    ["concrete", 270, 120, [60, 240], CONCRETE],
    ["concrete", 300, 260, [80, 160], CONCRETE],
    ["concrete", 360, 30, [150, 210], CONCRETE],
    ["concrete", 165, 60, [120, 90], CONCRETE],
  ])(
    "of %s, open %i° and lit from %i°, has a continuous field across %j°",
    (_, openingDeg, fromDeg, boundariesDeg, material) => {
      const scene = wedge(openingDeg, material, material === METAL ? METAL : { ...CONCRETE, permittivity: [3, -0.3] });
      for (const boundaryDeg of boundariesDeg) {
        const table = trace(
          scene,
          around(fromDeg, 7, 3),
          [-1e-5, 0, 1e-5].map((by) => around(boundaryDeg + 300 * by, 4, -1)),
          ONE_EDGE,
        );
        expect(pathsOf(table, 0).length).not.toBe(pathsOf(table, 2).length);
        for (const [heard, sent] of [
          [THETA, THETA],
          [PHI, PHI],
          [THETA, PHI],
        ]) {
          const [before, on, after] = [0, 1, 2].map((target) => totalField(table, target, heard, sent));
          // The field turns a little between the samples, so the middle one is held to their mean.
          const jump = Math.sqrt(power(minus(scaled(plus(before, after), 0.5), on)));
          expect(jump / friis(11)).toBeLessThan(0.01);
        }
      }
    },
  );
});

describe("edges", () => {
  const openingsOf = (faces) => {
    const { values } = findWedges(indexScene(sceneOf(faces, ground())));
    const lengths = {};
    for (let at = 0; at < values.length; at += 16) {
      const degrees = Math.round(values[at + 7] / radians(1));
      lengths[degrees] = (lengths[degrees] ?? 0) + values[at + 3];
    }
    return lengths;
  };

  test("of a house are its corners and eaves, not its foot or its roof's diagonal", () => {
    expect(openingsOf(box([0, 0, 10, 6], 5))).toEqual({ 270: expect.closeTo(4 * 5 + 32, 9) });
  });

  test("of two houses that share a wall are those of the whole", () => {
    expect(openingsOf([...box([0, 0, 10, 6], 5), ...box([10, 0, 14, 6], 5)])).toEqual({
      270: expect.closeTo(4 * 5 + 40, 9),
    });
    expect(openingsOf([...box([0, 0, 10, 6], 5), ...box([10, 0, 14, 6], 8)])).toEqual({
      270: expect.closeTo(2 * 5 + 26 + 2 * 8 + 2 * 3 + 20, 9),
    });
  });

  test("include a shallow hollow corner", () => {
    const bent = extrude({
      name: "bent",
      rings: [
        [
          [0, 0],
          [10, 1],
          [20, 0],
          [20, 9],
          [0, 9],
        ],
      ],
      heightM: 5,
      material: CONCRETE,
    });
    expect(openingsOf(bent)).toMatchObject({ 169: expect.closeTo(5, 9) });
  });
});

describe.each([1, 2, 3, 4, 5, 6])("random scene %i", (seed) => {
  const uniform = uniformSource(seed);
  const { solids, edges } = randomSolids(uniform);
  const source = [uniform(-5, 5), uniform(30, 35), uniform(2, 18)];
  const targets = Array.from({ length: 8 }, () => randomPoint(uniform)).filter(
    ([x, y, z]) => specularLengths(solids, [x, y, z], [x, y, 14.5], 0).length > 0,
  );
  const scene = sceneOf(solids, ground());
  const settings = { diffraction: true };
  const table = trace(scene, source, targets, settings);
  const entries = (own, paths, pairs) => paths.flatMap((path) => pairs.flatMap(([a, b]) => pathGain(own, path, a, b)));

  test("has the paths of a brute-force tracer, and no others", () => {
    const faces = [...solids, ground()];
    const expected = targets.map((target) =>
      [...specularLengths(faces, source, target, 3), ...diffractedLengths(faces, edges, source, target, 3)].sort(
        (a, b) => a - b,
      ),
    );
    expect(expected.flat().length).toBeGreaterThan(50);
    expect(targets.map((_, target) => lengthsOf(table, target))).toEqual(expected.map((lengths) => near(lengths, 7)));
  });

  test("is reciprocal, and a point's paths do not depend on the other points", () => {
    targets.forEach((target, index) => {
      const back = trace(scene, target, [source], settings);
      // prettier-ignore
      expect(entries(back, pathsOf(back), [[0, 0], [1, 0], [0, 1], [1, 1]])).toEqual(near(entries(table, pathsOf(table, index), [[0, 0], [0, 1], [1, 0], [1, 1]]), 13));
      expect(lengthsOf(trace(scene, source, [target], settings))).toEqual(lengthsOf(table, index));
    });
  });

  test("does not change when it is turned, mirrored and moved to UTM coordinates", () => {
    const move = ([x, y, z]): [number, number, number] => [4e5 + 0.6 * x + 0.8 * y, 5.8e6 + 0.8 * x - 0.6 * y, z];
    const moveFace = (face) => ({ ...face, pieces: face.pieces.map((piece) => piece.map(move)) });
    const other = trace(
      sceneOf(solids.map(moveFace), moveFace(ground())),
      move(source as never),
      targets.map(move),
      settings,
    );
    expect(other.offsets).toEqual(table.offsets);
    const levels = (own) => Array.from(own.delaysS, (_, path) => toDb(pathPower(own, path)));
    expect(levels(other)).toEqual(near(levels(table), 3));
  });

  test("keeps every path within the stated range of a point's strongest, and drops weak ones", () => {
    const cut = trace(scene, source, targets, { ...settings, rangeDb: 30 });
    expect(cut.delaysS.length).toBeLessThan(table.delaysS.length);
    targets.forEach((_, target) => {
      const level = (path) => power(pathGain(table, path, THETA, THETA));
      const strong = pathsOf(table, target).filter(
        (path) => level(path) > 1.1e-3 * Math.max(...pathsOf(table, target).map(level)),
      );
      expect(pathsOf(cut, target).map((path) => cut.delaysS[path])).toEqual(
        expect.arrayContaining(strong.map((path) => table.delaysS[path])),
      );
    });
  });
});
