import { coneSides, convexHull, emptyVectors, Vectors } from "./polygon";
import { packPlanes } from "./boxes";
import { take } from "./scratch";
import { addScaled, facing, flip, heightAbove, planeThrough, Vector, vector } from "./vector";
import { facePlane, REFLECTION } from "./world";

/** A convex part of a piece that a beam lights. Parts are chained by face. */
@unmanaged
export class LitPart {
  piece: i32;
  polygon!: Vectors;
  next: LitPart | null;
  /** The first part of the next face; set on a face's first part. */
  nextFace: LitPart | null;
}

/** The rays from an end of the link that have met one sequence of faces. */
@unmanaged
export class Beam {
  /** The end itself, or its image in the faces. */
  apex!: Vector;
  depth: i32;
  /** The last face met, what happened there, and the beam before it. Unset at depth 0. */
  face: i32;
  kind: i32;
  parent: Beam | null;
  /** Where the rays start: the convex hull of `openings`, in a plane that faces away from the apex. */
  window!: Vectors;
  windowPlane!: Vector;
  openings: LitPart | null;
  /** Planes that face the beam's inside and bound it, and the same packed for boxes. */
  bounds!: Vectors;
  packedBounds: usize;
  /** A copy that outlives the scratch stack, if one was made. */
  kept: Beam | null;
}

export const BEAM_BYTES = 48;
export const OCTANTS = 8;

function beamThrough(apex: Vector, window: Vectors, windowPlane: Vector, bounds: Vectors): Beam {
  const beam = changetype<Beam>(take(BEAM_BYTES));
  memory.fill(changetype<usize>(beam), 0, BEAM_BYTES);
  beam.apex = apex;
  beam.window = window;
  beam.windowPlane = windowPlane;
  beam.bounds = bounds;
  beam.packedBounds = packPlanes(bounds);
  return beam;
}

/** One eighth of all directions from a point. */
export function octantBeam(origin: Vector, octant: i32): Beam {
  const signs = vector(octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1);
  const window = emptyVectors(3);
  const bounds = emptyVectors(3);
  for (let i = 0; i < 3; i++) {
    const axis = vector(i == 0 ? signs.x : 0, i == 1 ? signs.y : 0, i == 2 ? signs.z : 0);
    window.push(addScaled(origin, 1, axis));
    bounds.push(planeThrough(origin, axis));
  }
  return beamThrough(origin, window, planeThrough(window.at(0), signs), bounds);
}

/** What a face reflects or lets through of a beam; null if that is a mere sliver. */
export function childBeam(parent: Beam, face: i32, kind: i32, parts: LitPart): Beam | null {
  const plane = facing(facePlane(face), parent.apex);
  const apex = kind == REFLECTION ? addScaled(parent.apex, -2 * heightAbove(plane, parent.apex), plane) : parent.apex;
  const window = parts.next ? convexHull(cornersOf(parts), plane) : parts.polygon;
  const bounds = window.count >= 3 ? coneSides(apex, window) : null;
  if (!bounds) return null;
  const windowPlane = kind == REFLECTION ? plane : flip(plane);
  bounds.push(windowPlane);
  const beam = beamThrough(apex, window, windowPlane, bounds);
  beam.depth = parent.depth + 1;
  beam.face = face;
  beam.kind = kind;
  beam.parent = parent;
  beam.openings = parts.next ? parts : null;
  return beam;
}

function cornersOf(parts: LitPart): Vectors {
  let count = 0;
  for (let part: LitPart | null = parts; part; part = part.next) count += part.polygon.count;
  const corners = emptyVectors(count);
  for (let part: LitPart | null = parts; part; part = part.next) {
    for (let i = 0; i < part.polygon.count; i++) corners.push(part.polygon.at(i));
  }
  return corners;
}
