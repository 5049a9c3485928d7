import Flatbush from "flatbush";
import { addScaled, dot, subtract, type Vec3 } from "../numeric/vec3.js";
import { areaAround } from "./building.js";
import { faceNormal, piecesOf, type Scene } from "./scene.js";
import { isAcrossPiece } from "./walls.js";

/** Tells whether the straight line between two points meets a face. */
export function obstacleTest(scene: Scene): (from: Vec3, to: Vec3) => boolean {
  const pieces = piecesOf(scene);
  const boxes = new Flatbush(pieces.length);
  for (const { corners } of pieces) boxes.add(...areaAround(corners));
  boxes.finish();
  return (from, to) =>
    boxes.search(...areaAround([from, to])).some((piece) => {
      const { face, corners } = pieces[piece];
      const normal = faceNormal(scene, face);
      const [beforeM, afterM] = [from, to].map((end) => dot(subtract(end, corners[0]), normal));
      if (beforeM * afterM > 0 || beforeM === afterM) return false;
      return isAcrossPiece(corners, normal, addScaled(from, beforeM / (beforeM - afterM), subtract(to, from)));
    });
}
