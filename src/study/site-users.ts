import { InputError, quote } from "../formats/input-error.js";
import { readPointList } from "../formats/point-list.js";
import { type Vec3, vec3At } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap } from "../scene/building.js";
import type { City } from "../scene/city.js";
import { buildingSearch, groundSearch } from "../scene/ground-plan.js";
import { spreadUsers } from "../scene/users.js";
import { LIMITS } from "./limits.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import type { TextOpener } from "./site.js";

export interface Users {
  /** [points, 3] */
  readonly positionsM: Float64Array;
  readonly area: Area;
  /** Grid points in closed courtyards. They are users only if the scenario asks. */
  readonly inCourtyards: number;
  /** Points from a file that lie inside a building. They stay, with no path. */
  readonly indoors: number;
}

export function pointsOf({ positionsM }: Pick<Users, "positionsM">): Vec3[] {
  return Array.from({ length: positionsM.length / 3 }, (_, point) => vec3At(positionsM, point));
}

/** Gives what is wrong with a position as such, if anything. */
export function positionCheck(document: ScenarioDocument, city: City): (point: Vec3) => string | undefined {
  const corners = city.buildings.flatMap(({ rings }) => rings[0]);
  const [west, south, east, north] = areaAround(corners).map(Math.round);
  const near = areaAround(corners, LIMITS.distanceFromSceneM);
  return ([x, y, z]) => {
    if (z <= 0 && document.settings.scene.ground !== "none")
      return "which is not above the ground. Give z as a height in metres, such as 1.5.";
    if (areasOverlap([x, y, x, y], near) && Math.abs(z) <= LIMITS.distanceFromSceneM) return undefined;
    return `which is far from the buildings, at x ${west} to ${east} and y ${south} to ${north}. Give local metres.`;
  };
}

export async function placeUsers(document: ScenarioDocument, city: City, openText: TextOpener): Promise<Users> {
  const { file, heightM } = document.settings.users;
  if (file === undefined) return spreadOverArea(document, city);

  const source = await openText(["users", "file"], file);
  const list = readPointList(source);
  if (list.lines.length > LIMITS.points) {
    refuse(
      document,
      ["users", "file"],
      `which has ${list.lines.length} points; the limit is ${LIMITS.points}. Split it.`,
    );
  }
  const positionsM = list.positionsM.map((value) => (Number.isNaN(value) ? heightM : value));
  const points = pointsOf({ positionsM });
  const faultOf = positionCheck(document, city);
  points.forEach((point, row) => {
    const fault = faultOf(point);
    if (fault)
      throw new InputError({ file: source.name, line: list.lines[row] }, `the point is ${quote(point)}, ${fault}`);
  });
  const indoors = points.filter(buildingSearch(city.buildings)).length;
  if (indoors === points.length) {
    const problem = `the point ${quote(points[0])} is inside a building, like every other in the file.`;
    throw new InputError(
      { file: source.name, line: list.lines[0] },
      `${problem} List outdoor points, in the map's local metres.`,
    );
  }
  return { positionsM, area: areaAround(points), inCourtyards: 0, indoors };
}

function spreadOverArea(document: ScenarioDocument, city: City): Users {
  const { count, heightM, courtyards, ...users } = document.settings.users;
  const area = users.area ?? areaAround(city.buildings.flatMap(({ rings }) => rings[0]));
  const faultOf = positionCheck(document, city);
  const fault = faultOf([area[0], area[1], heightM]) ?? faultOf([area[2], area[3], heightM]);
  if (fault) refuse(document, ["users", "area"], fault);

  const { points, inCourtyards } = spreadUsers(area, count, groundSearch(city.buildings, area), courtyards);
  if (points.length === 0) {
    const fix = inCourtyards > 0 ? "Only closed courtyards are open: set users.courtyards to true, or take" : "Take";
    refuse(document, ["users", "area"], `so there is no outdoor point to put a user on. ${fix} in some streets.`);
  }
  return {
    positionsM: Float64Array.from(points.flatMap((point) => [...point, heightM])),
    area,
    inCourtyards,
    indoors: 0,
  };
}
