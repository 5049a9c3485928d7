// Small scenes and random numbers for the tests.
import { normalDraws } from "../../src/numeric/random.js";
import { SPEED_OF_LIGHT_M_PER_S } from "../../src/numeric/units.js";
import { picksOf } from "../../src/propagation/path-table.js";
import { tracePaths } from "../../src/propagation/tracer.js";
import { extrude, groundFace } from "../../src/scene/extrude.js";
import { ituMaterial } from "../../src/scene/materials.js";
import { sceneOf } from "../../src/scene/scene.js";

export const FREQUENCY_HZ = 30e9;
export const WAVELENGTH_M = SPEED_OF_LIGHT_M_PER_S / FREQUENCY_HZ;
export const CONCRETE = ituMaterial("concrete", FREQUENCY_HZ, 0.1)!;
export const METAL = ituMaterial("metal", FREQUENCY_HZ, 0.1)!;
export const FREE_SPACE = sceneOf([]);

export const ground = (material = CONCRETE) => groundFace([-500, -500, 500, 500], material);

export function box([west, south, east, north], heightM, material = CONCRETE) {
  // prettier-ignore
  return extrude({ name: "box", rings: [[[west, south], [east, south], [east, north], [west, north]]], heightM, material });
}

export function trace(scene, source, targets, settings = {}) {
  return tracePaths(scene, source, Float64Array.from(targets.flat()), {
    wavelengthM: WAVELENGTH_M,
    maxDepth: 3,
    ...settings,
  });
}

export const pathsOf = (table, target = 0) => picksOf(table, target).map(({ path }) => path);
export const lengthsOf = (table, target = 0) =>
  pathsOf(table, target).map((path) => table.delaysS[path] * SPEED_OF_LIGHT_M_PER_S);

/** Seeded draws, uniform between two ends. */
export function uniformSource(seed) {
  const draws = normalDraws(100_000, seed);
  let used = 0;
  return (low, high) => low + (high - low) * (Math.atan2(draws[used++], draws[used++]) / (2 * Math.PI) + 0.5);
}

/** Ground, prisms that may overlap, and loose tilted triangles. */
export function randomFaces(uniform, prisms = 3, triangles = 2) {
  const faces = [groundFace([-60, -60, 60, 60], CONCRETE)];
  for (let i = 0; i < prisms; i++) {
    const [x, y, turn] = [uniform(-20, 20), uniform(-20, 20), uniform(0, 6)];
    const ring = [0, 1, 2, 3].map((corner): [number, number] => {
      const radius = uniform(4, 9);
      return [
        x + radius * Math.cos(turn + (corner * Math.PI) / 2),
        y + radius * Math.sin(turn + (corner * Math.PI) / 2),
      ];
    });
    faces.push(...extrude({ name: "prism", rings: [ring], heightM: uniform(3, 14), material: CONCRETE }));
  }
  for (let i = 0; i < triangles; i++)
    faces.push({ pieces: [[0, 1, 2].map(() => randomPoint(uniform))], material: METAL });
  return faces;
}

export const randomPoint = (uniform): [number, number, number] => [
  uniform(-30, 30),
  uniform(-30, 30),
  uniform(0.5, 16),
];
