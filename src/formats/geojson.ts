import { sum } from "d3-array";
import type { JSONPath } from "jsonc-parser";
import { checkFaces } from "./file-limits.js";
import { type Footprint, type FootprintMap, hasTag, isPart } from "./footprints.js";
import { InputError, quote, type TextFile } from "./input-error.js";
import { type JsonObject, objectOf, parseJson, placeInJson } from "./json.js";

function typeOf(value: unknown): string {
  const { type } = objectOf(value);
  return typeof type === "string" ? type.toLowerCase() : "";
}

/** The Polygon and MultiPolygon features of a GeoJSON file. */
export function readGeoJson(file: TextFile, root: unknown = parseJson(file)): FootprintMap {
  const { features, type } = objectOf(root);
  if (typeOf(root) !== "feature" && !Array.isArray(features)) {
    const problem = `the top level has the type ${quote(type)} and no list of features.`;
    throw new InputError({ file: file.name, line: 1 }, `${problem} Save the buildings as a GeoJSON FeatureCollection.`);
  }
  const entries: [unknown, JSONPath][] = Array.isArray(features)
    ? features.map((feature, index) => [feature, ["features", index]])
    : [[root, []]];

  // An export of a whole map also holds parks and squares, which must not become buildings.
  const tagged = entries.some(([feature]) => hasTag(tagsOf(feature), "building"));
  const footprints: Footprint[] = [];
  const dropped: string[] = [];
  let corners = 0;
  entries.forEach(([feature, path], index) => {
    const tags = tagsOf(feature);
    const geometry = objectOf(objectOf(feature).geometry);
    if (!["polygon", "multipolygon"].includes(typeOf(geometry))) dropped.push("not a polygon");
    else if (tagged && !hasTag(tags, "building") && !isPart(tags) && !tags.height && !tags.levels)
      dropped.push("not tagged as a building");
    else {
      const name = typeof tags.name === "string" ? tags.name : `feature ${index + 1}`;
      const polygons = polygonsOf(file, geometry, [...path, "geometry"]);
      // Each corner becomes a wall.
      corners += sum(polygons, (rings) => sum(rings, (ring) => ring.length));
      checkFaces({ file: file.name }, corners);
      footprints.push({ name, place: () => placeInJson(file, path), polygons, tags });
    }
  });
  return { file: file.name, footprints, source: "geojson", dropped };
}

function tagsOf(feature: unknown): JsonObject {
  const properties = Object.entries(objectOf(objectOf(feature).properties));
  return Object.fromEntries(properties.map(([key, value]) => [key.trim().toLowerCase(), value]));
}

function polygonsOf(file: TextFile, geometry: JsonObject, path: JSONPath): Footprint["polygons"] {
  const refuse = (value: unknown, at: JSONPath, expected: string): never => {
    throw new InputError(placeInJson(file, at), `the coordinates hold ${quote(value)} where ${expected} belongs.`);
  };
  const each = <T>(value: unknown, at: JSONPath, read: (item: unknown, at: JSONPath) => T): T[] =>
    Array.isArray(value) ? value.map((item, i) => read(item, [...at, i])) : refuse(value, at, "a list of corners");
  const corner = (value: unknown, at: JSONPath): [number, number] =>
    Array.isArray(value) && Number.isFinite(value[0]) && Number.isFinite(value[1])
      ? [value[0], value[1]]
      : refuse(value, at, "a pair of numbers such as [12.5, 40]");
  const polygon = (value: unknown, at: JSONPath): [number, number][][] =>
    each(value, at, (ring, ringAt) => each(ring, ringAt, corner));

  const at = [...path, "coordinates"];
  return typeOf(geometry) === "polygon" ? [polygon(geometry.coordinates, at)] : each(geometry.coordinates, at, polygon);
}
