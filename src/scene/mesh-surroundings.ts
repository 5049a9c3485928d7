// A mesh does not say what is ground and what is building, so this looks down on it.
import { max, range } from "d3-array";
import { polygonContains } from "d3-polygon";
import Flatbush from "flatbush";
import { dot, type Vec3, vec3At } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap, cornersOf, type Point2 } from "./building.js";
import { centreOf, faceNormal, piecesOf, type Scene } from "./scene.js";
import { type Ground, type Outlines, type SceneSummary, type Surroundings, WALL_CLEARANCE_M } from "./surroundings.js";
import { isWall } from "./walls.js";

/** The lowest and highest surface above a place. */
type Column = readonly [bottomM: number, topM: number];

type Probe = (point: Point2) => Column | undefined;

/** Surfaces closer together than this are one, and a step this high does not part the ground. */
const STEP_M = 0.5;

/** `seesSky` tells whether any straight line leads from a point out of the scene. */
export function meshSurroundings(scene: Scene, summary: SceneSummary, seesSky: (point: Vec3) => boolean): Surroundings {
  const probe = verticalProbe(scene);
  return {
    kind: "mesh",
    scene,
    summary,
    extent: areaAround(range(scene.corners.length / 3).map((corner) => vec3At(scene.corners, corner))),
    groundHeightM: (point) => probe(point)?.[0],
    groundWithin: (area) =>
      groundSearch(
        probe,
        area,
        scene.faceMaterials.some((_, face) => isWall(scene, face)),
      ),
    enclosureOf: (point) => {
      const topM = probe([point[0], point[1]])?.[1] ?? -Infinity;
      return topM > point[2] && !seesSky(point) ? { topM } : undefined;
    },
    outlinesWithin: (area) => outlinesOf(scene, probe, area),
  };
}

function flattened(corners: readonly Vec3[]): [number, number][] {
  return corners.map(([x, y]) => [x, y]);
}

function verticalProbe(scene: Scene): Probe {
  const sheets = piecesOf(scene, (face) => !isWall(scene, face)).map(({ face, corners }) => ({
    normal: faceNormal(scene, face),
    corners,
    ring: flattened(corners),
  }));
  if (sheets.length === 0) return () => undefined;
  const boxes = new Flatbush(sheets.length);
  for (const { ring } of sheets) boxes.add(...areaAround(ring));
  boxes.finish();
  return ([x, y]) => {
    let [bottomM, topM] = [Infinity, -Infinity];
    for (const index of boxes.search(x, y, x, y)) {
      const { normal, corners, ring } = sheets[index];
      if (!polygonContains(ring, [x, y])) continue;
      const z = (dot(normal, corners[0]) - normal[0] * x - normal[1] * y) / normal[2];
      [bottomM, topM] = [Math.min(bottomM, z), Math.max(topM, z)];
    }
    return topM >= bottomM ? [bottomM, topM] : undefined;
  };
}

const SURVEY = { marginM: 60, cells: 400, finestM: 0.5 };

/**
 * Splits the surface that is open to the sky into regions without a step. One whose rim mostly drops is a roof.
 * Of the others, the largest and those that leave the survey are streets, and the rest courtyards.
 */
function groundSearch(probe: Probe, area: Area, hasWalls: boolean): (point: Point2) => Ground {
  const [west, south, east, north] = areaAround(cornersOf(area), SURVEY.marginM);
  const cellM = Math.max(SURVEY.finestM, Math.max(east - west, north - south) / SURVEY.cells);
  const [width, height] = [east - west, north - south].map((sideM) => Math.ceil(sideM / cellM) + 1);
  const columns = range(width * height).map((cell) =>
    probe([west + (cell % width) * cellM, south + Math.floor(cell / width) * cellM]),
  );
  const isOpen = (column: Column | undefined): boolean => !column || column[1] - column[0] < STEP_M;
  const topOf = (column: Column | undefined): number => column?.[1] ?? 0;
  const regionOf = new Int32Array(columns.length).fill(-1);
  const regions: { cells: number; drops: number; leaves: boolean; solid: boolean }[] = [];
  columns.forEach((column, seed) => {
    if (regionOf[seed] >= 0 || !isOpen(column)) return;
    const region = { cells: 0, drops: 0, leaves: false, solid: column !== undefined };
    regionOf[seed] = regions.push(region) - 1;
    for (const pending = [seed]; pending.length > 0; region.cells++) {
      const cell = pending.pop()!;
      const [x, y] = [cell % width, Math.floor(cell / width)];
      for (const next of [
        x > 0 ? cell - 1 : -1,
        x < width - 1 ? cell + 1 : -1,
        cell - width,
        y < height - 1 ? cell + width : -1,
      ]) {
        const riseM = topOf(columns[next]) - topOf(columns[cell]);
        if (next < 0 || (region.solid && !columns[next] && Math.abs(riseM) <= STEP_M + cellM)) region.leaves = true;
        else if (Math.abs(riseM) > STEP_M + cellM) region.drops -= Math.sign(riseM);
        else if (regionOf[next] < 0 && isOpen(columns[next]) && (columns[next] !== undefined) === region.solid) {
          regionOf[next] = regionOf[seed];
          pending.push(next);
        }
      }
    }
  });

  // Terrain may end in a cliff all round, like a roof; but it carries the buildings, if there are any.
  const largest = max(regions, ({ cells, solid }) => (solid ? cells : 0)) ?? 0;
  const carries = columns.some((column) => !isOpen(column)) || !hasWalls;
  const isGround = ({ drops, cells, solid }: (typeof regions)[number]): boolean =>
    drops <= 0 || (solid && carries && cells === largest);
  const hasGround = regions.some((region) => region.solid && isGround(region));
  const kinds = regions.map((region): Ground => {
    if (!isGround(region) || (hasGround && !region.solid)) return "built";
    return region.leaves || region.cells === largest ? "street" : "courtyard";
  });
  return ([x, y]) => {
    const own = probe([x, y]);
    const isLevelWith = (other: Column | undefined, reachM: number): boolean =>
      isOpen(other) && Math.abs(topOf(other) - topOf(own)) <= STEP_M + reachM;
    const sides = [-1, 1].flatMap((dx) =>
      [-1, 1].map((dy) => probe([x + dx * WALL_CLEARANCE_M, y + dy * WALL_CLEARANCE_M])),
    );
    if (!isOpen(own) || !sides.every((side) => isLevelWith(side, WALL_CLEARANCE_M))) return "built";
    const corner = Math.floor((y - south) / cellM) * width + Math.floor((x - west) / cellM);
    const cell = [corner, corner + 1, corner + width, corner + width + 1].find(
      (near) => regionOf[near] >= 0 && !columns[near] === !own && isLevelWith(columns[near], cellM),
    );
    return cell === undefined ? "built" : kinds[regionOf[cell]];
  };
}

/** A roof is a surface that lies above another. */
function outlinesOf(scene: Scene, probe: Probe, area: Area): Outlines {
  const pieces = piecesOf(scene).filter(({ corners }) => areasOverlap(areaAround(corners), area));
  const roofs = pieces.flatMap(({ face, corners }) => {
    const [x, y, z] = centreOf(corners);
    const heightM = z - (probe([x, y])?.[0] ?? z);
    return heightM > STEP_M && !isWall(scene, face) ? [{ rings: [flattened(corners)], heightM }] : [];
  });
  return { roofs, walls: pieces.filter(({ face }) => isWall(scene, face)).map(({ corners }) => flattened(corners)) };
}
