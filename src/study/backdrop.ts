// What there is to draw of a scene, and the walls that a skin can be put on.
import { greatest, least, median, range } from "d3-array";
import { facadesWithin } from "../design/siting.js";
import { cross, dot, normalise, subtract, type Vec3 } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap, cornersOf, type Point2 } from "../scene/building.js";
import { piecesOf } from "../scene/scene.js";
import type { Outlines, Surroundings } from "../scene/surroundings.js";
import type { Users } from "./site-users.js";

export interface Wall {
  readonly from: Point2;
  readonly to: Point2;
  /** Towards the street. */
  readonly normal: Vec3;
  readonly bottomM: number;
  readonly topM: number;
}

export interface Backdrop {
  /** The users' area. */
  readonly area: Area;
  /** The median of their heights. */
  readonly usersHeightM: number;
  readonly outlines: Outlines;
  readonly walls: readonly Wall[];
  /** [triangles, 3, 3], from the middle of the area. */
  readonly trianglesM: Float32Array;
  readonly attribution?: string;
}

/** Of the area's longer side: how far around it the scene is shown. */
const SURROUNDING_SHARE = 0.75;

export function backdropOf(surroundings: Surroundings, { area, positionsM }: Users): Backdrop {
  const [west, south, east, north] = area;
  const shown = areaAround(cornersOf(area), Math.max(30, SURROUNDING_SHARE * Math.max(east - west, north - south)));
  const { scene, summary } = surroundings;
  const middleM: Vec3 = [(west + east) / 2, (south + north) / 2, 0];
  const triangles = piecesOf(scene, (face) => face !== scene.endlessFace)
    .filter(({ corners }) => areasOverlap(areaAround(corners), shown))
    .flatMap(({ corners }) => range(2, corners.length).flatMap((i) => [corners[0], corners[i - 1], corners[i]]));
  const walls = facadesWithin(surroundings, shown).map(({ corners, normal, bottomM, topM }): Wall => {
    const along = normalise(cross([0, 0, 1], normal));
    const [from, to] = [least, greatest].map((pick): Point2 => {
      const [x, y] = pick(corners, (corner: Vec3) => dot(corner, along))!;
      return [x, y];
    });
    return { from, to, normal, bottomM, topM };
  });
  return {
    area,
    usersHeightM: median(positionsM.filter((_, at) => at % 3 === 2))!,
    outlines: surroundings.outlinesWithin(shown),
    walls,
    trianglesM: Float32Array.from(triangles.flatMap((corner) => subtract(corner, middleM))),
    attribution: summary.attribution,
  };
}
