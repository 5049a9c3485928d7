// Stations and skins, checked against the buildings.
import { least } from "d3-array";
import type { Station } from "../channel/station.js";
import { rounded } from "../formats/csv.js";
import { quote } from "../formats/input-error.js";
import type { KeyPath } from "../formats/yaml-document.js";
import { columnMeans } from "../numeric/arrays.js";
import { radians } from "../numeric/units.js";
import { addScaled, directionOf, distance, dot, normalise, subtract, type Vec3 } from "../numeric/vec3.js";
import type { City } from "../scene/city.js";
import { buildingSearch, nearestWall, type WallSpot } from "../scene/ground-plan.js";
import { slopeCodebook } from "../skin/codebook.js";
import { type Panel, uprightFrame } from "../skin/panel.js";
import { MIRROR, type Slope, slopeBetween } from "../skin/profile.js";
import { LIMITS } from "./limits.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import { pointsOf, positionCheck, type Users } from "./site-users.js";

export interface Skin extends Panel {
  /** Its one profile, if the scenario fixes it. */
  readonly codebook: readonly Slope[];
  readonly fixed: boolean;
}

/** A skin further than this from every wall stands free, and must say where it faces. */
const ON_WALL_M = 1;
const STAND_OFF_M = 0.05;
const LEAST_GAP_M = 0.01;

function azimuthRadOf({ outward }: WallSpot): number {
  return Math.atan2(outward[1], outward[0]);
}

function checkPosition(
  document: ScenarioDocument,
  key: KeyPath,
  position: Vec3,
  city: City,
  others: readonly Vec3[],
): void {
  const fault = positionCheck(document, city)(position);
  if (fault) refuse(document, key, fault);
  const building = buildingSearch(city.buildings)(position);
  if (building) {
    const { point, outward } = nearestWall(building, [position[0], position[1]]);
    const outside = [...point.map((value, axis) => rounded(value + STAND_OFF_M * outward[axis], 2)), position[2]];
    const fix = `Raise it above ${rounded(building.heightM, 2)} m, or move it outside the nearest wall, to [${outside.join(", ")}].`;
    refuse(document, key, `which is inside the building ${quote(building.name)}. ${fix}`);
  }
  if (others.some((other) => distance(other, position) < LEAST_GAP_M)) {
    refuse(document, key, "which is also the place of a user or a station. Move one of them.");
  }
}

export function placeStations(document: ScenarioDocument, city: City, users: Users): Station[] {
  const [middleX, middleY] = columnMeans(users.positionsM, 3);
  return document.settings.stations.map(({ position, azimuthDeg, ...array }, index) => {
    checkPosition(document, ["stations", index, "position"], position, city, pointsOf(users));
    if (array.columns * array.rows > LIMITS.antennasPerStation) {
      const why = `so the array has ${array.columns * array.rows} antennas; the limit is ${LIMITS.antennasPerStation}.`;
      refuse(document, ["stations", index, "columns"], `${why} Use fewer columns or rows.`);
    }
    const azimuthRad =
      azimuthDeg === undefined ? Math.atan2(middleY - position[1], middleX - position[0]) : radians(azimuthDeg);
    return { ...array, positionM: position, frame: uprightFrame(azimuthRad) };
  });
}

export function placeSkins(document: ScenarioDocument, city: City, stations: readonly Station[], users: Users): Skin[] {
  const antennas = Math.max(...stations.map(({ columns, rows }) => columns * rows));
  const others = [...pointsOf(users), ...stations.map(({ positionM }) => positionM)];
  return document.settings.skins.map(({ position, columns, rows, spacingWavelengths, profile, codebook }, index) => {
    checkPosition(document, ["skins", index, "position"], position, city, others);
    if (columns * rows * antennas > LIMITS.skinCouplings) {
      const why = `so ${columns * rows} meta-atoms face ${antennas} antennas; their product may be ${LIMITS.skinCouplings}.`;
      refuse(document, ["skins", index, "columns"], `${why} Use fewer meta-atoms, further apart.`);
    }
    const panel: Panel = {
      positionM: position,
      frame: uprightFrame(facingRad(document, index, city)),
      columns,
      rows,
      spacingWavelengths,
    };
    if (profile) return { ...panel, codebook: [fixedSlope(document, index, panel)], fixed: true };

    const settings = codebook ?? document.settings.search.codebook;
    const [across, up] = [settings.horizontal, settings.vertical].map((axis) =>
      typeof axis === "number" ? axis : axis.length,
    );
    if (across * up > LIMITS.codewordsPerSkin) {
      const key = codebook ? ["skins", index, "codebook"] : ["search", "codebook"];
      refuse(
        document,
        key,
        `which makes ${across * up} codewords; the limit is ${LIMITS.codewordsPerSkin}. Use fewer slopes.`,
      );
    }
    return { ...panel, codebook: slopeCodebook(panel, settings), fixed: false };
  });
}

function facingRad(document: ScenarioDocument, index: number, city: City): number {
  const { position, azimuthDeg } = document.settings.skins[index];
  const key = ["skins", index, "azimuthDeg"];
  const walls = city.buildings
    .filter(({ heightM }) => heightM > position[2])
    .map((building) => nearestWall(building, [position[0], position[1]]));
  const wall = least(
    walls.filter(({ distanceM }) => distanceM <= ON_WALL_M),
    (spot) => spot.distanceM,
  );
  if (azimuthDeg === undefined) {
    return wall
      ? azimuthRadOf(wall)
      : refuse(document, key, `and no wall lies within ${ON_WALL_M} m. Say where the panel faces.`);
  }
  const ahead = addScaled(position, 2 * STAND_OFF_M + (wall?.distanceM ?? 0), directionOf(radians(azimuthDeg), 0));
  if (wall && buildingSearch(city.buildings)(ahead)) {
    const outwardDeg = rounded(azimuthRadOf(wall) / radians(1), 1);
    refuse(document, key, `so the panel faces its own wall. Use ${outwardDeg}: 0 is east and 90 is north.`);
  }
  return radians(azimuthDeg);
}

function fixedSlope(document: ScenarioDocument, index: number, panel: Panel): Slope {
  const { profile } = document.settings.skins[index];
  if (typeof profile !== "object") return MIRROR;
  if (!profile.from) return { horizontal: profile.horizontal ?? 0, vertical: profile.vertical ?? 0 };
  const [from, to] = (["from", "to"] as const).map((end) => {
    const aim = profile[end]!;
    const direction = Array.isArray(aim)
      ? normalise(subtract(aim, panel.positionM))
      : directionOf(radians(aim.azimuthDeg), radians(aim.elevationDeg));
    if (dot(direction, panel.frame.normal) > 0) return direction;
    return refuse(
      document,
      ["skins", index, "profile", end],
      "which is not in front of the panel. Give it as seen from the skin.",
    );
  });
  return slopeBetween(panel, from, to);
}
