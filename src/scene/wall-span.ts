// How far a wall runs to either side of a point, as someone with a tape measure finds it.
import { sort } from "d3-array";
import { addScaled, cross, dot, normalise, scale, subtract, type Vec3 } from "../numeric/vec3.js";
import { piecesOf, type Scene } from "./scene.js";
import { isWall, nearestWall } from "./walls.js";

export interface WallSpan {
  /** On the wall, straight behind the point. */
  readonly pointM: Vec3;
  readonly gapM: number;
  /** Level, and to the right for someone who faces the wall. */
  readonly right: Vec3;
  /** To the wall's ends, at the point's height. */
  readonly leftM: number;
  readonly rightM: number;
}

/** Faces that stay this near to one plane look like one wall. */
const FLUSH_M = 0.05;

/** A wall ends where its plane does, or where another wall stands out from it. Undefined if none is within reach. */
export function wallSpanAt(scene: Scene, point: Vec3, reachM: number): WallSpan | undefined {
  const spot = nearestWall(scene, point);
  if (!spot || Math.abs(spot.offsetM) > reachM) return undefined;
  const out = scale(spot.normal, spot.offsetM < 0 ? -1 : 1);
  const right = normalise(cross([0, 0, 1], out));
  const fromSpot = (own: Vec3, direction: Vec3): number => dot(subtract(own, spot.pointM), direction);
  // Just above or below, in case the point is level with a wall's top or foot.
  const cuts = piecesOf(scene, (face) => isWall(scene, face)).map(({ corners }) =>
    [-1e-3, 1e-3].flatMap((liftM) => crossings(corners, ([, , z]) => z - spot.pointM[2] - liftM)),
  );
  const flush = cuts
    .filter((cut) => cut.length > 0 && cut.every((end) => Math.abs(fromSpot(end, out)) <= FLUSH_M))
    .map((cut) => cut.map((end) => fromSpot(end, right)));
  const innerCorners = cuts
    .flatMap((cut) => crossings(cut, (end) => fromSpot(end, out) - FLUSH_M))
    .map((corner) => fromSpot(corner, right));

  const [leftM, rightM] = [-1, 1].map((side) => {
    const stretches = flush.map((ends) => sort(ends.map((alongM) => side * alongM)));
    let endM = 0;
    for (const ends of sort(stretches, ([nearM]) => nearM))
      if (ends[0] <= endM + FLUSH_M) endM = Math.max(endM, ends.at(-1)!);
    return Math.min(endM, ...innerCorners.map((alongM) => side * alongM).filter((alongM) => alongM > 0));
  });
  return { pointM: spot.pointM, gapM: Math.abs(spot.offsetM), right, leftM, rightM };
}

/** Where a polygon's sides pass through the zero of a linear function. */
function crossings(corners: readonly Vec3[], levelOf: (point: Vec3) => number): Vec3[] {
  return corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length];
    const [before, after] = [levelOf(from), levelOf(to)];
    return before < 0 === after < 0 ? [] : [addScaled(from, before / (before - after), subtract(to, from))];
  });
}
