import { atan2, cos, sin } from "./elementary.js";

/** x east, y north, z up. */
export type Vec3 = readonly [number, number, number];

export function vec3At(values: ArrayLike<number>, index: number): Vec3 {
  return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
}

export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scale(a: Vec3, factor: number): Vec3 {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

/** a + factor·b */
export function addScaled(a: Vec3, factor: number, b: Vec3): Vec3 {
  return [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function norm(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

export function distance(a: Vec3, b: Vec3): number {
  return norm(subtract(a, b));
}

export function normalise(a: Vec3): Vec3 {
  return scale(a, 1 / norm(a));
}

/** The mirror image of a direction in a plane with this unit normal. */
export function reflect(direction: Vec3, normal: Vec3): Vec3 {
  return addScaled(direction, -2 * dot(direction, normal), normal);
}

/** The unit vector of Eq. (7). Azimuth turns from +x towards +y; elevation rises from the horizon. */
export function directionOf(azimuthRad: number, elevationRad: number): Vec3 {
  const level = cos(elevationRad);
  return [level * cos(azimuthRad), level * sin(azimuthRad), sin(elevationRad)];
}

/** The unit vectors θ̂ (towards the nadir) and φ̂ (towards growing azimuth) across a direction. */
export function sphericalBasis(direction: Vec3): readonly [Vec3, Vec3] {
  const level = Math.sqrt(direction[0] ** 2 + direction[1] ** 2);
  const phi: Vec3 = level > 1e-12 ? [-direction[1] / level, direction[0] / level, 0] : [0, 1, 0];
  return [cross(phi, direction), phi];
}

export function azimuthOf([x, y]: Vec3): number {
  return atan2(y + 0, x);
}
