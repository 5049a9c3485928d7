// From triangles to faces: neighbours in one plane join, and fuse into convex pieces where they can.
import { cross, dot, norm, normalise, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import type { Material } from "./materials.js";
import { areaVector, type Face } from "./scene.js";

/** Tighter than the tracer's own tolerance, so that joining moves nothing. */
const COPLANAR_M = 2e-8;
/** A triangle narrower than this has no plane to speak of. */
const NARROWEST_M = 1e-6;
const MOST_CORNERS = 8;

export interface MeshFaces {
  readonly faces: Face[];
  /** The triangles left out for having no area. */
  readonly degenerate: number[];
}

export function facesOfMesh(vertices: Float64Array, triangles: Uint32Array, material: Material): MeshFaces {
  const { points, numbers } = weld(vertices);
  const cornersOf = (ring: readonly number[]): Vec3[] => ring.map((vertex) => points[vertex]);
  const degenerate: number[] = [];
  const rings: number[][] = [];
  for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
    const ring = [
      numbers[triangles[3 * triangle]],
      numbers[triangles[3 * triangle + 1]],
      numbers[triangles[3 * triangle + 2]],
    ];
    const [a, b, c] = cornersOf(ring);
    const longestM = Math.max(norm(subtract(a, b)), norm(subtract(b, c)), norm(subtract(c, a)));
    if (norm(areaVector([a, b, c])) > NARROWEST_M * longestM) rings.push(ring);
    else degenerate.push(triangle);
  }

  // The triangle that runs along an edge in this direction; its neighbour runs the other way.
  const byEdge = new Map<number, number>();
  rings.forEach((ring, triangle) =>
    ring.forEach((from, i) => byEdge.set(from * points.length + ring[(i + 1) % 3], triangle)),
  );
  const taken = new Uint8Array(rings.length);
  const faces: Face[] = [];
  rings.forEach((seed, first) => {
    if (taken[first]) return;
    const normal = normalise(areaVector(cornersOf(seed)));
    const pieces = [seed];
    taken[first] = 1;
    for (const piece of pieces) {
      for (let i = 0; i < piece.length; i++) {
        const [from, to] = [piece[i], piece[(i + 1) % piece.length]];
        const neighbour = byEdge.get(to * points.length + from);
        if (neighbour === undefined || taken[neighbour]) continue;
        const tip = rings[neighbour].find((vertex) => vertex !== from && vertex !== to)!;
        const turn = (a: number, b: number, c: number): number =>
          dot(normal, cross(subtract(points[b], points[a]), subtract(points[c], points[b])));
        if (Math.abs(dot(normal, subtract(points[tip], points[seed[0]]))) > COPLANAR_M || turn(from, tip, to) <= 0)
          continue;
        taken[neighbour] = 1;
        const staysConvex = turn(piece.at(i - 1)!, from, tip) >= 0 && turn(tip, to, piece[(i + 2) % piece.length]) >= 0;
        if (staysConvex && piece.length < MOST_CORNERS) piece.splice(i-- + 1, 0, tip);
        else pieces.push(rings[neighbour]);
      }
    }
    faces.push({ pieces: pieces.map(cornersOf), material });
  });
  return { faces, degenerate };
}

/** Vertices at the same place become one. */
function weld(vertices: Float64Array): { points: Vec3[]; numbers: Uint32Array } {
  const compare = (a: number, b: number): number =>
    vertices[3 * a] - vertices[3 * b] ||
    vertices[3 * a + 1] - vertices[3 * b + 1] ||
    vertices[3 * a + 2] - vertices[3 * b + 2];
  const order = Array.from({ length: vertices.length / 3 }, (_, vertex) => vertex).sort(compare);
  const points: Vec3[] = [];
  const numbers = new Uint32Array(order.length);
  order.forEach((vertex, i) => {
    if (i === 0 || compare(vertex, order[i - 1]) !== 0) points.push(vec3At(vertices, vertex));
    numbers[vertex] = points.length - 1;
  });
  return { points, numbers };
}
