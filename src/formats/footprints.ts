import type { Place } from "./input-error.js";

/** A building's outline as a map file gives it. */
export interface Footprint {
  readonly name: string;
  readonly place: () => Place;
  /** Each polygon is a list of rings of (x, y) or (longitude, latitude), filled by the even-odd rule. */
  readonly polygons: readonly (readonly (readonly (readonly [number, number])[])[])[];
  /** With lower-case keys. */
  readonly tags: Readonly<Record<string, unknown>>;
}

/** A map file's buildings. */
export interface FootprintMap {
  readonly file: string;
  readonly footprints: readonly Footprint[];
  /** Anyone may have typed an OpenStreetMap tag, so an unreadable one is passed over, not refused. */
  readonly source: "geojson" | "openstreetmap";
  /** West, south, east and north, where the file states them. */
  readonly bounds?: readonly [number, number, number, number];
  /** One reason for each building or feature that was left out. */
  readonly dropped: readonly string[];
}
