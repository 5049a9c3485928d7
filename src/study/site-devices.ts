// Stations and skins, checked against the buildings.
import { antennaCount, type Station } from "../channel/station.js";
import { rounded } from "../formats/csv.js";
import { type BinaryFile, quote } from "../formats/input-error.js";
import type { Document, KeyPath } from "../formats/yaml-document.js";
import { columnMeans } from "../numeric/arrays.js";
import { degrees, radians } from "../numeric/units.js";
import { addScaled, azimuthOf, directionOf, distance, dot, scale, subtract, type Vec3 } from "../numeric/vec3.js";
import { localFrame } from "../scene/geography.js";
import type { Surroundings } from "../scene/surroundings.js";
import { nearestWall, offFaces, STAND_OFF_M } from "../scene/walls.js";
import { type CodebookSettings, slopeCodebook } from "../skin/codebook.js";
import { frameFacing, type Grid, type Panel } from "../skin/panel.js";
import type { Profile, Slope } from "../skin/profile.js";
import { LIMITS } from "./limits.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import type { Position, Scenario } from "./schema.js";
import { fixedProfile } from "./site-profiles.js";
import { seemsInDegrees, seemsSwapped } from "./site-slips.js";
import { aboveGround, NO_ORIGIN, pointsOf, positionFault, type Users } from "./site-users.js";

export interface Skin extends Panel {
  /** Its one profile, if the scenario fixes it. */
  readonly codebook: readonly Profile[];
  readonly fixed: boolean;
}

/** A skin further than this from every wall stands free, and must say where it faces. */
export const ON_WALL_M = 1;
const LEAST_GAP_M = 0.01;

function inMetres(document: ScenarioDocument, key: KeyPath, position: Position, surroundings: Surroundings): Vec3 {
  if (Array.isArray(position)) {
    if (!seemsInDegrees(surroundings, position)) return position;
    return refuse(document, key, "which seems to be in degrees. Write it as { latitude, longitude, heightM }.");
  }
  if (seemsSwapped(surroundings, [position.longitude, position.latitude]))
    refuse(
      document,
      key,
      "whose latitude and longitude seem to be swapped. Swap the two, here or in the map, whichever is wrong.",
    );
  const frame = localFrame(surroundings.summary.origin ?? refuse(document, key, NO_ORIGIN));
  return aboveGround(surroundings, frame.toMetres([position.longitude, position.latitude]), position.heightM);
}

/** Users from a file may share a mesh's room with their station. */
export function mayBeIndoors({ settings }: ScenarioDocument, { kind }: Surroundings): boolean {
  return kind === "mesh" && settings.users.file !== undefined;
}

/** The position in metres, once it is known to be free. */
function locate(
  document: ScenarioDocument,
  key: KeyPath,
  position: Position,
  surroundings: Surroundings,
  others: readonly Vec3[],
): Vec3 {
  const given = inMetres(document, key, position, surroundings);
  const fault = positionFault(surroundings, given);
  if (fault) refuse(document, key, fault);
  const point = offFaces(surroundings.scene, given, (own) => !surroundings.enclosureOf(own));
  const enclosure = mayBeIndoors(document, surroundings) ? undefined : surroundings.enclosureOf(point);
  if (enclosure) {
    const wall = nearestWall(surroundings.scene, point);
    const outside =
      wall &&
      addScaled(wall.pointM, wall.offsetM > 0 ? -STAND_OFF_M : STAND_OFF_M, wall.normal).map((value) =>
        rounded(value, 2),
      );
    const fix = `Raise it above ${rounded(enclosure.topM, 2)} m${outside ? `, or move it outside the nearest wall, to [${outside.join(", ")}]` : ""}.`;
    refuse(
      document,
      key,
      `which is ${enclosure.name ? `inside the building ${quote(enclosure.name)}` : "inside a building or under the ground"}. ${fix}`,
    );
  }
  if (others.some((other) => distance(other, point) < LEAST_GAP_M))
    refuse(document, key, "which is also the place of a user or a station. Move one of them.");
  return point;
}

export function placeStations(document: ScenarioDocument, surroundings: Surroundings, users: Users): Station[] {
  const [middleX, middleY] = columnMeans(users.positionsM, 3);
  return document.settings.stations.map(({ position, azimuthDeg, tiltDeg, ...array }, index) => {
    const positionM = locate(document, ["stations", index, "position"], position, surroundings, pointsOf(users));
    checkAntennas(document, ["stations", index], array);
    const azimuthRad =
      azimuthDeg === undefined ? azimuthOf(subtract([middleX, middleY, 0], positionM)) : radians(azimuthDeg);
    return { ...array, positionM, frame: frameFacing(azimuthRad, radians(tiltDeg)) };
  });
}

export function placeSkins(
  document: ScenarioDocument,
  surroundings: Surroundings,
  stations: readonly Station[],
  users: Users,
  phaseFiles: readonly (BinaryFile | undefined)[],
): Skin[] {
  const antennas = Math.max(...stations.map(antennaCount));
  const others = [...pointsOf(users), ...stations.map(({ positionM }) => positionM)];
  return document.settings.skins.map(({ position, columns, rows, spacingWavelengths, profile }, index) => {
    const positionM = locate(document, ["skins", index, "position"], position, surroundings, others);
    checkCouplings(document, index, { columns, rows, spacingWavelengths }, antennas);
    const panel: Panel = {
      positionM,
      frame: frameFacing(facingRad(document, index, positionM, surroundings)),
      columns,
      rows,
      spacingWavelengths,
    };
    if (profile)
      return {
        ...panel,
        codebook: [
          fixedProfile(document, index, panel, phaseFiles[index], (key, own) =>
            inMetres(document, key, own, surroundings),
          ),
        ],
        fixed: true,
      };
    return { ...panel, codebook: codebookOf(document, index, panel), fixed: false };
  });
}

export function checkAntennas(
  document: Document<unknown>,
  key: KeyPath,
  array: Parameters<typeof antennaCount>[0],
): void {
  if (antennaCount(array) <= LIMITS.antennasPerStation) return;
  const why = `so the array has ${antennaCount(array)} antennas; the limit is ${LIMITS.antennasPerStation}.`;
  refuse(document, [...key, "columns"], `${why} Use fewer columns or rows.`);
}

export function checkCouplings(
  document: Document<unknown>,
  skin: number,
  { columns, rows }: Grid,
  antennas: number,
): void {
  if (columns * rows * antennas <= LIMITS.skinCouplings) return;
  const why = `so ${columns * rows} meta-atoms face ${antennas} antennas; their product may be ${LIMITS.skinCouplings}.`;
  refuse(document, ["skins", skin, "columns"], `${why} Use fewer meta-atoms, further apart.`);
}

/** A skin's own codebook, or else the search's. */
export function codebookOf(
  document: Document<Pick<Scenario, "search"> & { skins?: readonly { codebook?: CodebookSettings }[] }>,
  skin: number,
  panel: Grid,
): Slope[] {
  const own = document.settings.skins?.[skin].codebook;
  const settings = own ?? document.settings.search.codebook;
  const [across, up] = [settings.horizontal, settings.vertical].map((axis) =>
    typeof axis === "number" ? axis : axis.length,
  );
  if (across * up > LIMITS.codewordsPerSkin) {
    const why = `which makes ${across * up} codewords; the limit is ${LIMITS.codewordsPerSkin}. Use fewer slopes.`;
    refuse(document, own ? ["skins", skin, "codebook"] : ["search", "codebook"], why);
  }
  return slopeCodebook(panel, settings);
}

function facingRad(document: ScenarioDocument, index: number, positionM: Vec3, { scene }: Surroundings): number {
  const { azimuthDeg } = document.settings.skins[index];
  const key = ["skins", index, "azimuthDeg"];
  const wall = nearestWall(scene, positionM);
  const outward = wall && Math.abs(wall.offsetM) <= ON_WALL_M ? scale(wall.normal, Math.sign(wall.offsetM)) : undefined;
  if (azimuthDeg === undefined) {
    return azimuthOf(
      outward ?? refuse(document, key, `and no wall lies within ${ON_WALL_M} m. Say where the panel faces.`),
    );
  }
  if (outward && dot(outward, directionOf(radians(azimuthDeg), 0)) < -0.5) {
    refuse(
      document,
      key,
      `so the panel faces its own wall. Use ${rounded(degrees(azimuthOf(outward)), 1)}: 0 is east and 90 is north.`,
    );
  }
  return radians(azimuthDeg);
}
