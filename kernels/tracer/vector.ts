// Points, directions and planes, in metres. New ones live in the scratch stack.
import { take } from "./scratch";

/** A plane is its unit normal, with n·x = w on it. */
@unmanaged
export class Vector {
  x: f64;
  y: f64;
  z: f64;
  w: f64;
}

export const VECTOR_BYTES = 32;

/** Points nearer to a plane than this lie on it. */
export const ON_PLANE_M = 1e-7;

export function vectorIn(array: usize, index: i32): Vector {
  return changetype<Vector>(array + (usize(index) << 5));
}

export function copyVector(out: Vector, source: Vector): void {
  v128.store(changetype<usize>(out), v128.load(changetype<usize>(source)));
  v128.store(changetype<usize>(out), v128.load(changetype<usize>(source), 16), 16);
}

/** Writes x and y as one, since reading them as one just after two writes would stall. */
export function setVector(out: Vector, x: f64, y: f64, z: f64): Vector {
  v128.store(changetype<usize>(out), f64x2(x, y));
  v128.store(changetype<usize>(out), f64x2.splat(z), 16);
  return out;
}

export function vector(x: f64, y: f64, z: f64): Vector {
  return setVector(changetype<Vector>(take(VECTOR_BYTES)), x, y, z);
}

export function subtract(a: Vector, b: Vector): Vector {
  return vector(a.x - b.x, a.y - b.y, a.z - b.z);
}

export function scale(a: Vector, factor: f64): Vector {
  return vector(a.x * factor, a.y * factor, a.z * factor);
}

/** a + factor·b */
export function addScaled(a: Vector, factor: f64, b: Vector): Vector {
  return vector(a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z);
}

export function interpolate(out: Vector, from: Vector, to: Vector, share: f64): Vector {
  return setVector(
    out,
    from.x + share * (to.x - from.x),
    from.y + share * (to.y - from.y),
    from.z + share * (to.z - from.z),
  );
}

export function dot(a: Vector, b: Vector): f64 {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function cross(a: Vector, b: Vector): Vector {
  return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

export function norm(a: Vector): f64 {
  return Math.sqrt(dot(a, a));
}

export function squaredGap(a: Vector, b: Vector): f64 {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

export function normalise(a: Vector): Vector {
  return scale(a, 1 / norm(a));
}

/** The mirror image of a direction in a plane. */
export function reflect(direction: Vector, plane: Vector): Vector {
  return addScaled(direction, -2 * dot(direction, plane), plane);
}

export function heightAbove(plane: Vector, point: Vector): f64 {
  return dot(plane, point) - plane.w;
}

export function planeThrough(point: Vector, normal: Vector): Vector {
  const plane = normalise(normal);
  plane.w = dot(plane, point);
  return plane;
}

export function flip(plane: Vector): Vector {
  const flipped = scale(plane, -1);
  flipped.w = -plane.w;
  return flipped;
}

/** The plane, turned so that the point is in front. */
export function facing(plane: Vector, point: Vector): Vector {
  return heightAbove(plane, point) < 0 ? flip(plane) : plane;
}
