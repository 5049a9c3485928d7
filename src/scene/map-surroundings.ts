import { polygonContains } from "d3-polygon";
import Flatbush from "flatbush";
import type { Vec3 } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap, type Building, cornersOf, type Point2, type Ring } from "./building.js";
import type { City } from "./city.js";
import { extrude, groundFace } from "./extrude.js";
import type { Material } from "./materials.js";
import { mergeRegions, type Region } from "./polygons.js";
import { sceneOf } from "./scene.js";
import { type Enclosure, type Ground, type Surroundings, WALL_CLEARANCE_M } from "./surroundings.js";

/** Buildings on level ground, which reaches `groundMarginM` past them. */
export function mapSurroundings(
  { buildings, summary }: City,
  ground: Material | undefined,
  groundMarginM: number,
): Surroundings {
  const corners = buildings.flatMap(({ rings }) => rings[0]);
  return {
    kind: "map",
    scene: sceneOf(buildings.flatMap(extrude), ground && groundFace(areaAround(corners, groundMarginM), ground)),
    summary,
    extent: areaAround(corners),
    groundHeightM: () => (ground ? 0 : undefined),
    groundWithin: (area) => groundSearch(buildings, area),
    enclosureOf: enclosureSearch(buildings),
    outlinesWithin: (area) => {
      const roofs = buildings.filter(({ rings }) => areasOverlap(areaAround(rings[0]), area));
      return { roofs, walls: roofs.flatMap(({ rings }) => rings) };
    },
  };
}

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

// A point on a wall is outside: a hair to one side of it is.
const HAIR_M = 1e-6;
// prettier-ignore
const NUDGES = [[HAIR_M, 0], [-HAIR_M, 0], [0, HAIR_M], [0, -HAIR_M]];

function enclosureSearch(buildings: readonly Building[]): (point: Vec3) => Enclosure | undefined {
  const search = outlineSearch(buildings, ({ rings }) => rings);
  return ([x, y, z]) => {
    const around = NUDGES.map(([dx, dy]): Point2 => [x + dx, y + dy]).map((point) =>
      search(point).find(({ rings, heightM, baseM = 0 }) => z < heightM && z > baseM && outsideHoles(rings, point)),
    );
    if (!around.every(Boolean)) return undefined;
    const { name, heightM, isGuessed } = around[0]!;
    return { name, topM: heightM, isGuessed };
  };
}

// Buildings further from the area than this close no courtyard within it.
const LARGEST_BLOCK_M = 400;
// People walk under anything that starts this high.
const HEADROOM_M = 2.5;

function groundSearch(buildings: readonly Building[], area: Area): (point: Point2) => Ground {
  const reach = areaAround(cornersOf(area), LARGEST_BLOCK_M);
  const near = buildings.filter(
    ({ rings, baseM = 0 }) => baseM < HEADROOM_M && areasOverlap(areaAround(rings[0]), reach),
  );
  const search = outlineSearch(
    mergeRegions(
      near.map(({ rings }) => rings),
      WALL_CLEARANCE_M,
    ),
    (block) => block,
  );
  return (point) => {
    const blocks = search(point);
    if (blocks.length === 0) return "street";
    return blocks.some((block) => outsideHoles(block, point)) ? "built" : "courtyard";
  };
}
