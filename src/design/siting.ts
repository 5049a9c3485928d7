// Places on a scene's walls where a station or a skin could go.
import { extent, sort } from "d3-array";
import { rounded } from "../formats/csv.js";
import { quantiles } from "../numeric/statistics.js";
import { addScaled, distance, norm, scale, type Vec3 } from "../numeric/vec3.js";
import { type Area, areasOverlap } from "../scene/building.js";
import { areaVector, centreOf, faceNormal, piecesOf } from "../scene/scene.js";
import type { Surroundings } from "../scene/surroundings.js";
import { isWall, STAND_OFF_M } from "../scene/walls.js";

export interface Spot {
  readonly positionM: Vec3;
  /** Out of the wall. */
  readonly normal: Vec3;
}

/** The middle of a wall whose foot is in the open, with the heights that it spans. */
export interface Facade extends Spot {
  readonly bottomM: number;
  readonly topM: number;
  readonly corners: readonly Vec3[];
}

const NARROWEST_WALL_M = 3;

export function facadesWithin({ scene, groundWithin }: Surroundings, area: Area): Facade[] {
  const groundAt = groundWithin(area);
  return piecesOf(scene).flatMap(({ face, corners }) => {
    const middle = centreOf(corners);
    const [bottomM, topM] = extent(corners, ([, , z]) => z) as [number, number];
    const isWide = norm(areaVector(corners)) / 2 >= NARROWEST_WALL_M * (topM - bottomM);
    if (!isWall(scene, face) || !isWide || !areasOverlap([middle[0], middle[1], middle[0], middle[1]], area)) return [];
    // A mesh's normals may point either way.
    return [1, -1].flatMap((side) => {
      const normal = scale(faceNormal(scene, face), side);
      const [x, y] = addScaled(middle, 1, normal);
      return groundAt([x, y]) === "street" ? [{ positionM: middle, normal, bottomM, topM, corners }] : [];
    });
  });
}

function spotAt({ positionM, normal }: Facade, outM: number, z: number): Spot {
  const [x, y] = addScaled(positionM, outM, normal);
  return { positionM: [rounded(x, 2), rounded(y, 2), rounded(z, 2)], normal };
}

/** On a mast at the roof's edge, over the highest facades that lie at least `apartM` from each other. */
export function roofEdgeSpots(facades: readonly Facade[], mastM: number, count: number, apartM: number): Spot[] {
  const spots: Spot[] = [];
  const heightOf = ({ topM, bottomM }: Facade): number => topM - bottomM;
  const [usualM] = quantiles(facades.map(heightOf), [0.5]);
  for (const facade of sort(
    facades.filter((own) => heightOf(own) >= usualM),
    ({ topM }) => -topM,
  )) {
    const spot = spotAt(facade, 0.3, facade.topM + mastM);
    if (spots.length < count && spots.every(({ positionM }) => distance(positionM, spot.positionM) >= apartM))
      spots.push(spot);
  }
  return spots;
}

/** At these heights above each facade's foot, where a panel fits below its top. */
export function wallSpots(facades: readonly Facade[], heightsM: readonly number[]): Spot[] {
  return facades.flatMap((facade) =>
    heightsM
      .filter((heightM) => facade.bottomM + heightM <= facade.topM - 0.5)
      .map((heightM) => spotAt(facade, STAND_OFF_M, facade.bottomM + heightM)),
  );
}
