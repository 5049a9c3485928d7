// Where a skin goes, in the terms of whoever puts it up.
import { rounded } from "../formats/csv.js";
import { degrees } from "../numeric/units.js";
import { addScaled, azimuthOf, dot, type Vec3 } from "../numeric/vec3.js";
import { type GeoPoint, localFrame } from "../scene/geography.js";
import { wallSpanAt } from "../scene/wall-span.js";
import type { Panel } from "../skin/panel.js";
import { ON_WALL_M } from "../study/site-devices.js";
import type { Site } from "../study/site.js";

export interface Mounting {
  /** From 1. */
  readonly number: number;
  readonly panel: Panel;
  readonly pitchM: number;
  readonly widthM: number;
  readonly heightM: number;
  readonly onGlobe?: GeoPoint;
  /** Without ground, the next two are above z = 0. */
  readonly hasGround: boolean;
  readonly centreHeightM: number;
  readonly lowerEdgeHeightM: number;
  /** From +x towards +y. */
  readonly azimuthDeg: number;
  /** Clockwise from north, which is +y. */
  readonly bearingDeg: number;
  readonly wall?: WallPlace;
}

/** Left and right are those of someone who faces the wall. */
interface WallPlace {
  readonly nearestEnd: "left" | "right";
  readonly fromEndM: number;
  /** The nearest end, and the point behind the panel's centre. */
  readonly tapeM: readonly [Vec3, Vec3];
  readonly lengthM: number;
  readonly gapM: number;
  /** Positive if the panel's face is turned to the right. */
  readonly turnDeg: number;
}

const GEOJSON_VERSION = 1;

export function mountingOf(site: Site, panel: Panel, number: number): Mounting {
  const { summary, groundHeightM } = site.surroundings;
  const [x, y, z] = panel.positionM;
  const pitchM = panel.spacingWavelengths * site.model.wavelengthM;
  const lonLat = summary.origin && localFrame(summary.origin).toLonLat([x, y]);
  const groundM = groundHeightM([x, y]);
  const centreHeightM = z - (groundM ?? 0);
  const azimuthDeg = degrees(azimuthOf(panel.frame.normal));
  return {
    number,
    panel,
    pitchM,
    widthM: panel.columns * pitchM,
    heightM: panel.rows * pitchM,
    onGlobe: lonLat && { longitude: lonLat[0], latitude: lonLat[1] },
    hasGround: groundM !== undefined,
    centreHeightM,
    lowerEdgeHeightM: centreHeightM - (panel.rows * pitchM) / 2,
    azimuthDeg,
    bearingDeg: rounded(450 - azimuthDeg, 2) % 360,
    wall: wallPlaceOf(site, panel),
  };
}

function wallPlaceOf({ surroundings }: Site, { positionM, frame }: Panel): WallPlace | undefined {
  const span = wallSpanAt(surroundings.scene, positionM, ON_WALL_M);
  if (!span) return undefined;
  const { pointM, gapM, right, leftM, rightM } = span;
  const isLeft = leftM <= rightM;
  return {
    nearestEnd: isLeft ? "left" : "right",
    fromEndM: Math.min(leftM, rightM),
    tapeM: [addScaled(pointM, isLeft ? -leftM : rightM, right), pointM],
    lengthM: leftM + rightM,
    gapM,
    turnDeg: degrees(Math.atan2(dot(frame.normal, right), dot(frame.across, right))),
  };
}

/** A point for each skin's centre. */
export function sitesGeoJson({ surroundings }: Site, mountings: readonly Mounting[]): string {
  const { origin, attribution } = surroundings.summary;
  const features = mountings.map(({ number, panel, onGlobe, wall, ...mounting }) => {
    const [x, y, z] = panel.positionM;
    const { widthM, heightM, centreHeightM, lowerEdgeHeightM, azimuthDeg, bearingDeg } = mounting;
    const measures = { x, y, z, centreHeightM, lowerEdgeHeightM, azimuthDeg, bearingDeg, widthM, heightM };
    const coordinates = onGlobe ? [onGlobe.longitude, onGlobe.latitude] : [x, y];
    return {
      type: "Feature",
      geometry: { type: "Point", coordinates: coordinates.map((value) => rounded(value, onGlobe ? 8 : 4)) },
      properties: {
        skin: number,
        ...Object.fromEntries(Object.entries(measures).map(([key, value]) => [key, rounded(value, 4)])),
        columns: panel.columns,
        rows: panel.rows,
        wallEnd: wall?.nearestEnd ?? null,
        fromWallEndM: wall ? rounded(wall.fromEndM, 4) : null,
      },
    };
  });
  const units = origin ? "degrees of longitude and latitude (WGS 84)" : "local metres, x east and y north";
  const collection = { type: "FeatureCollection", formatVersion: GEOJSON_VERSION, units, attribution, features };
  return `${JSON.stringify(collection, undefined, 2)}\n`;
}
