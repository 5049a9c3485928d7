// Scenes that cannot be in metres. Each check looks at what is typical, so that one tower or hangar passes.
import { median } from "d3-array";
import { FILE_LIMITS } from "../formats/file-limits.js";
import type { FootprintMap } from "../formats/footprints.js";
import { InputError, type Place, quote } from "../formats/input-error.js";
import type { Mesh } from "../formats/mesh.js";
import { norm, vec3At } from "../numeric/vec3.js";
import { firstTag, HEIGHT_KEYS } from "./heights.js";
import { areaVector } from "./scene.js";

// A small house, in centimetres.
const TYPICAL_MOST_M = { height: 400, width: 800 };
const SMALL_UNITS = "so it seems to be in centimetres or millimetres.";
const CONFIRM = "if it is, set scene.coordinates to local.";

/** `place` is asked only for the message. */
export function checkCoordinates(place: () => Place, name: string, valuesM: readonly number[] | Float64Array): void {
  if (valuesM.every((valueM) => Math.abs(valueM) <= FILE_LIMITS.coordinateM)) return;
  const problem = `a corner of ${quote(name)} lies over ${FILE_LIMITS.coordinateM / 1000} km from the origin.`;
  throw new InputError(place(), `${problem} Mend it, and check the file's unit.`);
}

export function checkTypicalWidth({ file }: FootprintMap, widthM: number): void {
  if (widthM <= TYPICAL_MOST_M.width) return;
  const problem = `the map's buildings are about ${Math.round(widthM)} wide, ${SMALL_UNITS}`;
  throw new InputError({ file }, `${problem} Export it in metres; ${CONFIRM}`);
}

/** Heights that state their unit are believed. */
export function checkTypicalHeight({ file, footprints, source }: FootprintMap): void {
  const height = median(footprints, (footprint) => Number(firstTag(footprint, HEIGHT_KEYS)?.value)) ?? 0;
  if (source !== "geojson" || height <= TYPICAL_MOST_M.height) return;
  const problem = `a building's height is about ${height}, ${SMALL_UNITS}`;
  throw new InputError({ file }, `${problem} Give heights in metres; if they are, write them as "${height} m".`);
}

export function checkTypicalWalls(file: string, meshes: readonly Mesh[]): void {
  let [wallsM2, tallM2] = [0, 0];
  for (const { vertices, triangles } of meshes) {
    for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
      const corners = vec3At(triangles, triangle).map((corner) => vec3At(vertices, corner));
      const normal = areaVector(corners);
      if (Math.abs(normal[2]) > 0.1 * norm(normal)) continue;
      const heightsM = corners.map(([, , z]) => z);
      wallsM2 += norm(normal);
      if (Math.max(...heightsM) - Math.min(...heightsM) > TYPICAL_MOST_M.height) tallM2 += norm(normal);
    }
  }
  if (tallM2 <= wallsM2 / 2) return;
  const problem = `most of the mesh's walls are over ${TYPICAL_MOST_M.height} high, ${SMALL_UNITS}`;
  throw new InputError({ file }, `${problem} Check scene.up, and export it in metres; ${CONFIRM}`);
}
