import { zlibSync } from "fflate";
import { PbfWriter } from "pbf";

// One map, south and west of zero: a house, a block in two halves around a yard, and a road.
const FIRST_ID = 2 ** 33;
// prettier-ignore
export const NODES = [[0, 0], [4, 0], [4, 4], [0, 4], [1, 1], [3, 1], [3, 3], [6, 0], [8, 0], [8, 2]]
  .map(([x, y], i) => ({ type: "node", id: FIRST_ID + i, lon: (-580000 + x) / 1e4, lat: (-340000 + y) / 1e4 }));
export const wayOf = (id, corners, tags = {}) => ({
  type: "way",
  id: FIRST_ID + id,
  nodes: corners.map((i) => FIRST_ID + i),
  tags,
});
export const WAYS = [
  wayOf(1, [0, 1, 2]),
  wayOf(2, [0, 3, 2]),
  wayOf(3, [4, 5, 6, 4]),
  wayOf(4, [7, 8, 9, 7], { building: "yes", name: "Café", "building:levels": "2" }),
  wayOf(5, [1, 7], { highway: "path" }),
];
export const RELATION = {
  type: "relation",
  id: 7,
  members: ["outer", "outer", "inner"].map((role, i) => ({ type: "way", ref: WAYS[i].id, role })),
  tags: { type: "multipolygon", building: "yes", height: "9" },
};
const BOUNDS = { minlon: -58.001, minlat: -34.002, maxlon: -57.999, maxlat: -33.998 };

export const geometryOf = ({ nodes }) =>
  nodes.map((id) => ({ lat: NODES[id - FIRST_ID].lat, lon: NODES[id - FIRST_ID].lon }));
export const ANSWERS = {
  "out body": [...NODES, ...WAYS, RELATION],
  "out skel after out body": [
    WAYS[3],
    RELATION,
    ...[RELATION, ...WAYS].map((own) => ({ ...own, tags: undefined })),
    ...NODES,
  ],
  "out geom": [
    { ...WAYS[3], geometry: geometryOf(WAYS[3]) },
    { ...RELATION, members: RELATION.members.map((member, i) => ({ ...member, geometry: geometryOf(WAYS[i]) })) },
  ],
};
export const jsonOf = (elements, rest = {}) =>
  JSON.stringify({ version: 0.6, bounds: BOUNDS, elements, ...rest }, null, 1);

export function xmlOf(elements, rest = "") {
  const element = (name, attributes, children: string[] = []) =>
    `<${name} ${Object.entries(attributes)
      .map(([key, value]) => `${key}="${String(value)}"`)
      .join(" ")}>${children.join("")}</${name}>`;
  const objects = elements.map(({ type, nodes = [], geometry = [], members = [], tags = {}, ...own }) =>
    element(type, own, [
      ...nodes.map((ref, i) => element("nd", { ref, ...geometry[i] })),
      ...members.map(({ geometry: line = [], ...member }) =>
        element(
          "member",
          member,
          line.map((point) => element("nd", point)),
        ),
      ),
      ...Object.entries(tags).map(([k, v]) => element("tag", { k, v })),
    ]),
  );
  return `<osm>${element("bounds", BOUNDS)}\n${objects.join("\n")}${rest}</osm>`;
}

/** Each field is its number, PbfWriter's name for its type, and its value. */
export function message(...fields) {
  const writer = new PbfWriter();
  for (const [number, type, value] of fields)
    writer[type.startsWith("Packed") ? `write${type}` : `write${type}Field`](number, value);
  return writer.finish();
}
export const rawBlob = (content) => message([1, "Bytes", content]);
const zlibBlob = (content) => message([2, "Varint", content.length], [3, "Bytes", zlibSync(content)]);

export function pbfOf({ dense = true, pack = zlibBlob, feature = "DenseNodes" } = {}) {
  const strings = [""];
  const indexOf = (text) => (strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1);
  const steps = (values) => values.map((value, i) => value - (values[i - 1] ?? 0));
  const common = ({ id, tags }) => [
    [1, "Varint", id],
    [2, "PackedVarint", Object.keys(tags).map(indexOf)],
    [3, "PackedVarint", Object.values(tags).map(indexOf)],
  ];
  // In steps of 1000 nanodegrees from (−50°, −30°).
  const rows = NODES.map(({ id, lat, lon }) => [id, Math.round((lat + 30) * 1e6), Math.round((lon + 50) * 1e6)]);
  const nodes = dense
    ? [
        [
          2,
          "Bytes",
          message(...[1, 8, 9].map((field, i) => [field, "PackedSVarint", steps(rows.map((row) => row[i]))])),
        ],
      ]
    : rows.map((row) => [1, "Bytes", message(...[1, 8, 9].map((field, i) => [field, "SVarint", row[i]]))]);
  const ways = WAYS.map((way) => [3, "Bytes", message(...common(way), [8, "PackedSVarint", steps(way.nodes)])]);
  const relation = message(
    ...common(RELATION),
    [8, "PackedVarint", [...RELATION.members.map(({ role }) => role), "label"].map(indexOf)],
    [9, "PackedSVarint", steps([...RELATION.members.map(({ ref }) => ref), 1])],
    [10, "PackedVarint", [1, 1, 1, 0]],
  );
  const blockOf = (group) =>
    message(
      [1, "Bytes", message(...strings.map((text) => [1, "String", text]))],
      [2, "Bytes", message(...group)],
      [17, "Varint", 1000],
      [19, "Varint", -30e9],
      [20, "Varint", -50e9],
    );
  const sides = [BOUNDS.minlon, BOUNDS.maxlon, BOUNDS.maxlat, BOUNDS.minlat];
  const box = message(...sides.map((side, i) => [i + 1, "SVarint", Math.round(side * 1e9)]));
  const blobs = [
    message([1, "Bytes", box], [4, "String", feature]),
    ...[nodes, ways, [[4, "Bytes", relation]]].map(blockOf),
  ];
  return Uint8Array.from(
    blobs.map(pack).flatMap((blob, i) => {
      const header = message([1, "String", i === 0 ? "OSMHeader" : "OSMData"], [3, "Varint", blob.length]);
      return [0, 0, 0, header.length, ...header, ...blob];
    }),
  );
}
