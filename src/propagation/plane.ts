import { cross, dot, norm, scale, subtract, type Vec3 } from "../numeric/vec3.js";

/** Unit normal n and offset d. The front is where n·x > d. */
export type Plane = readonly [nx: number, ny: number, nz: number, offsetM: number];

/** Points nearer to a plane than this lie on it. */
export const ON_PLANE_M = 1e-7;

/** A convex polygon. */
export type Polygon = readonly Vec3[];

export function planeThrough(point: Vec3, normal: Vec3): Plane {
  const unit = scale(normal, 1 / norm(normal));
  return [unit[0], unit[1], unit[2], dot(unit, point)];
}

export function heightAbove(plane: Plane, point: Vec3): number {
  return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] - plane[3];
}

export function flip(plane: Plane): Plane {
  return [-plane[0], -plane[1], -plane[2], -plane[3]];
}

/** The plane, turned so that the point is in front. */
export function facing(plane: Plane, point: Vec3): Plane {
  return heightAbove(plane, point) < 0 ? flip(plane) : plane;
}

export function mirrorPoint(plane: Plane, point: Vec3): Vec3 {
  const shift = 2 * heightAbove(plane, point);
  return [point[0] - shift * plane[0], point[1] - shift * plane[1], point[2] - shift * plane[2]];
}

/** The parts in front of a plane and behind it. A polygon that lies in the plane has neither. */
export function splitPolygon(polygon: Polygon, plane: Plane): readonly [front?: Polygon, back?: Polygon] {
  let highest = -Infinity;
  let lowest = Infinity;
  for (const corner of polygon) {
    const height = heightAbove(plane, corner);
    if (height > highest) highest = height;
    if (height < lowest) lowest = height;
  }
  if (lowest >= -ON_PLANE_M) return highest > ON_PLANE_M ? [polygon, undefined] : [undefined, undefined];
  if (highest <= ON_PLANE_M) return [undefined, polygon];

  const front: Vec3[] = [];
  const back: Vec3[] = [];
  let from = polygon[polygon.length - 1];
  let before = heightAbove(plane, from);
  for (const to of polygon) {
    const after = heightAbove(plane, to);
    if (before * after < 0 && Math.abs(before) > ON_PLANE_M && Math.abs(after) > ON_PLANE_M) {
      const t = before / (before - after);
      const crossing: Vec3 = [
        from[0] + t * (to[0] - from[0]),
        from[1] + t * (to[1] - from[1]),
        from[2] + t * (to[2] - from[2]),
      ];
      front.push(crossing);
      back.push(crossing);
    }
    if (after >= -ON_PLANE_M) front.push(to);
    if (after <= ON_PLANE_M) back.push(to);
    from = to;
    before = after;
  }
  return [front, back];
}

// Rounding turns the plane of a shorter edge too far.
const SHORTEST_EDGE_M = 1e-5;

/** The inward planes of the cone from an apex through a polygon, or undefined if the polygon is only a sliver. */
export function coneSides(apex: Vec3, polygon: Polygon): Plane[] | undefined {
  const middle: [number, number, number] = [0, 0, 0];
  for (const corner of polygon) for (let axis = 0; axis < 3; axis++) middle[axis] += corner[axis] / polygon.length;
  const sides: Plane[] = [];
  let from = polygon[polygon.length - 1];
  for (const to of polygon) {
    const edge = subtract(to, from);
    if (norm(edge) < SHORTEST_EDGE_M) continue;
    const side = facing(planeThrough(apex, cross(subtract(from, apex), edge)), middle);
    if (!(heightAbove(side, middle) > ON_PLANE_M)) return undefined;
    sides.push(side);
    from = to;
  }
  return sides.length >= 3 ? sides : undefined;
}
