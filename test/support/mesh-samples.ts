// Small meshes in every format.
import { bytesOf } from "./scene-files.js";

// An upright L of 3 m² that faces −y, where single precision has half-metre steps. A fan from its first corner spills.
export const EAST_M = 5000000.125;
// prettier-ignore
const L_SHAPE = [[2, 1], [1, 1], [1, 2], [0, 2], [0, 0], [2, 0]].map(([x, z]) => [EAST_M + x, -3, z]);

export function plyOf(format) {
  const header = `ply\r\nformat ${format} 1.0\ncomment Straße\nelement vertex 6\nproperty uchar red\nproperty double x
property short y\nproperty float32 z\nelement face 1\nproperty list uchar float texcoord
property list ushort uint vertex_index\nelement edge 1\nproperty int vertex1\nend_header\n`;
  const rows: [string, number][][] = [
    ...L_SHAPE.map((point) =>
      ["Uint8", "Float64", "Int16", "Float32"].map((type, i): [string, number] => [type, [10, ...point][i]]),
    ),
    [["Uint8", 1], ["Float32", 0.5], ["Uint16", 6], ...L_SHAPE.map((_, i): [string, number] => ["Uint32", i])],
    [["Int32", 4]],
  ];
  if (format === "ascii") return header + rows.map((row) => `${row.map(([, value]) => value).join(" ")}\n`).join("");
  const body = rows.flat().flatMap(([type, value]) => {
    const view = new DataView(new ArrayBuffer(Number(type.replace(/\D+/, "")) / 8));
    view[`set${type}`](0, value, format === "binary_little_endian");
    return [...new Uint8Array(view.buffer)];
  });
  return Uint8Array.from([...bytesOf(header), ...body]);
}

export const OBJ = `# two objects\nmtllib absent.mtl\n${L_SHAPE.map((point) => `v ${point.join(" ")}`).join("\r\n")}
vt 0 0\no Town hall\nusemtl Brick.001\nf 1/1/1 2//1 3/1 \\\n -3 -2 -1 # the L
usemtl glass\nf 1 2 3\no shed\ng door\nf 1 2 4\nl 1 2\ng wall\nf 1 2 5\n`;

export const MITSUBA = `<scene version="2.1.0">
<default name="folder" value="meshes"/><integrator type="path"><integer name="max_depth" value="12"/></integrator>
<bsdf type="twosided" id="mat-itu_marble"><bsdf type="diffuse" id="inner"><rgb name="reflectance" value="1 1 1"/></bsdf></bsdf>
<bsdf type="itu-radio-material" id="any"><string name="type" value="metal"/><float name="thickness" value="1."/></bsdf>
<shape type="ply" id="wall"><string name="filename" value="$folder/l.ply"/><ref id="mat-itu_marble" name="bsdf"/></shape>
<shape type="cube" id="box"><ref id="any"/><transform name="to_world"><scale x="-1"/></transform></shape>
<shape type="rectangle" id="sheet"><bsdf type="radio-material" id="mine"><float name="relative_permittivity" value="4"/>
<float name="conductivity" value="0.1"/><float name="scattering_coefficient" value="0.3"/></bsdf></shape>
<shape type="obj" id="bare"><string name="filename" value="meshes\\t.obj"/></shape>
</scene>`;
export const BESIDE = {
  "meshes/l.ply": plyOf("binary_little_endian"),
  "meshes/t.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
};

// A unit square's corners in strip order, then indices for two triangles and for a fan.
export const BUFFER = Uint8Array.from([
  ...new Uint8Array(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0).buffer),
  ...Uint8Array.of(0, 1, 2, 2, 1, 3, 0, 1, 3, 2, 0, 0),
]);
export const gltfOf = (uri?, own = {}) =>
  JSON.stringify({
    asset: { version: "2.0" },
    buffers: [{ uri, byteLength: 60 }],
    bufferViews: [
      { buffer: 0, byteLength: 48 },
      { buffer: 0, byteOffset: 48, byteLength: 10 },
    ],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 4 },
      { bufferView: 1, componentType: 5121, type: "SCALAR", count: 6 },
      { bufferView: 1, byteOffset: 6, componentType: 5121, type: "SCALAR", count: 4 },
    ],
    images: [{ uri: "absent.png" }],
    textures: [{ source: 0 }],
    materials: [{ name: "brick", pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    meshes: [
      {
        primitives: [{ indices: 1, material: 0 }, { mode: 5 }, { mode: 6, indices: 2 }, { mode: 1 }].map(
          (primitive) => ({ attributes: { POSITION: 0 }, ...primitive }),
        ),
      },
    ],
    nodes: [
      { matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1], children: [1] },
      { name: "wall", mesh: 0, scale: [2, 3, 1], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] },
      { name: "in no scene", mesh: 0 },
    ],
    scenes: [{ nodes: [0] }],
    ...own,
  });
export const EMBEDDED = gltfOf(`data:application/octet-stream;base64,${btoa(String.fromCharCode(...BUFFER))}`);

export function glbOf(json) {
  const text = bytesOf(json.padEnd(4 * Math.ceil(json.length / 4)));
  const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);
  const head = [...bytesOf("glTF"), ...words(2, 28 + text.length + BUFFER.length, text.length), ...bytesOf("JSON")];
  return Uint8Array.from([...head, ...text, ...words(BUFFER.length), ...bytesOf("BIN\0"), ...BUFFER]);
}
