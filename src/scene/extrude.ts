import earcut from "earcut";
import { norm, type Vec3 } from "../numeric/vec3.js";
import type { Area, Building, Ring } from "./building.js";
import type { Material } from "./materials.js";
import { areaVector, type Face } from "./scene.js";

/** A building's walls and flat roof, and its underside if it is raised. */
export function extrude({ rings, baseM = 0, heightM, material }: Building): Face[] {
  const walls = rings.flatMap((ring) =>
    ring.map(([x0, y0], i): Vec3[] => {
      const [x1, y1] = ring[(i + 1) % ring.length];
      // prettier-ignore
      return [[x0, y0, baseM], [x1, y1, baseM], [x1, y1, heightM], [x0, y0, heightM]];
    }),
  );
  const levels = [triangulate(rings, heightM)];
  if (baseM > 0) levels.push(triangulate(rings, baseM).map((triangle) => triangle.toReversed()));
  // A sliver has walls, but no roof to speak of.
  const roofs = levels.filter((triangles) => triangles.length > 0);
  return [...walls.map((wall) => [wall]), ...roofs].map((pieces) => ({ pieces, material }));
}

function triangulate(rings: readonly Ring[], z: number): Vec3[][] {
  const corners = rings.flat();
  const holeStarts = rings.slice(1).map((_, hole) => rings.slice(0, hole + 1).flat().length);
  const indices = earcut(corners.flat(), holeStarts);
  const triangles: Vec3[][] = [];
  for (let first = 0; first < indices.length; first += 3) {
    triangles.push(indices.slice(first, first + 3).map((corner): Vec3 => [...corners[corner], z]));
  }
  return triangles.filter((triangle) => norm(areaVector(triangle)) > 1e-9);
}

/** Level ground at z = 0. */
export function groundFace([west, south, east, north]: Area, material: Material): Face {
  // prettier-ignore
  return { pieces: [[[west, south, 0], [east, south, 0], [east, north, 0], [west, north, 0]]], material };
}
