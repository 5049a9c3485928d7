import { least } from "d3-array";
import { addScaled, cross, distance, dot, normalise, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { faceNormal, piecesOf, type Scene } from "./scene.js";

/** How far in front of its wall a skin is put. */
export const STAND_OFF_M = 0.05;

const TOUCHING_M = 2e-6;
const LIFT_M = 0.002;

export function isWall(scene: Scene, face: number): boolean {
  return Math.abs(scene.faceNormals[3 * face + 2]) < 0.05;
}

/** The point of a wall that lies straight across from another. */
export interface WallSpot {
  readonly pointM: Vec3;
  /** The wall's own normal, which on a map points out of the building. */
  readonly normal: Vec3;
  /** How far the other point lies along that normal. */
  readonly offsetM: number;
}

/** Whether a point lies on a convex piece, or straight across from it. */
export function isAcrossPiece(corners: readonly Vec3[], normal: Vec3, point: Vec3): boolean {
  return corners.every(
    (from, i) =>
      dot(cross(normalise(subtract(corners[(i + 1) % corners.length], from)), subtract(point, from)), normal) >=
      -TOUCHING_M,
  );
}

/** The spot on each face that the point lies straight across from. */
function spotsAcross(scene: Scene, point: Vec3, accepts: (face: number) => boolean): WallSpot[] {
  return piecesOf(scene, accepts).flatMap(({ face, corners }): WallSpot[] => {
    const normal = faceNormal(scene, face);
    const offsetM = dot(subtract(point, corners[0]), normal);
    return isAcrossPiece(corners, normal, point)
      ? [{ pointM: addScaled(point, -offsetM, normal), normal, offsetM }]
      : [];
  });
}

export function nearestWall(scene: Scene, point: Vec3): WallSpot | undefined {
  return least(
    spotsAcross(scene, point, (face) => isWall(scene, face)),
    ({ offsetM }) => Math.abs(offsetM),
  );
}

/** A point on a face belongs to neither side. This moves it just off, to where `isFree`; others stay as they are. */
export function offFaces(scene: Scene, point: Vec3, isFree: (point: Vec3) => boolean): Vec3 {
  const isInPlane = (face: number): boolean => {
    const corner = vec3At(scene.corners, scene.cornerOffsets[scene.pieceOffsets[face]]);
    return Math.abs(dot(subtract(point, corner), faceNormal(scene, face))) <= TOUCHING_M;
  };
  const choices = spotsAcross(scene, point, isInPlane)
    .slice(0, 6)
    .reduce(
      (sofar, { normal }) => sofar.flatMap((own) => [1, -1].map((side) => addScaled(own, side * LIFT_M, normal))),
      [point],
    );
  return choices.find((own) => isFree(own) && (own === point || distance(own, point) > LIFT_M / 2)) ?? choices[0];
}
