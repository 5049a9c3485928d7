import { least } from "d3-array";
import { addScaled, cross, dot, subtract, type Vec3 } from "../numeric/vec3.js";
import { faceNormal, piecesOf, type Scene } from "./scene.js";

/** How far in front of its wall a skin is put. */
export const STAND_OFF_M = 0.05;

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

export function nearestWall(scene: Scene, point: Vec3): WallSpot | undefined {
  const spots = piecesOf(scene).flatMap(({ face, corners }): WallSpot[] => {
    if (!isWall(scene, face)) return [];
    const normal = faceNormal(scene, face);
    const isInside = (from: Vec3, i: number): boolean =>
      dot(cross(subtract(corners[(i + 1) % corners.length], from), subtract(point, from)), normal) >= 0;
    const offsetM = dot(subtract(point, corners[0]), normal);
    return corners.every(isInside) ? [{ pointM: addScaled(point, -offsetM, normal), normal, offsetM }] : [];
  });
  return least(spots, ({ offsetM }) => Math.abs(offsetM));
}
