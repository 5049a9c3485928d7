// Where a device lands when it is put at a place.
import { least, max } from "d3-array";
import { polygonContains } from "d3-polygon";
import { rounded } from "../../formats/csv.js";
import { degrees } from "../../numeric/units.js";
import { addScaled, azimuthOf, dot, subtract, type Vec3 } from "../../numeric/vec3.js";
import { STAND_OFF_M } from "../../scene/walls.js";
import type { Backdrop, Wall } from "../../study/backdrop.js";

export interface Pose {
  readonly positionM: Vec3;
  readonly azimuthDeg: number;
}

const EDGE_GAP_M = 0.5;
const MAST_M = 2;

function within(value: number, low: number, high: number): number {
  return high - low < 2 * EDGE_GAP_M
    ? (low + high) / 2
    : Math.min(high - EDGE_GAP_M, Math.max(low + EDGE_GAP_M, value));
}

function inMillimetres([x, y, z]: Vec3): Vec3 {
  return [rounded(x, 3), rounded(y, 3), rounded(z, 3)];
}

function spotOn({ from, to, normal, bottomM, topM }: Wall, point: Vec3): Vec3 {
  const lengthM = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const along: Vec3 = [(to[0] - from[0]) / lengthM, (to[1] - from[1]) / lengthM, 0];
  const start: Vec3 = [...from, within(point[2], bottomM, topM)];
  return addScaled(
    addScaled(start, within(dot(subtract(point, start), along), 0, lengthM), along),
    STAND_OFF_M,
    normal,
  );
}

/** The height of the highest roof over a place, if there is one. */
function roofM({ outlines }: Backdrop, [x, y]: Vec3): number | undefined {
  const holds = (ring: readonly unknown[]): boolean => polygonContains(ring as [number, number][], [x, y]);
  const above = outlines.roofs.filter(({ rings: [outline, ...holes] }) => holds(outline) && !holes.some(holds));
  return max(above, ({ heightM }) => heightM);
}

/** On the nearest wall, facing out of it. Undefined if there is no wall. */
export function skinPose({ walls }: Backdrop, point: Vec3): Pose | undefined {
  const wall = least(walls, (own) => {
    const [dx, dy, dz] = subtract(spotOn(own, point), point);
    // The pointer gives the place; the height is only a wish.
    return Math.hypot(dx, dy, 0.1 * dz);
  });
  return (
    wall && { positionM: inMillimetres(spotOn(wall, point)), azimuthDeg: rounded(degrees(azimuthOf(wall.normal)), 2) }
  );
}

/** Lifted on to a mast, if it would be inside a building. */
export function stationPlace(backdrop: Backdrop, point: Vec3): Vec3 {
  const topM = roofM(backdrop, point) ?? -Infinity;
  return inMillimetres([rounded(point[0], 1), rounded(point[1], 1), point[2] > topM ? point[2] : topM + MAST_M]);
}
