// Small scenes and random numbers for the tests.
import { expect } from "vitest";
import { plus, polar, times } from "../../src/numeric/complex.js";
import { normalDraws } from "../../src/numeric/random.js";
import { SPEED_OF_LIGHT_M_PER_S } from "../../src/numeric/units.js";
import { kindsOf, pathGain, pathsTo } from "../../src/propagation/path-table.js";
import { prepareTracer, STRAIGHT_LINES, tracePaths } from "../../src/propagation/tracer.js";
import { extrude, groundFace } from "../../src/scene/extrude.js";
import { ituMaterial } from "../../src/scene/materials.js";
import { sceneOf } from "../../src/scene/scene.js";

const FREQUENCY_HZ = 30e9;
export const WAVELENGTH_M = SPEED_OF_LIGHT_M_PER_S / FREQUENCY_HZ;
export const CONCRETE = ituMaterial("concrete", FREQUENCY_HZ, 0.1)!;
export const METAL = ituMaterial("metal", FREQUENCY_HZ, 0.1)!;
export const FREE_SPACE = sceneOf([]);

export const ground = (material = CONCRETE) => groundFace([-500, -500, 500, 500], material);

export function box([west, south, east, north], heightM, material = CONCRETE) {
  // prettier-ignore
  return extrude({ name: "box", rings: [[[west, south], [east, south], [east, north], [west, north]]], heightM, material });
}

export function trace(scene, positionM, targets, settings = {}) {
  const tracer = prepareTracer(scene, {
    ...STRAIGHT_LINES,
    wavelengthM: WAVELENGTH_M,
    maxDepth: 3,
    rangeDb: 300,
    ...settings,
  });
  return tracePaths(tracer, [{ positionM, pattern: () => 1 }], Float64Array.from(targets.flat()))[0];
}

export const near = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits));
export const friis = (lengthM) => WAVELENGTH_M / (4 * Math.PI * lengthM);
export const pathsOf = (table, target = 0) => pathsTo(table, target);
export const pathsWith = (table, kinds, target = 0) =>
  pathsTo(table, target).filter((path) => kindsOf(table, path).join() === kinds.join());

/** A path's amplitude with its delay's phase. */
export const received = (table, path, atTarget, atSource) =>
  times(pathGain(table, path, atTarget, atSource), polar(1, -2 * Math.PI * table.delaysS[path] * FREQUENCY_HZ));

export const totalField = (table, target, atTarget, atSource = atTarget) =>
  pathsTo(table, target)
    .map((path) => received(table, path, atTarget, atSource))
    .reduce(plus, [0, 0]);

export const lengthsOf = (table, target = 0) =>
  pathsOf(table, target).map((path) => table.delaysS[path] * SPEED_OF_LIGHT_M_PER_S);

/** Seeded draws, uniform between two ends. */
export function uniformSource(seed) {
  const draws = normalDraws(100_000, seed);
  let used = 0;
  return (low, high) => low + (high - low) * (Math.atan2(draws[used++], draws[used++]) / (2 * Math.PI) + 0.5);
}

/** Prisms that do not touch, loose tilted triangles above them, and the edges of both. */
export function randomSolids(uniform) {
  const prisms = [-18, 0, 18].flatMap((x) => {
    const [y, turn] = [uniform(-20, 20), uniform(0, 6)];
    const ring = [0, 1, 2, 3].map((corner): [number, number] => {
      const radius = uniform(4, 8.5);
      return [
        x + radius * Math.cos(turn + (corner * Math.PI) / 2),
        y + radius * Math.sin(turn + (corner * Math.PI) / 2),
      ];
    });
    return extrude({ name: "prism", rings: [ring], heightM: uniform(3, 14), material: CONCRETE });
  });
  const aloft = (side) =>
    [0, 1, 2].map((): [number, number, number] => [side * uniform(1, 30), uniform(-30, 30), uniform(15, 25)]);
  const sheets = [aloft(1), aloft(-1)];
  const walls = prisms.map(({ pieces }) => pieces[0]).filter((piece) => piece.length === 4);
  const edges = [
    ...walls.flatMap(([, foot, top, other]) => [
      [foot, top],
      [top, other],
    ]),
    ...sheets.flatMap((own) => own.map((from, i) => [from, own[(i + 1) % 3]])),
  ];
  return { solids: [...prisms, ...sheets.map((sheet) => ({ pieces: [sheet], material: METAL }))], edges };
}

export const randomPoint = (uniform): [number, number, number] => [
  uniform(-30, 30),
  uniform(-30, 30),
  uniform(0.5, 16),
];
