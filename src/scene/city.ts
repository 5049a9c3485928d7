// From a map's footprints to buildings in local metres.
import { group, median, rollup } from "d3-array";
import { type Footprint, type FootprintMap, isPart, reasonFor } from "../formats/footprints.js";
import { InputError, quote } from "../formats/input-error.js";
import { isLonLat } from "../formats/osm-buildings.js";
import { areaAround, type Building, type Point2 } from "./building.js";
import { findHosts, type Outline, uncoveredRest } from "./building-parts.js";
import { type HeightSettings, type Span, spanOf } from "./building-span.js";
import { type GeoPoint, isWithinADegree, localFrame } from "./geography.js";
import { firstTag, isUnderground } from "./heights.js";
import { describeOutOfBand, ituMaterial, type Material, MATERIAL_NAMES, materialNamed } from "./materials.js";
import { checkCoordinates, checkTypicalHeight, checkTypicalWidth } from "./plausible.js";
import { regionsOf } from "./polygons.js";

export interface CitySettings extends HeightSettings {
  readonly coordinates?: "local" | "lonlat";
  readonly origin?: GeoPoint;
  /** For buildings that name none. Its thickness holds for every material. */
  readonly material: Material;
  /** By lower-case name. A `material` tag may name one, and it wins over the ITU material of that name. */
  readonly customMaterials?: ReadonlyMap<string, Material>;
  readonly frequencyHz: number;
}

/** What became of a map's buildings. */
export interface MapSummary {
  /** Outlines that the file holds whole, whether or not they were then left out. */
  readonly buildings: number;
  /** The same for `building:part` outlines. */
  readonly parts: number;
  readonly heightsFromLevels: number;
  readonly heightsGuessed: number;
  /** How many were left out, by reason. */
  readonly dropped: Readonly<Record<string, number>>;
  /** Where local metres start, on a map in degrees. */
  readonly origin?: GeoPoint;
  readonly attribution?: string;
}

export interface City {
  readonly buildings: readonly Building[];
  readonly summary: MapSummary;
}

export function buildCity(map: FootprintMap, settings: CitySettings): City {
  const origin = originOf(map, settings);
  checkTypicalHeight(map);
  const toMetres = origin ? localFrame(origin).toMetres : (point: Point2): Point2 => point;
  const materialOf = materialReader(map, settings);
  const dropped = [...map.dropped];
  const drop = ({ tags }: Footprint, reason: string): [] => {
    dropped.push(reasonFor(tags, reason));
    return [];
  };
  const outlines = map.footprints.flatMap((footprint): Outline[] => {
    const polygons = footprint.polygons.map((rings) => rings.map((ring) => ring.map(toMetres)));
    checkCoordinates(footprint.place, footprint.name, polygons.flat(3));
    const regions = polygons.flatMap(regionsOf);
    if (regions.length === 0 && map.source === "geojson") {
      const problem = `the outline of ${quote(footprint.name)} encloses no area.`;
      throw new InputError(footprint.place(), `${problem} Give it three corners that are not in line, or remove it.`);
    }
    if (regions.length === 0) return drop(footprint, "no area");
    if (footprint.isRepeat) return drop(footprint, "mapped twice");
    return isUnderground(footprint) ? drop(footprint, "underground") : [{ footprint, regions }];
  });

  const hosts = findHosts(outlines);
  const partsByHost = group(hosts.keys(), (part) => hosts.get(part));
  const heightSources: Span["source"][] = [];
  const prismsOf = (outline: Outline, host?: { span?: Span; material: Material }): Building[] => {
    const { footprint } = outline;
    const span = spanOf(footprint, map, settings, host?.span);
    const material = materialOf(footprint) ?? host?.material ?? settings.material;
    const parts = (partsByHost.get(outline) ?? []).flatMap((part) => prismsOf(part, { span, material }));
    if (!span) return [...drop(footprint, "base not below the top"), ...parts];
    // A part that stands on the roof replaces nothing below it.
    const covered = parts.filter(({ baseM = 0 }) => baseM < span.heightM).map(({ rings }) => rings);
    const rest = uncoveredRest(outline.regions, covered);
    const { baseM, heightM, source } = span;
    if (!isPart(footprint.tags)) heightSources.push(source);
    const isGuessed = (source === "building" ? host?.span?.source : source) === "guess";
    return [...rest.map((rings) => ({ name: footprint.name, rings, baseM, heightM, isGuessed, material })), ...parts];
  };
  const buildings = outlines.filter((outline) => !hosts.has(outline)).flatMap((outline) => prismsOf(outline));

  const partCount = map.footprints.filter(({ tags }) => isPart(tags)).length;
  const summary: MapSummary = {
    buildings: map.footprints.length - partCount,
    parts: partCount,
    heightsFromLevels: heightSources.filter((source) => source === "levels").length,
    heightsGuessed: heightSources.filter((source) => source === "guess").length,
    dropped: Object.fromEntries(
      rollup(
        dropped,
        (same) => same.length,
        (reason) => reason,
      ),
    ),
    origin,
    attribution: map.source === "openstreetmap" ? "Map data © OpenStreetMap contributors, ODbL" : undefined,
  };
  return { buildings, summary };
}

// No building is this wide in degrees (5 km), and none this narrow in metres.
const DEGREES_OR_METRES = 0.05;

/** Undefined for a map that is in metres already. */
function originOf(map: FootprintMap, settings: CitySettings): GeoPoint | undefined {
  if (map.footprints.length === 0) {
    const leftOut = map.dropped.length > 0 ? ` (${map.dropped.length} left out: ${map.dropped[0]})` : "";
    throw new InputError({ file: map.file }, `the map holds no building${leftOut}. Export an area that has some.`);
  }
  const areas = map.footprints.map(({ polygons }) => areaAround(polygons.flat(2)));
  const width = median(areas, ([west, south, east, north]) => Math.max(east - west, north - south))!;
  const found = map.source === "openstreetmap" || (width > 0 && width < DEGREES_OR_METRES) ? "lonlat" : "local";
  const [first] = map.footprints;
  if ((settings.coordinates ?? found) !== found) {
    const problem = `the buildings are about ${width.toPrecision(2)} wide, which cannot be ${found === "local" ? "degrees" : "metres"}.`;
    throw new InputError(first.place(), `${problem} Set scene.coordinates to ${found}.`);
  }
  if (found === "local" && !settings.coordinates) checkTypicalWidth(map, width);
  if (found === "local") return undefined;

  const [west, south, east, north] =
    map.bounds ?? areaAround(map.footprints.flatMap(({ polygons }) => polygons.flat(2)));
  for (const { polygons, place } of map.footprints) {
    const stray = polygons.flat(2).find((corner): boolean => !isLonLat(corner));
    if (stray)
      throw new InputError(
        place(),
        `the corner ${quote(stray)} is no longitude and latitude. GeoJSON gives the longitude first: swap the two.`,
      );
  }
  const centre = { latitude: (south + north) / 2, longitude: (west + east) / 2 };
  const { origin = centre } = settings;
  if (
    !isWithinADegree(origin, centre) &&
    isWithinADegree(origin, { latitude: centre.longitude, longitude: centre.latitude })
  ) {
    const problem = `the map lies at latitude ${centre.latitude.toFixed(4)}, longitude ${centre.longitude.toFixed(4)}, and scene.origin has them the other way round.`;
    throw new InputError(
      { file: map.file },
      `${problem} Swap the origin's${map.source === "geojson" ? ", or the map's: GeoJSON gives the longitude first" : ""}.`,
    );
  }
  return origin;
}

/** A `material` must be the scenario's or ITU-R P.2040's. OpenStreetMap's `building:material` counts only where it is. */
function materialReader(
  map: FootprintMap,
  { material, customMaterials = new Map(), frequencyHz }: CitySettings,
): (footprint: Footprint) => Material | undefined {
  const byName = new Map(
    MATERIAL_NAMES.map((name) => {
      const itu = ituMaterial(name, frequencyHz, material.thicknessM);
      return [name, itu && { ...material, ...itu }];
    }),
  );
  return (footprint) => {
    const tag = firstTag(footprint, ["material", "building:material"]);
    const text = typeof tag?.value === "string" ? tag.value.trim().toLowerCase() : "";
    const name = materialNamed(text);
    const named = customMaterials.get(text) ?? (name && (customMaterials.get(name) ?? byName.get(name)));
    if (named || tag?.key !== "material" || map.source === "openstreetmap") return named;
    const known = new Set([...customMaterials.keys(), ...MATERIAL_NAMES]);
    const why = name ? describeOutOfBand(name, frequencyHz) : `Use one of: ${[...known].join(", ")}.`;
    throw new InputError(footprint.place(), `the material of ${quote(footprint.name)} is ${quote(tag.value)}. ${why}`);
  };
}
