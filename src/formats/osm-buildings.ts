// Assembles buildings from OpenStreetMap's nodes, ways and relations, whichever file format they came in.
import { type Footprint, type FootprintMap, hasTag, reasonFor } from "./footprints.js";
import type { Place } from "./input-error.js";

export type OsmTags = Readonly<Record<string, string | undefined>>;

export type LonLat = readonly [longitude: number, latitude: number];

/** Undefined stands for a corner that the file lacks. */
export type OsmLine = readonly (LonLat | undefined)[];

interface OsmObject {
  readonly id: number;
  readonly place: () => Place;
  readonly tags: OsmTags;
}

export interface OsmWay extends OsmObject {
  readonly nodes: readonly number[];
  /** Empty unless the file gives positions in line, as Overpass does for `out geom`. */
  readonly points: OsmLine;
}

export interface OsmRelation extends OsmObject {
  readonly ways: readonly { readonly id: number; readonly role: string; readonly points?: OsmLine }[];
}

/** A way or relation may be listed more than once, each time with some of its data. */
export interface OsmData {
  readonly file: string;
  readonly bounds?: FootprintMap["bounds"];
  readonly nodes: ReadonlyMap<number, LonLat>;
  readonly ways: readonly OsmWay[];
  readonly relations: readonly OsmRelation[];
}

export function isLonLat(point: readonly unknown[]): point is LonLat {
  return [180, 90].every((most, i) => typeof point[i] === "number" && Math.abs(point[i]) <= most);
}

export function isBuildingOrPart(tags: OsmTags): boolean {
  return hasTag(tags, "building") || hasTag(tags, "building:part");
}

export function assembleBuildings(data: OsmData): FootprintMap {
  const ways = mergeRepeats(data.ways, (a, b) => ({
    nodes: longer(a.nodes, b.nodes),
    points: longer(a.points, b.points),
  }));
  const relations = mergeRepeats(data.relations, (a, b) => ({
    ways: b.ways.some(({ points }) => points?.length) ? b.ways : longer(a.ways, b.ways),
  }));
  const lineOf = ({ id, points = [] }: { id: number; points?: OsmLine }): readonly LonLat[] | undefined => {
    const way = ways.get(id);
    return [points, way?.points ?? [], way?.nodes.map((node) => data.nodes.get(node)) ?? []].find(isWhole);
  };

  const footprints: Footprint[] = [];
  const dropped: string[] = [];
  const assemble = (
    label: string,
    own: Pick<Footprint, "place" | "isRepeat"> & { tags: OsmTags },
    lines: (readonly LonLat[] | undefined)[],
  ): boolean => {
    const complete = lines.length > 0 && lines.every((line) => line !== undefined);
    const rings = complete ? joinRings(lines) : undefined;
    if (rings) footprints.push({ ...own, name: own.tags.name ?? label, polygons: [rings] });
    else dropped.push(reasonFor(own.tags, complete ? "outline not closed" : "nodes or ways missing from the file"));
    return rings !== undefined;
  };

  // Outer ways that lend a bare relation their tags, and those that repeat what a relation says.
  const [lenders, repeats] = [new Set<OsmWay | undefined>(), new Set<OsmWay | undefined>()];
  for (const relation of relations.values()) {
    if (relation.tags.type !== "multipolygon") continue;
    const outers = relation.ways.filter(({ role }) => role !== "inner").map(({ id }) => ways.get(id));
    // Older maps tag the outer way and leave the relation bare.
    const bare = Object.keys(relation.tags).every((key) => ["type", "name", "source", "created_by"].includes(key));
    if (!bare && !isBuildingOrPart(relation.tags)) continue;
    // A part may share its ring with a building, and neither says anything about the other.
    const isAlike = (way?: OsmWay): boolean =>
      way !== undefined &&
      isBuildingOrPart(way.tags) &&
      (bare || hasTag(way.tags, "building") === hasTag(relation.tags, "building"));
    const outerTags = outers.every(isAlike) ? outers[0]?.tags : undefined;
    if (bare && !outerTags) continue;

    const members = new Map(relation.ways.map((member) => [member.id, member]));
    const own = { place: relation.place, tags: { ...outerTags, ...relation.tags } };
    if (!assemble(`relation ${relation.id}`, own, [...members.values()].map(lineOf))) continue;
    for (const way of outers.filter(isAlike)) (bare || !isClosed(lineOf(way!)) ? lenders : repeats).add(way);
  }
  for (const way of ways.values()) {
    if (!isBuildingOrPart(way.tags) || lenders.has(way)) continue;
    assemble(`way ${way.id}`, { place: way.place, tags: way.tags, isRepeat: repeats.has(way) }, [lineOf(way)]);
  }
  return { file: data.file, footprints, source: "openstreetmap", bounds: data.bounds, dropped };
}

/** Overpass lists an object again, without its tags, for `out body; >; out skel;`. */
function mergeRepeats<T extends OsmObject>(objects: readonly T[], merge: (a: T, b: T) => Partial<T>): Map<number, T> {
  const byId = new Map<number, T>();
  for (const object of objects) {
    const earlier = byId.get(object.id);
    byId.set(
      object.id,
      earlier ? { ...earlier, ...merge(earlier, object), tags: { ...earlier.tags, ...object.tags } } : object,
    );
  }
  return byId;
}

function longer<T>(a: readonly T[], b: readonly T[]): readonly T[] {
  return b.length > a.length ? b : a;
}

function isWhole(line: OsmLine): line is readonly LonLat[] {
  return line.length > 0 && !line.includes(undefined);
}

/** By position, because members that `out geom` gives in line have no node ids. */
function meet(a: LonLat, b: LonLat): boolean {
  return a[0] === b[0] && a[1] === b[1];
}

function isClosed(line: readonly LonLat[] | undefined): boolean {
  return line !== undefined && meet(line[0], line.at(-1)!);
}

/** Chains lines end to end into closed rings; undefined if one stays open. */
function joinRings(lines: readonly (readonly LonLat[])[]): LonLat[][] | undefined {
  const loose = [...lines];
  const rings: LonLat[][] = [];
  for (let line = loose.pop(); line; line = loose.pop()) {
    let ring = [...line];
    while (!isClosed(ring)) {
      const end = ring.at(-1)!;
      const index = loose.findIndex((other) => meet(other[0], end) || meet(other.at(-1)!, end));
      if (index < 0) return undefined;
      const [next] = loose.splice(index, 1);
      ring = ring.concat((meet(next[0], end) ? next : next.toReversed()).slice(1));
    }
    rings.push(ring);
  }
  return rings;
}
