// The tree of beams from a source: one for each sequence of faces that its rays can meet.
import { polygonHull } from "d3-polygon";
import { add, addScaled, dot, sphericalBasis, subtract, type Vec3 } from "../numeric/vec3.js";
import { coneSides, facing, mirrorPoint, type Plane, planeThrough, type Polygon } from "./plane.js";
import { facePlane, type SceneIndex } from "./scene-index.js";
import { type Beam, visibleParts } from "./visibility.js";

/** The directions from a source fall into octants, which are traced apart. */
export const SECTORS = 8;

/** A beam with the faces that it has reflected off, and the source followed by its image in each. */
export interface ReflectedBeam extends Beam {
  readonly faces: readonly number[];
  readonly images: readonly Vec3[];
}

export function* beamsOf(index: SceneIndex, source: Vec3, sector: number, maxDepth: number): Generator<ReflectedBeam> {
  const pending = [sectorBeam(source, sector)];
  for (let beam = pending.pop(); beam; beam = pending.pop()) {
    yield beam;
    if (beam.faces.length === maxDepth) continue;
    for (const [face, litCorners] of visibleParts(index, beam)) {
      const child = reflectBeam(beam, face, facing(facePlane(index.scene, face), beam.apex), litCorners);
      if (child) pending.push(child);
    }
  }
}

function sectorBeam(source: Vec3, sector: number): ReflectedBeam {
  const [x, y, z] = [1, 2, 4].map((bit) => (sector & bit ? -1 : 1));
  // prettier-ignore
  const axes: Vec3[] = [[x, 0, 0], [0, y, 0], [0, 0, z]];
  const window = axes.map((axis) => add(source, axis));
  const bounds = axes.map((axis) => planeThrough(source, axis));
  return { apex: source, window, windowPlane: planeThrough(window[0], [x, y, z]), bounds, faces: [], images: [source] };
}

/** The window is the hull of the lit part. It may take in some shadow, which the check of each path weeds out. */
function reflectBeam(parent: ReflectedBeam, face: number, plane: Plane, litCorners: Vec3[]): ReflectedBeam | undefined {
  const apex = mirrorPoint(plane, parent.apex);
  const window = convexHull(litCorners, plane);
  const sides = window && coneSides(apex, window);
  if (!sides) return undefined;
  const history = { faces: [...parent.faces, face], images: [...parent.images, apex] };
  return { apex, window, windowPlane: plane, bounds: [plane, ...sides], ...history };
}

function convexHull(points: readonly Vec3[], plane: Plane): Polygon | undefined {
  const [u, v] = sphericalBasis([plane[0], plane[1], plane[2]]);
  const flat = points.map((point) => subtract(point, points[0])).map((p): [number, number] => [dot(p, u), dot(p, v)]);
  return polygonHull(flat)?.map(([a, b]) => addScaled(addScaled(points[0], a, u), b, v));
}
