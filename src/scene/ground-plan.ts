import { least } from "d3-array";
import { polygonContains } from "d3-polygon";
import Flatbush from "flatbush";
import type { Vec3 } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap, type Building, type Point2, type Ring } from "./building.js";
import { mergeRegions, type Region } from "./polygons.js";

/** Generated users keep this far from walls. Gaps narrower than twice this do not open a courtyard. */
const WALL_CLEARANCE_M = 0.25;

export type Ground = "street" | "courtyard" | "built";

function ringHolds(ring: Ring, point: Point2): boolean {
  return polygonContains(ring as [number, number][], point as [number, number]);
}

/** Finds the items whose outlines hold a point. */
function outlineSearch<Item>(items: readonly Item[], regionOf: (item: Item) => Region): (point: Point2) => Item[] {
  if (items.length === 0) return () => [];
  const boxes = new Flatbush(items.length);
  for (const item of items) boxes.add(...areaAround(regionOf(item)[0]));
  boxes.finish();
  return (point) =>
    boxes
      .search(...point, ...point)
      .map((index) => items[index])
      .filter((item) => ringHolds(regionOf(item)[0], point));
}

function outsideHoles(region: Region, point: Point2): boolean {
  return !region.slice(1).some((hole) => ringHolds(hole, point));
}

/** Finds the building that a point lies in, if any. */
export function buildingSearch(buildings: readonly Building[]): (point: Vec3) => Building | undefined {
  const search = outlineSearch(buildings, ({ rings }) => rings);
  const holds = (building: Building, [x, y, z]: Vec3): boolean =>
    z < building.heightM && outsideHoles(building.rings, [x, y]) && nearestWall(building, [x, y]).distanceM > 1e-7;
  return (point) => search([point[0], point[1]]).find((building) => holds(building, point));
}

export interface WallSpot {
  readonly point: Point2;
  /** The wall's unit normal, out of the building. */
  readonly outward: Point2;
  readonly distanceM: number;
}

export function nearestWall({ rings }: Building, [x, y]: Point2): WallSpot {
  const spots = rings.flatMap((ring) =>
    ring.map(([x0, y0], i): WallSpot => {
      const [x1, y1] = ring[(i + 1) % ring.length];
      const lengthM = Math.hypot(x1 - x0, y1 - y0);
      const [dx, dy] = [(x1 - x0) / lengthM, (y1 - y0) / lengthM];
      const alongM = Math.max(0, Math.min(lengthM, (x - x0) * dx + (y - y0) * dy));
      const point: Point2 = [x0 + alongM * dx, y0 + alongM * dy];
      return { point, outward: [dy, -dx], distanceM: Math.hypot(x - point[0], y - point[1]) };
    }),
  );
  return least(spots, (spot) => spot.distanceM)!;
}

// Buildings further from the area than this close no courtyard within it.
const LARGEST_BLOCK_M = 400;

/** Tells streets from closed courtyards and from buildings, within an area. */
export function groundSearch(buildings: readonly Building[], area: Area): (point: Point2) => Ground {
  const surroundings = areaAround([area.slice(0, 2), area.slice(2)], LARGEST_BLOCK_M);
  const near = buildings
    .map(({ rings }) => rings)
    .filter(([outline]) => areasOverlap(areaAround(outline), surroundings));
  const search = outlineSearch(mergeRegions(near, WALL_CLEARANCE_M), (block) => block);
  return (point) => {
    const blocks = search(point);
    if (blocks.length === 0) return "street";
    return blocks.some((block) => outsideHoles(block, point)) ? "built" : "courtyard";
  };
}
