import type { Material } from "./materials.js";

export type Point2 = readonly [x: number, y: number];

/** A closed outline whose last corner does not repeat its first. */
export type Ring = readonly Point2[];

export type Area = readonly [west: number, south: number, east: number, north: number];

/** An upright prism, in local metres. */
export interface Building {
  readonly name: string;
  /** The outline, anticlockwise, then its holes, clockwise. */
  readonly rings: readonly Ring[];
  /** The underside's height above the ground; 0 if absent. */
  readonly baseM?: number;
  /** The roof's height above the ground. */
  readonly heightM: number;
  /** Whether the map gave neither a height nor levels. */
  readonly isGuessed?: boolean;
  readonly material: Material;
}

/** The smallest area that holds the points, grown by a margin. */
export function areaAround(points: Iterable<readonly number[]>, marginM: number = 0): Area {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    west = Math.min(west, x);
    south = Math.min(south, y);
    east = Math.max(east, x);
    north = Math.max(north, y);
  }
  return [west - marginM, south - marginM, east + marginM, north + marginM];
}

/** The south-west and north-east corners. */
export function cornersOf([west, south, east, north]: Area): Point2[] {
  return [
    [west, south],
    [east, north],
  ];
}

export function areasOverlap(a: Area, b: Area): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

export function isWithin([x, y]: readonly number[], area: Area): boolean {
  return areasOverlap([x, y, x, y], area);
}
