import { group, range } from "d3-array";
import { offsetsOf } from "../numeric/arrays.js";
import { add, cross, norm, normalise, scale, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap } from "./building.js";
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
  readonly faceMaterials: Uint32Array;
  /** [faces, 3] */
  readonly faceNormals: Float64Array;
  /** [faces] */
  readonly faceAreasM2: Float64Array;
  /** [faces + 1] each face's range of pieces */
  readonly pieceOffsets: Uint32Array;
  /** [pieces + 1] each piece's range of corners */
  readonly cornerOffsets: Uint32Array;
  /** [corners, 3] anticlockwise about the face's normal */
  readonly corners: Float64Array;
  /** The face that stands for endless ground, so that its rim does not diffract; or −1. */
  readonly endlessFace: number;
}

export function sceneOf(solids: readonly Face[], ground?: Face): Scene {
  const faces = ground ? [...solids, ground] : solids;
  const keys = new Map([...new Set(faces.map(({ material }) => material))].map((own) => [own, JSON.stringify(own)]));
  const distinct = new Map(Array.from(keys, ([material, key]) => [key, material]));
  const numbers = new Map(Array.from(distinct.keys(), (key, index) => [key, index]));
  const pieces = faces.flatMap((face) => face.pieces);
  const cornerOffsets = offsetsOf(pieces.map((piece) => piece.length));
  const corners = new Float64Array(3 * cornerOffsets[pieces.length]);
  pieces.forEach((piece, i) => piece.forEach((corner, k) => corners.set(corner, 3 * (cornerOffsets[i] + k))));
  const faceNormals = new Float64Array(3 * faces.length);
  const areas = faces.map((face) => face.pieces.map(areaVector).reduce(add));
  areas.forEach((area, i) => faceNormals.set(normalise(area), 3 * i));
  return {
    materials: [...distinct.values()],
    faceMaterials: Uint32Array.from(faces, ({ material }) => numbers.get(keys.get(material)!)!),
    faceNormals,
    faceAreasM2: Float64Array.from(areas, (area) => norm(area) / 2),
    pieceOffsets: offsetsOf(faces.map((face) => face.pieces.length)),
    cornerOffsets,
    corners,
    endlessFace: ground ? solids.length : -1,
  };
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
  return vec3At(scene.faceNormals, face);
}

export interface Piece {
  readonly face: number;
  readonly corners: readonly Vec3[];
}

export function piecesOf(
  { faceMaterials, pieceOffsets, cornerOffsets, corners }: Scene,
  accepts: (face: number) => boolean = () => true,
): Piece[] {
  return range(faceMaterials.length)
    .filter(accepts)
    .flatMap((face) =>
      range(pieceOffsets[face], pieceOffsets[face + 1]).map((piece) => ({
        face,
        corners: range(cornerOffsets[piece], cornerOffsets[piece + 1]).map((corner) => vec3At(corners, corner)),
      })),
    );
}

/** The faces that reach into an area. */
export function sceneWithin(scene: Scene, area: Area): Scene {
  const near = [...group(piecesOf(scene), ({ face }) => face)]
    .filter(([, pieces]) => pieces.some(({ corners }) => areasOverlap(areaAround(corners), area)))
    .map(([face, pieces]) => ({
      pieces: pieces.map(({ corners }) => corners),
      material: scene.materials[scene.faceMaterials[face]],
      isGround: face === scene.endlessFace,
    }));
  return sceneOf(
    near.filter(({ isGround }) => !isGround),
    near.find(({ isGround }) => isGround),
  );
}

export function centreOf(corners: readonly Vec3[]): Vec3 {
  return scale(corners.reduce(add), 1 / corners.length);
}
