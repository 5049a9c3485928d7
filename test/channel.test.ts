import { describe, expect, test } from "vitest";
import { cascadeVectors } from "../src/channel/cascade.js";
import { measureCovariances } from "../src/channel/covariance.js";
import { directVectors } from "../src/channel/direct.js";
import { meanSnr } from "../src/channel/path-vectors.js";
import { antennaOffsets, elementFields, elementGain } from "../src/channel/station.js";
import { offsetsOf } from "../src/numeric/arrays.js";
import { complexAt, plus, polar, power, scaled, times } from "../src/numeric/complex.js";
import { radians, toDb } from "../src/numeric/units.js";
import { add, addScaled, directionOf, dot, normalise, scale, vec3At } from "../src/numeric/vec3.js";
import { PHI, THETA } from "../src/propagation/path-table.js";
import { sceneOf } from "../src/scene/scene.js";
import { slopeCodebook } from "../src/skin/codebook.js";
import { elementOffsets, frameFacing } from "../src/skin/panel.js";
import { hasMainBeam, MIRROR, slopeBetween } from "../src/skin/profile.js";
import { minus, over } from "./support/complex.js";
import { logEuclideanFeatures } from "./support/features.js";
import {
  box,
  FREE_SPACE,
  ground,
  METAL,
  near,
  pathsOf,
  pathsWith,
  received,
  totalField,
  trace,
  WAVELENGTH_M,
} from "./support/world.js";

const HANDSET = { polarisation: "vertical", offsets: [[0, 0, 0]] } as const;
const MODEL = { wavelengthM: WAVELENGTH_M, transmitSnr: 1, handset: HANDSET, normalisePaths: false, coherent: false };
const COHERENT = { ...MODEL, coherent: true };
const ZERO = [0, 0] as const;

const panelOf = (columns, rows = columns, positionM = [0, 0, 0]) => ({
  positionM,
  frame: frameFacing(0),
  columns,
  rows,
  spacingWavelengths: 0.25,
});
const stationAt = (positionM, rest = {}) => ({
  positionM,
  frame: frameFacing(Math.PI),
  columns: 1,
  rows: 1,
  spacingWavelengths: 0.5,
  pattern: "isotropic",
  polarisation: "vertical",
  ...rest,
});

function throughSkin(scene, panel, station, users, slopes, settings = {}, model = MODEL) {
  const [toUsers, toStation] = [users, [station.positionM]].map((targets) =>
    trace(scene, panel.positionM, targets, settings),
  );
  return cascadeVectors({ panel, station, toUsers, toStation }, slopes, model);
}

function relativeError(vectors, expected) {
  const error = expected.reduce((sum, value, i) => sum + power(minus(value, complexAt(vectors.values, i))), 0);
  return Math.sqrt(error / expected.reduce((sum, value) => sum + power(value), 0));
}

describe("a station", () => {
  test("has TR 38.901's element: 8 dBi, 65° wide, 30 dB down behind, 0.657 on average", () => {
    const station = stationAt([0, 0, 0], { pattern: "tr38901", frame: frameFacing(1) });
    const gain = (azimuthDeg, elevationDeg) =>
      elementGain(station, directionOf(1 + radians(azimuthDeg), radians(elevationDeg)));
    expect([gain(0, 0), gain(32.5, 0), gain(0, -32.5), gain(180, 0)].map(toDb)).toEqual(
      [8, 5, 5, -22].map((level) => expect.closeTo(level, 9)),
    );
    let total = 0;
    for (let up = -89.5; up < 90; up++)
      for (let round = -179.5; round < 180; round++) total += gain(round, up) * Math.cos(radians(up));
    expect((total * radians(1) ** 2) / (4 * Math.PI)).toBeCloseTo(0.657, 3);
  });

  test.each(["dipole", "half-wave-dipole"])("radiates all its power as a %s", (pattern) => {
    let total = 0;
    for (let up = -89.5; up < 90; up++)
      total += elementGain(stationAt([0, 0, 0], { pattern }), directionOf(2, radians(up))) * Math.cos(radians(up));
    expect((total * radians(1)) / 2).toBeCloseTo(1, 3);
  });

  test("that is tilted looks down, and a tilted dipole's field lies along its own axis", () => {
    const frame = frameFacing(0, radians(30));
    expect(
      toDb(elementGain(stationAt([0, 0, 0], { pattern: "tr38901", frame }), directionOf(0, radians(-30)))),
    ).toBeCloseTo(8, 9);
    // Seen from +y, θ̂ is −z and φ̂ is −x; the axis leans towards +x.
    const fields = elementFields(stationAt([0, 0, 0], { frame, polarisation: "dual" }), [0, 1, 0]);
    expect(fields).toEqual([near([Math.cos(radians(30)), 0.5]), near([-0.5, Math.cos(radians(30))])]);
  });

  test("receives on each pair of antennas what a trace between them gives, even from a metre away", () => {
    const scene = sceneOf([ground(), ...box([-9, 2, 9, 5], 9)]);
    const station = stationAt([0, 0, 2], { columns: 8, rows: 4, polarisation: "dual" });
    const [user, offsets] = [
      [-1, 0.3, 1.5] as const,
      [
        [0, -0.01, 0],
        [0, 0.01, 0],
      ] as const,
    ];
    const antennas = antennaOffsets(station).map((offset) => addScaled(station.positionM, WAVELENGTH_M, offset));
    const expected = offsets.flatMap((offset) => {
      const table = trace(scene, addScaled(user, WAVELENGTH_M, offset), antennas);
      return [THETA, PHI].flatMap((sent) =>
        [THETA, PHI].flatMap((heard) => antennas.map((_, n) => scaled(totalField(table, n, heard, sent), 1 / 2))),
      );
    });
    const model = { ...COHERENT, handset: { polarisation: "dual", offsets } } as const;
    expect(
      relativeError(directVectors(station, trace(scene, station.positionM, [user]), model), expected),
    ).toBeLessThan(0.01);
  });

  test("sees a wave from a nearby edge curved as traces to its antennas do", () => {
    const scene = sceneOf(box([-9, 0.4, -0.5, 9], 9));
    const station = stationAt([0, 0, 2], { columns: 12, rows: 4 });
    const [user, settings] = [[-30, 14, 3], { diffraction: true, maxDepth: 1, rangeDb: 10 }];
    const own = trace(scene, station.positionM, [user], settings);
    const table = trace(
      scene,
      user,
      antennaOffsets(station).map((offset) => addScaled(station.positionM, WAVELENGTH_M, offset)),
      settings,
    );
    const { values } = directVectors(station, own, MODEL);
    const path = pathsOf(own).find((index) => own.vertices[3 * index + 1] < 1)!;
    for (let n = 0; n < 48; n++) {
      const traced = pathsWith(table, [8], n).find((index) => table.vertices[3 * index + 1] < 1)!;
      const [re, im] = over(complexAt(values, 48 * path + n), received(table, traced, THETA, THETA));
      expect(Math.abs(Math.atan2(im, re))).toBeLessThan(0.06);
    }
  });

  test("keeps the covariance of many paths when it merges the weak ones", () => {
    const station = stationAt([0, 0, 5], { columns: 3, rows: 2 });
    const table = trace(
      sceneOf([...box([-9, 2, 9, 5], 9), ...box([-9, -9, 4, -3], 7)], ground()),
      station.positionM,
      [[-20, 0, 2]],
      { diffraction: true },
    );
    const merged = directVectors(station, table, MODEL);
    const apart = directVectors(
      station,
      { ...table, offsets: offsetsOf(new Uint8Array(table.delaysS.length).fill(1)) },
      MODEL,
    );
    expect([merged.offsets[1] <= 14, table.delaysS.length > 20]).toEqual([true, true]);
    const [first, second] = [merged, { ...apart, offsets: table.offsets }].map(
      (own) => logEuclideanFeatures([{ ...own, diagonal: 1e-14 }]).values,
    );
    expect([...first]).toEqual(near([...second], 3));
  });

  test("is not dimmed by one more path, unless Eq. (5)'s 1/√P is asked for", () => {
    const station = stationAt([0, 0, 5]);
    const first = (scene, budget) =>
      power(complexAt(directVectors(station, trace(scene, station.positionM, [[-20, 0, 2]]), budget).values, 0));
    expect(first(sceneOf([ground()]), MODEL) / first(FREE_SPACE, MODEL)).toBeCloseTo(1, 6);
    expect(first(sceneOf([ground()]), { ...MODEL, normalisePaths: true }) / first(FREE_SPACE, MODEL)).toBeCloseTo(
      0.5,
      6,
    );
  });
});

describe("a skin", () => {
  test.each([0, 30, 69])("of 15 cm obeys the plate formula at %i° incidence", (angleDeg) => {
    const [station, user] = [angleDeg, -angleDeg].map((own) => scale(directionOf(radians(own), 0), 30));
    const [vectors] = throughSkin(FREE_SPACE, panelOf(60), stationAt(station), [user], [MIRROR]);
    const plate = (((15 * WAVELENGTH_M) ** 2 * Math.cos(radians(angleDeg))) / (4 * Math.PI * 30 * 30)) ** 2;
    expect(toDb(meanSnr(vectors)[0])).toBeCloseTo(toDb(plate), 1);
  });

  test("many Fresnel zones wide is a metal mirror, in level and phase", () => {
    const [station, user] = [stationAt([0.3, 0.1, 0.04]), [0.4, -0.1, -0.02]];
    const [vectors] = throughSkin(FREE_SPACE, panelOf(500), station, [user], [MIRROR]);
    const mirrored = trace(sceneOf(box([-1, -9, 0, 9], 9, METAL)), [0.3, 0.1, 4.04], [[0.4, -0.1, 3.98]]);
    expect(relativeError(vectors, [received(mirrored, 1, THETA, THETA)])).toBeLessThan(0.04);
  });

  test("equals the sum over its elements, each traced on its own, with multipath on both legs in the near field", () => {
    const scene = sceneOf([ground(), ...box([-5, 2.5, 9, 5], 9)]);
    const panel = panelOf(22, 13, [0, 0, 2]);
    const station = stationAt([2, -1, 2.6], { columns: 3, rows: 2, spacingWavelengths: 2 });
    const user = [1, 0.6, 1.5];
    const slope = { horizontal: 0.13, vertical: -0.21 };
    const antennas = antennaOffsets(station).map((offset) => addScaled(station.positionM, WAVELENGTH_M, offset));
    const expected = antennas.map((): readonly [number, number] => ZERO);
    for (const x of elementOffsets(22, 0.25)) {
      for (const y of elementOffsets(13, 0.25)) {
        const table = trace(scene, add(panel.positionM, scale([0, x, y], WAVELENGTH_M)), [user, ...antennas], {
          maxDepth: 2,
        });
        const leg = (target, atSkin) =>
          pathsOf(table, target)
            .map((path) =>
              scaled(
                received(table, path, THETA, atSkin),
                Math.sqrt((Math.PI / 4) * Math.max(0, vec3At(table.departures, path)[0])),
              ),
            )
            .reduce(plus);
        const atom = polar(1, -2 * Math.PI * (slope.horizontal * x + slope.vertical * y) - Math.PI / 2);
        antennas.forEach((_, n) => {
          for (const atSkin of [THETA, PHI])
            expected[n] = plus(expected[n], times(atom, times(leg(0, atSkin), leg(n + 1, atSkin))));
        });
      }
    }
    const [apart, summed] = [MODEL, COHERENT].map(
      (model) => throughSkin(scene, panel, station, [user], [MIRROR, slope], { maxDepth: 2 }, model)[1],
    );
    expect(apart.offsets[1]).toBe(4);
    expect(relativeError(summed, expected)).toBeLessThan(3e-3);
  });

  test("keeps a wave's polarisation", () => {
    const levels = (polarisation) => {
      const model = { ...MODEL, handset: { ...HANDSET, polarisation } };
      const [{ values }] = throughSkin(
        FREE_SPACE,
        panelOf(20),
        stationAt([20, 9, 0], { polarisation: "dual" }),
        [[20, -9, 0]],
        [MIRROR],
        {},
        model,
      );
      return [0, 1].map((antenna) => 1e14 * power(complexAt(values, antenna)));
    };
    expect(levels("vertical")[0]).toBeGreaterThan(1);
    expect([levels("vertical")[1], ...levels("horizontal")]).toEqual(near([0, 0, levels("vertical")[0]], 4));
  });

  test("steers where its pair of directions says, and not to the mirrored side", () => {
    const [from, to] = [normalise([1, -0.4, 0.1]), normalise([1, 0.9, -0.3])];
    const slope = slopeBetween(panelOf(60), from, to);
    const opposite = { horizontal: -slope.horizontal, vertical: -slope.vertical };
    const [aimed, wrong] = throughSkin(
      FREE_SPACE,
      panelOf(60),
      stationAt(scale(from, 200)),
      [scale(to, 200)],
      [slope, opposite],
    ).map(meanSnr);
    const plate =
      ((15 * WAVELENGTH_M) ** 2 / (4 * Math.PI * 200 * 200)) ** 2 * dot(from, [1, 0, 0]) * dot(to, [1, 0, 0]);
    expect(toDb(aimed[0] / plate)).toBeCloseTo(0, 2);
    expect(toDb(wrong[0] / plate)).toBeLessThan(-40);
  });

  test("passes nothing from or to its back", () => {
    // prettier-ignore
    expect(Array.from(meanSnr(throughSkin(FREE_SPACE, panelOf(8), stationAt([9, 0, 0]), [[-5, 1, 0], [5, 1, 0]], [MIRROR])[0]), Math.sign)).toEqual([0, 1]);
    expect(meanSnr(throughSkin(FREE_SPACE, panelOf(8), stationAt([-9, 0, 0]), [[5, 1, 0]], [MIRROR])[0])[0]).toBe(0);
  });

  test("has DFT bins λ/width apart, each in a null of the others", () => {
    const slopes = slopeCodebook(panelOf(60), { horizontal: 11, vertical: 1, centre: MIRROR });
    expect(slopes.map(({ horizontal }) => 15 * horizontal)).toEqual(
      [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5].map((bin) => expect.closeTo(bin, 12)),
    );
    const levels = throughSkin(FREE_SPACE, panelOf(60), stationAt([900, 0, 0]), [[800, 0, 0]], slopes).map(
      (vectors) => meanSnr(vectors)[0],
    );
    expect(Math.max(...levels.toSpliced(5, 1)) / levels[5]).toBeLessThan(1e-4);
  });

  test("has no main beam where a ramp pushes the sine past 1", () => {
    const from = directionOf(radians(-69), 0);
    expect(
      [-0.3, 0, 0.06, 0.07].map((horizontal) => hasMainBeam(panelOf(60), { horizontal, vertical: 0 }, from)),
    ).toEqual([true, true, true, false]);
  });
});

describe("a measured covariance", () => {
  const POINTS = 4000;
  const repeated = (...vectors) => ({
    antennas: 2,
    offsets: offsetsOf(new Uint8Array(POINTS).fill(vectors.length)),
    values: Float32Array.from(Array.from({ length: POINTS }, () => vectors.flat()).flat()),
  });
  const measure = (paths, settings, key = 1) =>
    measureCovariances(
      [[paths].flat()],
      { covariance: "paths", snapshots: 1e12, fades: 1e3, powerErrorDb: 0, ...settings },
      key,
    )[0];
  /** Entry (i, j) of each point's matrix. */
  const entries = ({ offsets, values }, i, j) =>
    Array.from({ length: POINTS }, (_, point) => {
      let sum: readonly [number, number] = ZERO;
      for (let v = offsets[point]; v < offsets[point + 1]; v++)
        sum = plus(sum, times(complexAt(values, 2 * v + i), [values[4 * v + 2 * j], -values[4 * v + 2 * j + 1]]));
      return sum;
    });
  const moments = (values) => {
    const mean = values.reduce((a, b) => a + b) / POINTS;
    return { mean, deviation: Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / POINTS) };
  };

  test("has a Wishart matrix's mean and spread", () => {
    const measured = measure(repeated([3, 0, 0, 2]), { snapshots: 25 });
    const [first, second] = [0, 1].map((i) => moments(entries(measured, i, i).map(([re]) => re)));
    expect([first.mean / 10, second.mean / 5, first.deviation / 2, second.deviation / 1]).toEqual(
      [1, 1, 1, 1].map((one) => expect.closeTo(one, 1)),
    );
    expect(moments(entries(measured, 0, 1).map(([, im]) => im)).mean).toBeCloseTo(-6, 1);
  });

  test("keeps a cross term of √(2/fades) between two equal paths", () => {
    const { mean, deviation } = moments(
      entries(measure(repeated([1, 0, 0, 0], [1, 0, 0, 0]), { fades: 50 }), 0, 0).map(([re]) => re),
    );
    expect([mean, deviation]).toEqual([expect.closeTo(3, 1), expect.closeTo(Math.sqrt(2 / 50), 2)]);
  });

  test("scales the signal, not the noise, by one power error for all stations", () => {
    const paths = repeated([100, 0, 0, 0]);
    const stations = measureCovariances(
      [[paths], [paths]],
      { covariance: "paths", snapshots: 1e12, fades: 1, powerErrorDb: 2 },
      1,
    );
    const [first, second] = stations.map((own) => entries(own, 0, 0).map(([re]) => toDb((re - 1) / 1e4)));
    expect(moments(first).deviation).toBeCloseTo(2, 1);
    expect(moments(first.map((level, point) => level - second[point])).deviation).toBeLessThan(1e-3);
    expect(moments(entries(stations[0], 1, 1).map(([re]) => re)).deviation).toBeLessThan(1e-4);
  });

  test("adds paths in power by default, and as fields when coherent", () => {
    const opposed = [repeated([2, 0, 0, 0]), repeated([-1, 0, 0, 0])];
    const signal = (covariance) => entries(measure(opposed, { snapshots: "ideal", covariance }), 0, 0)[7][0];
    expect([signal("paths"), signal("coherent")]).toEqual([5, 1]);
  });
});
