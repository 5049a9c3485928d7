// Convex polygons, and the cones through them.
import { take } from "./scratch";
import {
  copyVector,
  cross,
  heightAbove,
  interpolate,
  ON_PLANE_M,
  setVector,
  Vector,
  vector,
  VECTOR_BYTES,
  vectorIn,
} from "./vector";

/** The corners of a polygon, or a list of planes. */
@unmanaged
export class Vectors {
  count: i32;
  items: usize;

  at(index: i32): Vector {
    return vectorIn(this.items, index);
  }

  push(item: Vector): void {
    copyVector(this.at(this.count++), item);
  }
}

export function vectorsIn(items: usize, count: i32): Vectors {
  const list = changetype<Vectors>(take(16));
  list.count = count;
  list.items = items;
  return list;
}

export function emptyVectors(capacity: i32): Vectors {
  return vectorsIn(take(capacity * VECTOR_BYTES), 0);
}

/** What the last `split` left in front of its plane, and behind it. */
export let front: Vectors | null = null;
export let back: Vectors | null = null;

const IN_FRONT = 1;
const BEHIND = 2;

/** On which sides of the plane the polygon has corners. */
function sidesOf(polygon: Vectors, plane: Vector): i32 {
  const planar = v128.load(changetype<usize>(plane));
  const rise = plane.z;
  const offset = plane.w;
  // The lanes hold the greatest height and the greatest depth.
  let extremes = f64x2.splat(0);
  for (let corner = polygon.items, end = corner + polygon.count * VECTOR_BYTES; corner < end; corner += VECTOR_BYTES) {
    const terms = f64x2.mul(planar, v128.load(corner));
    const height = f64x2.extract_lane(terms, 0) + f64x2.extract_lane(terms, 1) + rise * load<f64>(corner, 16) - offset;
    extremes = f64x2.pmax(extremes, f64x2.mul(f64x2.splat(height), f64x2(1, -1)));
  }
  return i64x2.bitmask(f64x2.gt(extremes, f64x2.splat(ON_PLANE_M)));
}

/** A polygon that lies in the plane has neither part. */
export function split(polygon: Vectors, plane: Vector): void {
  const sides = sidesOf(polygon, plane);
  front = sides & IN_FRONT ? polygon : null;
  back = sides & BEHIND ? polygon : null;
  if (sides == IN_FRONT + BEHIND) cut(polygon, plane);
}

/** The part in front of all the planes. Most polygons have none, so that is looked for before any cut. */
export function clip(polygon: Vectors, planes: Vectors): Vectors | null {
  let crossed: u64 = 0;
  for (let i = planes.count - 1; i >= 0; i--) {
    const sides = sidesOf(polygon, planes.at(i));
    if (!(sides & IN_FRONT)) return null;
    crossed |= u64(sides >> 1) << (i & 63);
  }
  for (let i = 0; i < planes.count; i++) {
    if (!((crossed >> (i & 63)) & 1)) continue;
    split(polygon, planes.at(i));
    if (!front) return null;
    polygon = changetype<Vectors>(front);
  }
  return polygon;
}

function cut(polygon: Vectors, plane: Vector): void {
  // Rounding may let the outline cross the plane more than twice.
  const ahead = emptyVectors(polygon.count + (polygon.count >> 1) + 1);
  const behind = emptyVectors(polygon.count + (polygon.count >> 1) + 1);
  let from = polygon.at(polygon.count - 1);
  let before = heightAbove(plane, from);
  for (let i = 0; i < polygon.count; i++) {
    const to = polygon.at(i);
    const after = heightAbove(plane, to);
    if (i32(before * after < 0) & i32(abs(before) > ON_PLANE_M) & i32(abs(after) > ON_PLANE_M)) {
      const share = before / (before - after);
      interpolate(ahead.at(ahead.count++), from, to, share);
      interpolate(behind.at(behind.count++), from, to, share);
    }
    // Both get the corner, and keep it or not: a branch here would be a coin toss.
    copyVector(ahead.at(ahead.count), to);
    copyVector(behind.at(behind.count), to);
    ahead.count += i32(after >= -ON_PLANE_M);
    behind.count += i32(after <= ON_PLANE_M);
    from = to;
    before = after;
  }
  front = ahead;
  back = behind;
}

function centroid(polygon: Vectors): Vector {
  // prettier-ignore
  let x = 0.0, y = 0.0, z = 0.0;
  for (let i = 0; i < polygon.count; i++) {
    x += polygon.at(i).x;
    y += polygon.at(i).y;
    z += polygon.at(i).z;
  }
  const share = 1 / f64(polygon.count);
  return vector(x * share, y * share, z * share);
}

// Rounding turns the plane of a shorter edge too far.
const SHORTEST_EDGE_M = 1e-5;

/** The inward planes of the cone from an apex through a polygon, with room for one more; null for a mere sliver. */
export function coneSides(apex: Vector, polygon: Vectors): Vectors | null {
  const middle = centroid(polygon);
  const sides = emptyVectors(polygon.count + 1);
  let from = polygon.at(polygon.count - 1);
  for (let i = 0; i < polygon.count; i++) {
    const to = polygon.at(i);
    // prettier-ignore
    const rayX = from.x - apex.x, rayY = from.y - apex.y, rayZ = from.z - apex.z, edgeX = to.x - from.x, edgeY = to.y - from.y, edgeZ = to.z - from.z;
    if (edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ < SHORTEST_EDGE_M * SHORTEST_EDGE_M) continue;
    // prettier-ignore
    const x = rayY * edgeZ - rayZ * edgeY, y = rayZ * edgeX - rayX * edgeZ, z = rayX * edgeY - rayY * edgeX;
    const inward = x * (middle.x - apex.x) + y * (middle.y - apex.y) + z * (middle.z - apex.z);
    const scale = copysign(1 / Math.sqrt(x * x + y * y + z * z), inward);
    if (!(inward * scale > ON_PLANE_M)) return null;
    const side = setVector(sides.at(sides.count++), x * scale, y * scale, z * scale);
    side.w = (x * apex.x + y * apex.y + z * apex.z) * scale;
    from = to;
  }
  return sides.count >= 3 ? sides : null;
}

/** The convex hull of points in a plane, by Andrew's monotone chain. It reorders the points. */
export function convexHull(points: Vectors, plane: Vector): Vectors {
  // Points sort along an odd direction, so that no edge of a tidy scene ties.
  const along = cross(plane, abs(plane.z) < 0.6 ? vector(0.2317, 0.3571, 0.9049) : vector(0.8713, 0.4297, 0.2371));
  for (let i = 0; i < points.count; i++) {
    const point = points.at(i);
    point.w = point.x * along.x + point.y * along.y + point.z * along.z;
  }
  sortByW(points);
  const hull = emptyVectors(2 * points.count);
  for (let pass = 0; pass < 2; pass++) {
    const floor = hull.count;
    for (let i = 0; i < points.count; i++) {
      const next = points.at(pass == 0 ? i : points.count - 1 - i);
      while (hull.count >= floor + 2 && !bulges(hull.at(hull.count - 2), hull.at(hull.count - 1), next, plane))
        hull.count--;
      hull.push(next);
    }
    hull.count--;
  }
  return hull;
}

// Without a margin, rounding would let a repeated corner shield a dent behind it.
const LEAST_BULGE_M = 1e-9;

/** Whether b stands out from the line from a to c. */
function bulges(a: Vector, b: Vector, c: Vector, plane: Vector): bool {
  // prettier-ignore
  const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z, vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
  const turn = plane.x * (uy * vz - uz * vy) + plane.y * (uz * vx - ux * vz) + plane.z * (ux * vy - uy * vx);
  return turn > LEAST_BULGE_M * (abs(vx) + abs(vy) + abs(vz));
}

/** Shell sort. */
function sortByW(points: Vectors): void {
  const held = vector(0, 0, 0);
  for (let gap = (points.count >> 2) | 1; gap > 0; gap = gap > 1 ? (gap / 3) | 1 : 0) {
    for (let i = gap; i < points.count; i++) {
      copyVector(held, points.at(i));
      let slot = i;
      for (; slot >= gap && points.at(slot - gap).w > held.w; slot -= gap)
        copyVector(points.at(slot), points.at(slot - gap));
      copyVector(points.at(slot), held);
    }
  }
}
