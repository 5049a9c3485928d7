import { add, addScaled, cross, dot, scale, type Vec3, vec3At } from "../numeric/vec3.js";
import { InputError, quote } from "./input-error.js";
import type { Mesh } from "./mesh.js";

/** Where a transform sends the three axes and the origin. */
export type Affine = readonly [x: Vec3, y: Vec3, z: Vec3, origin: Vec3];

// prettier-ignore
export const IDENTITY: Affine = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]];

// prettier-ignore
export const Y_UP_TO_Z_UP: Affine = [[1, 0, 0], [0, 0, 1], [0, -1, 0], [0, 0, 0]];

function turn([x, y, z]: Affine, direction: Vec3): Vec3 {
  return addScaled(addScaled(scale(x, direction[0]), direction[1], y), direction[2], z);
}

function move(transform: Affine, point: Vec3): Vec3 {
  return add(turn(transform, point), transform[3]);
}

/** One transform, then another. */
export function chain([x, y, z, origin]: Affine, second: Affine): Affine {
  return [turn(second, x), turn(second, y), turn(second, z), move(second, origin)];
}

export function transformMesh(mesh: Mesh, transform: Affine): Mesh {
  if (transform === IDENTITY) return mesh;
  const vertices = new Float64Array(mesh.vertices.length);
  for (let i = 0; 3 * i < vertices.length; i++) vertices.set(move(transform, vec3At(mesh.vertices, i)), 3 * i);
  if (!vertices.every(Number.isFinite)) {
    throw new InputError(mesh.place, `the transform of ${quote(mesh.name)} gives no finite coordinates. Mend it.`);
  }
  // A mirror would turn a solid inside out, unless its corners are listed the other way round.
  const mirrors = dot(cross(transform[0], transform[1]), transform[2]) < 0;
  return { ...mesh, vertices, triangles: mirrors ? mesh.triangles.toReversed() : mesh.triangles };
}
