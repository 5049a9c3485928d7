// Positions that seem to be in another unit or order than the scenario takes them in.
import type { Vec3 } from "../numeric/vec3.js";
import { type Area, areaAround, areasOverlap, cornersOf, type Point2 } from "../scene/building.js";
import { isWithinADegree, localFrame } from "../scene/geography.js";
import type { Surroundings } from "../scene/surroundings.js";

const NEAR_M = 200;
/** Half a metre in centimetres. */
const LEAST_SCALED_HEIGHT = 50;

function isNear(extent: Area, point: readonly number[], marginM: number = NEAR_M): boolean {
  return areasOverlap(areaAround([point]), areaAround(cornersOf(extent), marginM));
}

function isOnMap({ summary: { origin }, extent }: Surroundings, [longitude, latitude]: Point2): boolean {
  if (!origin || Math.abs(latitude) > 90 || !isWithinADegree(origin, { latitude, longitude })) return false;
  return isNear(extent, localFrame(origin).toMetres([longitude, latitude]));
}

/** Whether degrees that miss the scene would meet it the other way round. */
export function seemsSwapped(surroundings: Surroundings, [longitude, latitude]: Point2): boolean {
  return !isOnMap(surroundings, [longitude, latitude]) && isOnMap(surroundings, [latitude, longitude]);
}

/** Whether x and y are the scene's own longitude and latitude, in either order. Degrees have many decimals. */
export function seemsInDegrees(surroundings: Surroundings, [x, y]: readonly number[]): boolean {
  const isFine = [x, y].some((value) => Number(value.toFixed(1)) !== value);
  return isFine && (isOnMap(surroundings, [x, y]) || isOnMap(surroundings, [y, x]));
}

/** Whether most points miss the scene, but all would meet it as centimetres or millimetres. z may be NaN. */
export function seemScaled({ extent }: Surroundings, points: readonly Vec3[]): boolean {
  return (
    !points.some(([, , z]) => z < LEAST_SCALED_HEIGHT) &&
    points.filter((point) => !isNear(extent, point)).length > points.length / 2 &&
    [100, 1000].some((perM) => points.every(([x, y]) => isNear(extent, [x / perM, y / perM], NEAR_M / 10)))
  );
}
