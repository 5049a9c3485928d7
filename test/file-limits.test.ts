// Small files that stand for more than the stack or the memory holds.
import { zipSync, zlibSync } from "fflate";
import { expect, test } from "vitest";
import { readPointList } from "../src/formats/point-list.js";
import { readYaml } from "../src/formats/yaml-document.js";
import { open } from "./support/datasets.js";
import { EMBEDDED } from "./support/mesh-samples.js";
import { message, pbfOf } from "./support/osm-samples.js";
import { bytesOf, readScene } from "./support/scene-files.js";

const nested = (opening, closing, depth) => opening.repeat(depth) + closing.repeat(depth);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const TOO_DEEP = "it has over 64 levels of nesting, the limit.";

const gltf = JSON.parse(EMBEDDED);
const copies = {
  ...gltf,
  meshes: [{ primitives: times(1000, () => gltf.meshes[0].primitives[0]) }],
  nodes: times(251, () => ({ mesh: 0 })),
  scenes: [],
};
const defaults = times(12, (i) => `<default name="a${i}" value="${(i > 0 ? `$a${i - 1} ` : "x").repeat(10)}"/>`);
const osmWay = (attribute, building) =>
  `<way id="1" ${attribute}>${'<nd ref="1"/>'.repeat(500_001)}<tag k="building" v="${building}"/></way>`;
const overpassWay = `{"elements":[{"type":"way","nodes":[${"1,".repeat(5e5)}1],`;
const ply = "ply\nformat ascii 1.0\nelement face 500001\nproperty list uchar int vertex_index\nend_header\n";

test.each([
  ["nested JSON", `{"type":${nested("[", "]", 1e5)}}`, TOO_DEEP],
  ["JSON that is nested behind stray brackets", `{"a":${"[}1,".repeat(1e5)}`, /^scene:1: .*JSON/],
  ["JSON of many lists", `{"features":[${"[],".repeat(5e6)}[]]}`, "over 5,000,000 lists and objects"],
  [
    "GeoJSON of many corners",
    `{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[${"[0,0],".repeat(5e5)}[0,0]]]}}`,
    "over 500,000 faces",
  ],
  // Cut off, so that only a count before parsing can give this message.
  ["OSM XML of many corners", `<osm>${osmWay("", "yes")}`, "over 500,000 faces"],
  [
    "OSM XML whose corners do not count",
    `<osm><<${osmWay('action="delete"', "yes")}${osmWay("", "no")}`,
    "not well-formed",
  ],
  ["Overpass JSON of many corners", `${overpassWay}"tags":{"building":"yes"`, "over 500,000 faces"],
  ["Overpass JSON of a long road", `${overpassWay}"id":1},{"type":"node","tags":{"building":"yes"`, "cut off"],
  ["nested XML", `<scene>${nested("<a>", "</a>", 64)}</scene>`, TOO_DEEP],
  ["XML that is nested past the stack", nested("<osm>", "</osm>", 1e5), TOO_DEEP],
  ["XML of many elements", `<osm>${"<a/>".repeat(3e6)}</osm>`, "over 3,000,000 XML elements"],
  ["defaults that repeat each other", `<scene>${defaults.join("")}</scene>`, "$a2 is over 1000 characters"],
  ["copies of a glTF mesh", JSON.stringify(copies), "over 500,000 faces"],
  ["a large OBJ", `v 0 0 0\n${"f 1 1 1\n".repeat(500_001)}`, "over 500,000 faces"],
  ["a large PLY", ply + "3 0 0 0\n".repeat(500_001), "over 500,000 faces"],
  [
    "a PBF that unpacks to much",
    Buffer.concat(times(40, () => pbfOf({ pack: () => message([2, "Varint", 2 ** 25]) }))),
    "bytes when unpacked",
  ],
])("a scene is refused: %s", (_, content, fault) => expect(readScene("scene", content)).rejects.toThrow(fault));

test("brackets in a JSON string are no nesting", async () => {
  const text = JSON.stringify({ features: [], name: `\\"${"[".repeat(99)}` });
  expect(await readScene("scene", text)).toMatchObject({ kind: "map" });
});

test.each([
  ["brackets", `a: ${nested("[", "]", 1e5)}`, TOO_DEEP],
  ["dashes", `${"- ".repeat(1e5)}a`, TOO_DEEP],
  ["an alias of itself", "a: &a [*a]", TOO_DEEP],
  [
    "aliases of aliases",
    times(12, (i) => `a${i}: &a${i} [${(i > 0 ? `*a${i - 1},` : "1,").repeat(9)}]`).join("\n"),
    "an alias cannot be filled in",
  ],
  ["many keys", times(9e4, (i) => `k${i}: 1`).join("\n"), "over 5,000 entries"],
  ["a long file", "a: 1\n".repeat(3e5), "over 1,000,000 characters"],
])("YAML is refused: %s", (_, text, fault) => expect(() => readYaml({ name: "s.yaml", text })).toThrow(fault));

test.each([1e6 + 1, 2e6])("a list of %i points is refused", (count) => {
  expect(() => readPointList({ name: "p.csv", text: `x,y\n${"1,2\n".repeat(count)}` })).toThrow(
    "over 1,000,000 points",
  );
});

const words = (...values) => [...new Uint8Array(Uint32Array.from(values).buffer)];
const cell = (count, content) => [...words(14, 40 + content.length, 6, 8, 1, 0, 5, 8, 1, count, 1, 0), ...content];
function matOf(variable) {
  const packed = zlibSync(Uint8Array.from(variable));
  return Uint8Array.from([...bytesOf(`${"MATLAB".padEnd(124)}\0\x01IM`), ...words(15, packed.length), ...packed]);
}

test.each([
  ["nested cells", matOf(times(70, Number).reduce((inner) => cell(1, inner), words(14, 0))), TOO_DEEP],
  ["many cells", matOf(cell(6e6, words(14, 0))), "over 5,000,000 cells and fields"],
  [
    "a long header",
    zipSync({ "H.npy": Uint8Array.of(0x93, ...bytesOf("NUMPY"), 2, 0, ...words(2 ** 30)) }),
    "has a header of 1073741824 bytes",
  ],
])("data are refused: %s", (_, bytes, fault) => expect(open({ data: bytes })).rejects.toThrow(fault));
