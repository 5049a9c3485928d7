// Every place on a scene's walls where a panel fits.
import { extent, range, sum } from "d3-array";
import { rounded } from "../formats/csv.js";
import { pow } from "../numeric/elementary.js";
import { degrees, radians } from "../numeric/units.js";
import { addScaled, azimuthOf, dot, scale, type Vec3 } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap, isWithin } from "../scene/building.js";
import { faceNormal, piecesOf } from "../scene/scene.js";
import { guessedHeightBehindM, type Surroundings } from "../scene/surroundings.js";
import { isAcrossPiece, isWall, STAND_OFF_M } from "../scene/walls.js";
import { frameFacing, type Panel } from "../skin/panel.js";

/** Rounded as a scenario file gives them. */
export interface WallSite extends Pick<Panel, "positionM" | "frame"> {
  readonly azimuthDeg: number;
}

export interface SiteRules {
  readonly sizeM: number;
  /** Of the panel's centre, above the ground. */
  readonly heightsM: readonly [number, number];
  readonly allow: readonly Area[];
  readonly forbid: readonly Area[];
}

const LEAST_STEP_M = 2;
const MOST_COLUMNS = 4000;
/** Each height tried is this many times the one below. */
const HEIGHT_STEP = 1.6;
const EDGE_MARGIN_M = 0.1;
/** Above this share of a guessed height there may be no wall. */
const TRUSTED_SHARE = 2 / 3;

/** Some may lie indoors, or inside another building. No station reaches those. */
export function wallSites(surroundings: Surroundings, rules: SiteRules): WallSite[] {
  const { scene, kind, groundHeightM } = surroundings;
  const { sizeM, heightsM, allow, forbid } = rules;
  const walls = piecesOf(scene, (face) => isWall(scene, face))
    .filter(({ corners }) => allow.some((area) => areasOverlap(areaAround(corners, 2 * STAND_OFF_M), area)))
    .map(({ face, corners }) => {
      const normal = faceNormal(scene, face);
      const { across } = frameFacing(azimuthOf(normal));
      return { corners, normal, across, spanM: extent(corners, (corner) => dot(corner, across)) as [number, number] };
    });
  const stepM = Math.max(LEAST_STEP_M, sum(walls, ({ spanM }) => spanM[1] - spanM[0]) / MOST_COLUMNS);
  const halfM = sizeM / 2 + EDGE_MARGIN_M;
  const ladderM = [
    ...range(12)
      .map((rung) => heightsM[0] + 2.5 * (pow(HEIGHT_STEP, rung) - 1))
      .filter((heightM) => heightM < heightsM[1]),
    heightsM[1],
  ];

  return walls.flatMap(({ corners, normal, across, spanM: [leftM, rightM] }) => {
    const roomM = rightM - leftM - 2.02 * halfM;
    if (roomM < 0) return [];
    const steps = Math.round(roomM / stepM);
    const roofM = Math.max(...corners.map(([, , z]) => z));
    return range(steps + 1).flatMap((step) => {
      const alongM = (leftM + rightM) / 2 + (steps === 0 ? 0 : roomM * (step / steps - 0.5));
      const [x, y] = addScaled(corners[0], alongM - dot(corners[0], across), across);
      const groundM = groundHeightM([x, y]) ?? 0;
      const guessedM = guessedHeightBehindM(surroundings, [x, y, roofM - EDGE_MARGIN_M], normal) ?? Infinity;
      const topM = Math.min(roofM - 1.01 * halfM, Math.max(TRUSTED_SHARE * guessedM - halfM, groundM + heightsM[0]));
      const levelsM = [...ladderM.map((heightM) => groundM + heightM).filter((z) => z < topM - sizeM), topM];
      const fits = (z: number): boolean =>
        z - groundM >= heightsM[0] - 1e-9 &&
        z - groundM <= heightsM[1] + 1e-9 &&
        [-halfM, halfM].every((sideM) =>
          [-halfM, halfM].every((riseM) => isAcrossPiece(corners, normal, addScaled([x, y, z + riseM], sideM, across))),
        );
      // A mesh's normals may point either way.
      return levelsM.filter(fits).flatMap((z) =>
        (kind === "mesh" ? [1, -1] : [1]).flatMap((side): WallSite[] => {
          // A wall may lean a little, and the panel stays upright.
          const onWall = addScaled([x, y, z], dot(normal, corners[0]) - dot(normal, [x, y, z]), normal);
          const positionM = addScaled(onWall, side * STAND_OFF_M, normal).map((valueM) =>
            rounded(valueM, 3),
          ) as unknown as Vec3;
          const azimuthDeg = rounded(degrees(azimuthOf(scale(normal, side))), 3);
          const isAllowed =
            allow.some((area) => isWithin(positionM, area)) && !forbid.some((area) => isWithin(positionM, area));
          return isAllowed ? [{ positionM, azimuthDeg, frame: frameFacing(radians(azimuthDeg)) }] : [];
        }),
      );
    });
  });
}
