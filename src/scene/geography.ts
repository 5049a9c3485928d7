import proj4 from "proj4";
import type { Point2 } from "./building.js";

/** WGS 84, in degrees. */
export interface GeoPoint {
  readonly latitude: number;
  readonly longitude: number;
}

export interface LocalFrame {
  readonly toMetres: (lonLat: Point2) => Point2;
  readonly toLonLat: (pointM: Point2) => Point2;
}

export function isWithinADegree(a: GeoPoint, b: GeoPoint): boolean {
  return Math.abs(a.latitude - b.latitude) < 1 && Math.abs(a.longitude - b.longitude) < 1;
}

/** Metres east and north of an origin, by a transverse Mercator projection that is true to scale there. */
export function localFrame({ latitude, longitude }: GeoPoint): LocalFrame {
  const projection = proj4(`+proj=tmerc +lat_0=${latitude} +lon_0=${longitude} +k=1 +ellps=WGS84 +units=m`);
  return {
    toMetres: ([east, north]) => projection.forward<[number, number]>([east, north]),
    toLonLat: ([x, y]) => projection.inverse<[number, number]>([x, y]),
  };
}
