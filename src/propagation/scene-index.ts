import { cross, dot, normalise, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { faceNormal, type Scene } from "../scene/scene.js";
import { boxesAround, type BoxTree, buildBoxTree } from "./box-tree.js";

/** A scene made ready for tracing. Its lengths are metres from `originM`; a plane is (nx, ny, nz, offset). */
export interface SceneIndex {
  readonly scene: Scene;
  /** Near the scene, so that far-off coordinates such as UTM's lose no digits. */
  readonly originM: Vec3;
  /** How much boxes grow to cover single-precision rounding. */
  readonly paddingM: number;
  /** [faces, 4] */
  readonly facePlanes: Float64Array;
  /** [pieces] */
  readonly pieceFaces: Int32Array;
  /** [corners, 4] */
  readonly corners: Float64Array;
  /** [corners, 4] the inward plane of the edge from each corner to the next */
  readonly edgePlanes: Float64Array;
  readonly pieceTree: BoxTree;
}

const ORIGIN_STEP_M = 4096;

/** Points [points, 3] as the kernels take them: from the origin, four numbers each. */
export function localPoints(pointsM: ArrayLike<number>, originM: Vec3): Float64Array {
  const local = new Float64Array((4 * pointsM.length) / 3);
  for (let i = 0; i < pointsM.length; i++) local[i + Math.floor(i / 3)] = pointsM[i] - originM[i % 3];
  return local;
}

export function pointAt(points: Float64Array, index: number): Vec3 {
  return [points[4 * index], points[4 * index + 1], points[4 * index + 2]];
}

export function indexScene(scene: Scene): SceneIndex {
  const { cornerOffsets, pieceOffsets } = scene;
  const near = scene.corners.length > 0 ? vec3At(scene.corners, 0) : [0, 0];
  const originM: Vec3 = [
    ORIGIN_STEP_M * Math.round(near[0] / ORIGIN_STEP_M),
    ORIGIN_STEP_M * Math.round(near[1] / ORIGIN_STEP_M),
    0,
  ];
  const corners = localPoints(scene.corners, originM);
  const facePlanes = new Float64Array(4 * scene.faceMaterials.length);
  const pieceFaces = new Int32Array(cornerOffsets.length - 1);
  const edgePlanes = new Float64Array(corners.length);
  const setPlane = (planes: Float64Array, index: number, normal: Vec3, through: Vec3): void => {
    for (let axis = 0; axis < 3; axis++) planes[4 * index + axis] = normal[axis];
    planes[4 * index + 3] = dot(normal, through);
  };
  for (let face = 0; face < scene.faceMaterials.length; face++) {
    const normal = faceNormal(scene, face);
    setPlane(facePlanes, face, normal, pointAt(corners, cornerOffsets[pieceOffsets[face]]));
    for (let piece = pieceOffsets[face]; piece < pieceOffsets[face + 1]; piece++) {
      pieceFaces[piece] = face;
      for (let corner = cornerOffsets[piece]; corner < cornerOffsets[piece + 1]; corner++) {
        const from = pointAt(corners, corner);
        const to = pointAt(corners, nextCorner(scene, piece, corner));
        setPlane(edgePlanes, corner, normalise(cross(normal, subtract(to, from))), from);
      }
    }
  }
  const paddingM = 1e-4 + 1e-6 * corners.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const pieceTree = buildBoxTree(boxesAround(corners, 4, cornerOffsets), paddingM);
  return { scene, originM, paddingM, facePlanes, pieceFaces, corners, edgePlanes, pieceTree };
}

export function nextCorner({ cornerOffsets }: Scene, piece: number, corner: number): number {
  return corner + 1 < cornerOffsets[piece + 1] ? corner + 1 : cornerOffsets[piece];
}
