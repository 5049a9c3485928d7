import { asText, type BinaryFile, InputError, quote } from "../formats/input-error.js";
import { readPointList } from "../formats/point-list.js";
import { type Vec3, vec3At } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap, cornersOf, type Point2 } from "../scene/building.js";
import { localFrame } from "../scene/geography.js";
import type { Surroundings } from "../scene/surroundings.js";
import { spreadUsers } from "../scene/users.js";
import { LIMITS } from "./limits.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import { seemScaled, seemsInDegrees, seemsSwapped } from "./site-slips.js";

export interface Users {
  /** [points, 3] */
  readonly positionsM: Float64Array;
  readonly area: Area;
  /** Grid points in closed courtyards. They are users only if the scenario asks. */
  readonly inCourtyards: number;
  /** Points from a file that lie inside a building of a map. They stay. */
  readonly indoors: number;
}

export const NO_ORIGIN = "but the scene is not tied to the globe. Set scene.origin, or give local metres.";

/** Clear of the tallest building, and below a handset's height in millimetres. */
const HIGHEST_ON_MAP_M = 1200;

export function pointsOf({ positionsM }: Pick<Users, "positionsM">): Vec3[] {
  return Array.from({ length: positionsM.length / 3 }, (_, point) => vec3At(positionsM, point));
}

/** That high above the ground, or above z = 0 where there is none. */
export function aboveGround({ groundHeightM }: Surroundings, point: Point2, heightM: number): Vec3 {
  return [...point, (groundHeightM(point) ?? 0) + heightM];
}

/** What is wrong with a position as such, if anything. */
export function positionFault({ kind, extent, groundHeightM }: Surroundings, [x, y, z]: Vec3): string | undefined {
  if (
    !areasOverlap(areaAround([[x, y]], LIMITS.distanceFromSceneM), extent) ||
    !(Math.abs(z) <= LIMITS.distanceFromSceneM)
  ) {
    const [west, south, east, north] = extent.map(Math.round);
    return `which is far from the buildings, at x ${west} to ${east} and y ${south} to ${north} in local metres. Check its unit and order.`;
  }
  if (kind === "map" && z > HIGHEST_ON_MAP_M)
    return `which is over ${HIGHEST_ON_MAP_M} m high. Give z in metres above the ground, not in millimetres or above the sea.`;
  const isBuried = kind === "map" && z <= (groundHeightM([x, y]) ?? -Infinity);
  return isBuried ? "which is not above the ground. Give z as a height in metres, such as 1.5." : undefined;
}

export function placeUsers(
  document: ScenarioDocument,
  surroundings: Surroundings,
  file: BinaryFile | undefined,
): Users {
  if (!file) return spreadOverArea(document, surroundings);
  const { values, lines, inDegrees, statesUnit } = readPointList(asText(file));
  const refuseRow = (row: number, why: string): never => {
    const written = vec3At(values, row).filter((value) => !Number.isNaN(value));
    throw new InputError({ file: file.name, line: lines[row] }, `the point is ${quote(written)}, ${why}`);
  };
  const { origin } = surroundings.summary;
  const frame = inDegrees ? localFrame(origin ?? refuseRow(0, `in degrees, ${NO_ORIGIN}`)) : undefined;
  const given = pointsOf({ positionsM: values });
  if (inDegrees && seemsSwapped(surroundings, [values[0], values[1]]))
    refuseRow(
      0,
      "whose latitude and longitude seem to be swapped. Swap the two, here or in the map, whichever is wrong.",
    );
  if (!inDegrees && !statesUnit) {
    const confirm = 'If they are metres, call the first "x (m)".';
    if (given.every((point) => seemsInDegrees(surroundings, point)))
      refuseRow(0, `which seems to be in degrees. Call the columns longitude and latitude. ${confirm}`);
    if (seemScaled(surroundings, given))
      refuseRow(
        0,
        `and the points seem to be in centimetres or millimetres. Give each column its unit, as in "x (cm)". ${confirm}`,
      );
  }
  const points = given.map(([x, y, z], row): Vec3 => {
    if (frame && Math.abs(y) > 90) refuseRow(row, "whose latitude is past 90°. Swap the two columns.");
    const place = frame?.toMetres([x, y]) ?? [x, y];
    const point: Vec3 = Number.isNaN(z)
      ? aboveGround(surroundings, place, document.settings.users.heightM)
      : [...place, z];
    const fault = positionFault(surroundings, point);
    return fault ? refuseRow(row, fault) : point;
  });
  // A mesh may well be a room.
  const indoors = surroundings.kind === "map" ? points.filter(surroundings.enclosureOf).length : 0;
  if (indoors === points.length && !document.settings.propagation.transmission) {
    refuseRow(
      0,
      "which is inside a building, like every other in the file. List outdoor points, in the map's local metres.",
    );
  }
  const positionsM = values.map((_, i) => points[Math.floor(i / 3)][i % 3]);
  return { positionsM, area: areaAround(points), inCourtyards: 0, indoors };
}

function spreadOverArea(document: ScenarioDocument, surroundings: Surroundings): Users {
  const { count, heightM, courtyards, area = surroundings.extent } = document.settings.users;
  const fault =
    positionFault(surroundings, [area[0], area[1], heightM]) ??
    positionFault(surroundings, [area[2], area[3], heightM]);
  if (fault) refuse(document, ["users", "area"], fault);
  if (cornersOf(area).every((corner) => seemsInDegrees(surroundings, corner)))
    refuse(document, ["users", "area"], "which seems to be in degrees. Give it in local metres.");

  const { points, inCourtyards } = spreadUsers(area, count, surroundings.groundWithin(area), courtyards);
  if (points.length === 0) {
    const fix = inCourtyards > 0 ? "Only closed courtyards are open: set users.courtyards to true, or take" : "Take";
    refuse(
      document,
      ["users", "area"],
      `so there is no outdoor point to put a user on. ${fix} in some streets, or list points in users.file.`,
    );
  }
  return {
    positionsM: Float64Array.from(points.flatMap((point) => aboveGround(surroundings, point, heightM))),
    area,
    inCourtyards,
    indoors: 0,
  };
}
