import type { Place } from "./input-error.js";

/** The outline of a building, or of a part of one, as a map file gives it. */
export interface Footprint {
  readonly name: string;
  readonly place: () => Place;
  /** Each polygon is a list of rings of (x, y) or (longitude, latitude), filled by the even-odd rule. */
  readonly polygons: readonly (readonly (readonly (readonly [number, number])[])[])[];
  /** With lower-case keys. */
  readonly tags: Readonly<Record<string, unknown>>;
  /** The outer way of a multipolygon that is tagged as the same building. */
  readonly isRepeat?: boolean;
}

/** A map file's buildings. */
export interface FootprintMap {
  readonly file: string;
  readonly footprints: readonly Footprint[];
  /** Anyone may have typed an OpenStreetMap tag, so an unreadable one is passed over, not refused. */
  readonly source: "geojson" | "openstreetmap";
  /** West, south, east and north, where the file states them. */
  readonly bounds?: readonly [number, number, number, number];
  /** One reason for each building, part or feature that was left out. */
  readonly dropped: readonly string[];
}

export function hasTag(tags: Footprint["tags"], key: "building" | "building:part"): boolean {
  return Boolean(tags[key]) && tags[key] !== "no";
}

/** Whether an outline is a part of a building, and no building itself. */
export function isPart(tags: Footprint["tags"]): boolean {
  return hasTag(tags, "building:part") && !hasTag(tags, "building");
}

/** Why an outline was left out, worded so that parts are counted apart from buildings. */
export function reasonFor(tags: Footprint["tags"], reason: string): string {
  return isPart(tags) ? `${reason} (part)` : reason;
}
