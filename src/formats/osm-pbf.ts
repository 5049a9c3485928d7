import { FILE_LIMITS } from "./file-limits.js";
import { asText, type BinaryFile, InputError, type Place, quote } from "./input-error.js";
import {
  isBuildingOrPart,
  isLonLat,
  type LonLat,
  type OsmData,
  type OsmRelation,
  type OsmTags,
  type OsmWay,
} from "./osm-buildings.js";
import { EXTRACT, listBlobs, type PbfBlob } from "./osm-pbf-blobs.js";
import { Message, ProtobufError } from "./protobuf.js";

// Field numbers, from the format's osmformat.proto.
const HEADER = { box: 1, requiredFeatures: 4 };
const BOX = { west: 1, east: 2, north: 3, south: 4 };
const BLOCK = { strings: 1, groups: 2, granularity: 17, latitudeOffset: 19, longitudeOffset: 20 };
const GROUP = { nodes: 1, denseNodes: 2, ways: 3, relations: 4 };
const OBJECT = { id: 1, keys: 2, values: 3 };
const NODE = { latitude: 8, longitude: 9 };
const WAY = { nodes: 8, latitudes: 9, longitudes: 10 };
const RELATION = { roles: 8, members: 9, types: 10 };
const WAY_MEMBER = 1;

const NANODEGREES = 1e9;
const KNOWN_FEATURES = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

interface Block {
  readonly groups: readonly Message[];
  readonly place: () => Place;
  readonly stringAt: (index: number) => string;
  readonly lonLat: (longitude: number, latitude: number) => LonLat;
}

/** Keeps only what buildings need, by reading relations first, then their ways, then those ways' nodes. */
export function readOsmPbf(file: BinaryFile): OsmData {
  const [header, ...rest] = listBlobs(file);
  if (header?.type !== "OSMHeader") {
    throw new InputError(
      { file: file.name },
      "the file does not start with an OpenStreetMap header. Use an .osm.pbf extract.",
    );
  }
  const bounds = header.read((content) => readHeader(file.name, content));
  const eachBlock = (blobs: readonly PbfBlob[], use: (block: Block, blob: PbfBlob) => void): void => {
    for (const blob of blobs) blob.read((content) => use(blockOf(file.name, content), blob));
  };

  const relations: OsmRelation[] = [];
  const [withWays, withNodes]: PbfBlob[][] = [[], []];
  eachBlock(
    rest.filter(({ type }) => type === "OSMData"),
    (block, blob) => {
      const holds = (field: number): boolean => block.groups.some((group) => group.has(field));
      if (holds(GROUP.ways)) withWays.push(blob);
      if (holds(GROUP.nodes) || holds(GROUP.denseNodes)) withNodes.push(blob);
      for (const relation of objectsIn(block, GROUP.relations)) {
        const tags = tagsOf(block, relation);
        if (tags.type === "multipolygon") relations.push(readRelation(block, relation, tags));
      }
    },
  );

  const members = new Set(relations.flatMap((relation) => relation.ways.map(({ id }) => id)));
  const ways: OsmWay[] = [];
  const corners = new Set<number>();
  eachBlock(withWays, (block) => {
    for (const message of objectsIn(block, GROUP.ways)) {
      const tags = tagsOf(block, message);
      if (!isBuildingOrPart(tags) && !members.has(message.integer(OBJECT.id))) continue;
      const way = readWay(block, message, tags);
      ways.push(way);
      for (const node of way.nodes) corners.add(node);
    }
    if (corners.size > FILE_LIMITS.pbfCorners) {
      throw new InputError(
        { file: file.name },
        `the map's outlines have over ${FILE_LIMITS.pbfCorners} corners. ${EXTRACT}`,
      );
    }
  });

  const nodes = new Map<number, LonLat>();
  eachBlock(withNodes, (block) =>
    eachNode(block, (id, longitude, latitude) => {
      if (corners.has(id)) nodes.set(id, block.lonLat(longitude, latitude));
    }),
  );
  return { file: file.name, bounds, nodes, ways, relations };
}

function readHeader(file: string, header: Message): OsmData["bounds"] {
  const features = header.repeatedBytes(HEADER.requiredFeatures).map((bytes) => asText({ name: file, bytes }).text);
  const unknown = features.find((feature) => !KNOWN_FEATURES.includes(feature));
  if (unknown !== undefined) {
    const problem = `the file needs the feature ${quote(unknown)}, which is not supported.`;
    throw new InputError({ file }, `${problem} Use a plain extract, without history.`);
  }
  const [box] = header.messages(HEADER.box);
  if (!box) return undefined;
  const corner = (...fields: number[]): LonLat => {
    const [longitude, latitude] = fields.map((field) => box.signed(field));
    return degreesOf(longitude, latitude);
  };
  return [...corner(BOX.west, BOX.south), ...corner(BOX.east, BOX.north)];
}

function degreesOf(longitudeNanodeg: number, latitudeNanodeg: number): LonLat {
  const point: LonLat = [longitudeNanodeg / NANODEGREES, latitudeNanodeg / NANODEGREES];
  if (!isLonLat(point)) throw new ProtobufError(`${quote(point)} is no longitude and latitude`);
  return point;
}

function blockOf(file: string, block: Message): Block {
  const table = new Message(block.bytes(BLOCK.strings)).repeatedBytes(1);
  const strings: string[] = [];
  const granularity = block.integer(BLOCK.granularity, 100);
  const [east, north] = [block.integer(BLOCK.longitudeOffset, 0), block.integer(BLOCK.latitudeOffset, 0)];
  return {
    groups: block.messages(BLOCK.groups),
    place: placeIn(file),
    stringAt: (index) => {
      if (!table[index]) throw new ProtobufError(`it has no string number ${index}`);
      return (strings[index] ??= asText({ name: file, bytes: table[index] }).text);
    },
    lonLat: (longitude, latitude) => degreesOf(east + granularity * longitude, north + granularity * latitude),
  };
}

/** Apart from `blockOf`, where the closure would keep the whole unpacked block alive. */
function placeIn(file: string): () => Place {
  return () => ({ file });
}

function objectsIn({ groups }: Block, field: number): Message[] {
  return groups.flatMap((group) => group.messages(field));
}

function sameLengths(...lists: number[][]): number[][] {
  if (lists.some(({ length }) => length !== lists[0].length)) throw new ProtobufError("its lists differ in length");
  return lists;
}

function tagsOf({ stringAt }: Block, object: Message): OsmTags {
  const [keys, values] = sameLengths(object.integers(OBJECT.keys), object.integers(OBJECT.values));
  return Object.fromEntries(keys.map((key, i) => [stringAt(key).toLowerCase(), stringAt(values[i])]));
}

function readRelation({ place, stringAt }: Block, relation: Message, tags: OsmTags): OsmRelation {
  const [ids, roles, types] = sameLengths(
    relation.runningSums(RELATION.members),
    relation.integers(RELATION.roles),
    relation.integers(RELATION.types),
  );
  const ways = ids.flatMap((id, i) => (types[i] === WAY_MEMBER ? { id, role: stringAt(roles[i]) } : []));
  return { id: relation.integer(OBJECT.id), place, tags, ways };
}

function readWay({ place, lonLat }: Block, way: Message, tags: OsmTags): OsmWay {
  const [longitudes, latitudes] = sameLengths(way.runningSums(WAY.longitudes), way.runningSums(WAY.latitudes));
  // A node that was missing when the locations were added has the largest 32-bit coordinates.
  const points = longitudes.map((longitude, i) =>
    longitude === 2 ** 31 - 1 ? undefined : lonLat(longitude, latitudes[i]),
  );
  return { id: way.integer(OBJECT.id), place, tags, nodes: way.runningSums(WAY.nodes), points };
}

function eachNode(block: Block, use: (id: number, longitude: number, latitude: number) => void): void {
  for (const node of objectsIn(block, GROUP.nodes)) {
    use(node.signed(OBJECT.id), node.signed(NODE.longitude), node.signed(NODE.latitude));
  }
  for (const dense of objectsIn(block, GROUP.denseNodes)) {
    const lists = [OBJECT.id, NODE.longitude, NODE.latitude].map((field) => dense.runningSums(field));
    const [ids, longitudes, latitudes] = sameLengths(...lists);
    ids.forEach((id, i) => use(id, longitudes[i], latitudes[i]));
  }
}
