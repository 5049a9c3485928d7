// Assembles buildings from OpenStreetMap's nodes, ways and relations, whichever file format they came in.
import type { Footprint, FootprintMap } from "./footprints.js";
import type { Place } from "./input-error.js";

export type OsmTags = Readonly<Record<string, string | undefined>>;

interface OsmObject {
  readonly id: number;
  readonly place: () => Place;
  readonly tags: OsmTags;
}

export interface OsmWay extends OsmObject {
  readonly nodes: readonly number[];
}

export interface OsmRelation extends OsmObject {
  readonly ways: readonly { readonly id: number; readonly role: string }[];
}

export interface OsmData {
  readonly file: string;
  readonly bounds?: FootprintMap["bounds"];
  /** (longitude, latitude) by id */
  readonly nodes: ReadonlyMap<number, readonly [number, number]>;
  readonly ways: readonly OsmWay[];
  readonly relations: readonly OsmRelation[];
}

function isBuilding(tags: OsmTags): boolean {
  return tags.building !== undefined && tags.building !== "no";
}

export function assembleBuildings(data: OsmData): FootprintMap {
  const footprints: Footprint[] = [];
  const dropped: string[] = [];
  const assemble = (label: string, { place, tags }: OsmObject, ways: readonly (OsmWay | undefined)[]): boolean => {
    const complete = ways.every((way) => way?.nodes.every((node) => data.nodes.has(node)));
    const rings = complete ? joinRings(ways.map((way) => way!.nodes)) : undefined;
    if (!rings) dropped.push(complete ? "outline not closed" : "nodes or ways missing from the file");
    else {
      const polygon = rings.map((ring) => ring.map((node) => data.nodes.get(node)!));
      footprints.push({ name: tags.name ?? label, place, polygons: [polygon], tags });
    }
    return rings !== undefined;
  };

  const waysById = new Map(data.ways.map((way) => [way.id, way]));
  const usedAsOutline = new Set<OsmWay | undefined>();
  for (const relation of data.relations.filter(({ tags }) => tags.type === "multipolygon")) {
    const outers = relation.ways.filter(({ role }) => role !== "inner").map(({ id }) => waysById.get(id));
    // Older maps tag the outer way and leave the relation bare.
    const bare = Object.keys(relation.tags).every((key) => ["type", "name", "source", "created_by"].includes(key));
    const outerTags = outers.every((way) => way && isBuilding(way.tags)) ? outers[0]?.tags : undefined;
    if (!isBuilding(relation.tags) && !(bare && outerTags)) continue;
    const members = [...new Set(relation.ways.map(({ id }) => waysById.get(id)))];
    if (assemble(`relation ${relation.id}`, { ...relation, tags: { ...outerTags, ...relation.tags } }, members)) {
      for (const way of outers) usedAsOutline.add(way);
    }
  }
  for (const way of data.ways)
    if (isBuilding(way.tags) && !usedAsOutline.has(way)) assemble(`way ${way.id}`, way, [way]);
  return { file: data.file, footprints, source: "openstreetmap", bounds: data.bounds, dropped };
}

/** Chains lines end to end into closed rings; undefined if one stays open. */
function joinRings(lines: readonly (readonly number[])[]): number[][] | undefined {
  const loose = [...lines];
  const rings: number[][] = [];
  for (let line = loose.pop(); line; line = loose.pop()) {
    let ring = [...line];
    while (ring[0] !== ring.at(-1)) {
      const end = ring.at(-1);
      const index = loose.findIndex((other) => other[0] === end || other.at(-1) === end);
      if (index < 0) return undefined;
      const [next] = loose.splice(index, 1);
      ring = ring.concat((next[0] === end ? next : next.toReversed()).slice(1));
    }
    rings.push(ring);
  }
  return rings;
}
