import { offsetsOf } from "../numeric/arrays.js";
import { add, cross, dot, normalise, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import type { Material } from "./materials.js";

/** A planar surface, given as convex pieces. It reflects and blocks on both sides. */
export interface Face {
  readonly pieces: readonly (readonly Vec3[])[];
  readonly material: Material;
}

/** Everything that a wave can meet, in metres. */
export interface Scene {
  readonly materials: readonly Material[];
  /** [faces] index into `materials` */
  readonly faceMaterials: Uint16Array;
  /** [faces, 4] unit normal n and offset d, with n·x = d on the face */
  readonly facePlanes: Float64Array;
  /** [faces + 1] each face's range of pieces */
  readonly pieceOffsets: Uint32Array;
  /** [pieces + 1] each piece's range of corners */
  readonly cornerOffsets: Uint32Array;
  /** [corners, 3] anticlockwise about the face's normal */
  readonly corners: Float64Array;
}

export function sceneOf(faces: readonly Face[]): Scene {
  const keyOf = ({ name, thicknessM }: Material): string => `${name} ${thicknessM}`;
  const distinct = new Map(faces.map(({ material }) => [keyOf(material), material]));
  const keys = [...distinct.keys()];
  const pieces = faces.flatMap((face) => face.pieces);
  return {
    materials: [...distinct.values()],
    faceMaterials: Uint16Array.from(faces, (face) => keys.indexOf(keyOf(face.material))),
    facePlanes: Float64Array.from(faces.flatMap(planeOf)),
    pieceOffsets: offsetsOf(faces.map((face) => face.pieces.length)),
    cornerOffsets: offsetsOf(pieces.map((piece) => piece.length)),
    corners: Float64Array.from(pieces.flat(2)),
  };
}

function planeOf(face: Face): number[] {
  const normal = normalise(face.pieces.map(areaVector).reduce(add));
  return [...normal, dot(normal, face.pieces[0][0])];
}

/** Normal to a planar polygon, and twice its area long. */
export function areaVector(polygon: readonly Vec3[]): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (let i = 2; i < polygon.length; i++) {
    sum = add(sum, cross(subtract(polygon[i - 1], polygon[0]), subtract(polygon[i], polygon[0])));
  }
  return sum;
}

export function faceNormal(scene: Scene, face: number): Vec3 {
  return [scene.facePlanes[4 * face], scene.facePlanes[4 * face + 1], scene.facePlanes[4 * face + 2]];
}

export function pieceCorners(scene: Scene, piece: number): Vec3[] {
  const corners: Vec3[] = [];
  for (let i = scene.cornerOffsets[piece]; i < scene.cornerOffsets[piece + 1]; i++)
    corners.push(vec3At(scene.corners, i));
  return corners;
}
