import { offsetsOf } from "../numeric/arrays.js";
import { cross, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { faceNormal, pieceCorners, type Scene } from "../scene/scene.js";
import { type BoxTree, buildBoxTree } from "./box-tree.js";
import { type Plane, planeThrough } from "./plane.js";

/** A scene made ready for tracing to a set of targets. */
export interface SceneIndex {
  readonly scene: Scene;
  /** No two points of the scene, sources and targets lie further apart. */
  readonly diameterM: number;
  /** [pieces] */
  readonly pieceFaces: Uint32Array;
  /** [pieces + 1] each piece's range of `planes` */
  readonly planeOffsets: Uint32Array;
  /** [planes, 4] for each piece, its face's plane and then one inward plane for each edge */
  readonly planes: Float64Array;
  readonly pieceTree: BoxTree;
  /** [targets, 3] */
  readonly targets: Float64Array;
  readonly targetTree: BoxTree;
}

export function facePlane({ facePlanes }: Scene, face: number): Plane {
  return [facePlanes[4 * face], facePlanes[4 * face + 1], facePlanes[4 * face + 2], facePlanes[4 * face + 3]];
}

export function indexScene(scene: Scene, sources: readonly Vec3[], targets: Float64Array): SceneIndex {
  const pieceCount = scene.cornerOffsets.length - 1;
  const pieceFaces = new Uint32Array(pieceCount);
  scene.faceMaterials.forEach((_, face) =>
    pieceFaces.fill(face, scene.pieceOffsets[face], scene.pieceOffsets[face + 1]),
  );
  const planeOffsets = offsetsOf(pieceFaces.map((_, i) => scene.cornerOffsets[i + 1] - scene.cornerOffsets[i] + 1));
  const planes = new Float64Array(4 * planeOffsets[pieceCount]);
  const lows = new Float64Array(3 * pieceCount);
  const highs = new Float64Array(3 * pieceCount);
  pieceFaces.forEach((face, piece) => {
    const corners = pieceCorners(scene, piece);
    const edges = corners.map((from, i) =>
      planeThrough(from, cross(faceNormal(scene, face), subtract(corners[(i + 1) % corners.length], from))),
    );
    planes.set([facePlane(scene, face), ...edges].flat(), 4 * planeOffsets[piece]);
    const [low, high] = boundsOf([Float64Array.from(corners.flat())]);
    lows.set(low, 3 * piece);
    highs.set(high, 3 * piece);
  });

  const [low, high] = boundsOf([scene.corners, targets, Float64Array.from(sources.flat())]);
  const paddingM = 1e-5 + 1e-6 * Math.max(...low.map(Math.abs), ...high.map(Math.abs));
  return {
    scene,
    diameterM: Math.hypot(...subtract(high, low)) + 1,
    pieceFaces,
    planeOffsets,
    planes,
    pieceTree: buildBoxTree(lows, highs, paddingM),
    targets,
    targetTree: buildBoxTree(targets, targets, paddingM),
  };
}

function boundsOf(pointLists: readonly Float64Array[]): readonly [Vec3, Vec3] {
  const bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const points of pointLists) {
    points.forEach((value, index) => {
      bounds[index % 3] = Math.min(bounds[index % 3], value);
      bounds[3 + (index % 3)] = Math.max(bounds[3 + (index % 3)], value);
    });
  }
  return [vec3At(bounds, 0), vec3At(bounds, 1)];
}
