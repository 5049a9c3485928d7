// The JSON of the Overpass API and of OpenStreetMap's own API.
import type { JSONPath } from "jsonc-parser";
import { checkFaces } from "./file-limits.js";
import { InputError, type Place, quote, type TextFile } from "./input-error.js";
import { type JsonObject, objectOf, placeInJson } from "./json.js";
import {
  isLonLat,
  type LonLat,
  type OsmData,
  type OsmLine,
  type OsmRelation,
  type OsmTags,
  type OsmWay,
} from "./osm-buildings.js";

/** Overpass answers a query that ran out of time or memory with what it had, and a remark. */
export function refusePartialAnswer(remark: unknown, place: () => Place): void {
  if (typeof remark !== "string" || !/\berror\b/i.test(remark)) return;
  const problem = `Overpass stopped early (${quote(remark.trim())}), so buildings are missing.`;
  throw new InputError(place(), `${problem} Run the query again with a longer timeout or a smaller area.`);
}

// Overpass writes a way's nodes before its tags, and starts every element with its type.
const WAY_MARKS = /"nodes": ?\[([\s\d,-]*)\]|"building(?::part)?": ?"(?!no")|"type": ?"/g;

/** Counts the buildings' corners in the text: parsing a map that is past the limit takes over 500 MB. */
export function checkOverpassCorners({ name, text }: TextFile): void {
  let [corners, nodes] = [0, ""];
  for (const [mark, listed = ""] of text.matchAll(WAY_MARKS)) {
    if (nodes && mark.startsWith('"building')) checkFaces({ file: name }, (corners += nodes.split(",").length));
    nodes = listed;
  }
}

export function readOverpassJson(file: TextFile, root: JsonObject): OsmData {
  refusePartialAnswer(root.remark, () => placeInJson(file, ["remark"]));
  const refuse = (value: unknown, at: JSONPath, expected: string): never => {
    throw new InputError(
      placeInJson(file, at),
      `the map has ${quote(value)} where ${expected} belongs. Export it again.`,
    );
  };
  const each = <T>(value: unknown, at: JSONPath, read: (item: unknown, at: JSONPath) => T): T[] =>
    Array.isArray(value)
      ? value.map((item, i) => read(item, [...at, i]))
      : value === undefined
        ? []
        : refuse(value, at, "a list");
  const idOf = (value: unknown, at: JSONPath): number =>
    Number.isSafeInteger(value) ? (value as number) : refuse(value, at, "an id");
  const lonLat = (lon: unknown, lat: unknown, at: JSONPath): LonLat => {
    const point = [lon, lat];
    return isLonLat(point) ? point : refuse({ lat, lon }, at, "a position in degrees");
  };
  // `out ids` gives nodes without positions, and `out geom(box)` gives null for corners outside the box.
  const pointOf = (value: unknown, at: JSONPath): LonLat | undefined => {
    const { lon, lat } = objectOf(value);
    return lon === undefined && lat === undefined ? undefined : lonLat(lon, lat, at);
  };
  const pointsOf = ({ geometry }: JsonObject, at: JSONPath): OsmLine => each(geometry, [...at, "geometry"], pointOf);
  const memberOf = (value: unknown, at: JSONPath): OsmRelation["ways"] => {
    const member = objectOf(value);
    if (member.type !== "way") return [];
    return [
      { id: idOf(member.ref, at), role: member.role === "inner" ? "inner" : "outer", points: pointsOf(member, at) },
    ];
  };

  const nodes = new Map<number, LonLat>();
  const ways: OsmWay[] = [];
  const relations: OsmRelation[] = [];
  each(root.elements, ["elements"], (value, at) => {
    const element = objectOf(value);
    if (element.type === "node") {
      const point = pointOf(element, at);
      if (point) nodes.set(idOf(element.id, at), point);
    } else if (element.type === "way" || element.type === "relation") {
      const object = { id: idOf(element.id, at), place: () => placeInJson(file, at), tags: tagsOf(element) };
      if (element.type === "relation")
        relations.push({ ...object, ways: each(element.members, [...at, "members"], memberOf).flat() });
      else ways.push({ ...object, nodes: each(element.nodes, [...at, "nodes"], idOf), points: pointsOf(element, at) });
    }
  });
  const { minlon, minlat, maxlon, maxlat } = objectOf(root.bounds);
  const bounds: OsmData["bounds"] = root.bounds
    ? [...lonLat(minlon, minlat, ["bounds"]), ...lonLat(maxlon, maxlat, ["bounds"])]
    : undefined;
  return { file: file.name, bounds, nodes, ways, relations };
}

function tagsOf(element: JsonObject): OsmTags {
  const tags = Object.entries(objectOf(element.tags));
  return Object.fromEntries(
    tags.map(([key, value]) => [key.toLowerCase(), typeof value === "string" ? value : JSON.stringify(value)]),
  );
}
