import { describe, expect, test } from "vitest";
import { readSceneFile } from "../src/formats/scene-file.js";
import { cross, dot, norm, subtract, vec3At } from "../src/numeric/vec3.js";
import { BESIDE, BUFFER, EAST_M, EMBEDDED, glbOf, gltfOf, MITSUBA, OBJ, plyOf } from "./support/mesh-samples.js";
import { bytesOf, meshesOf, readScene } from "./support/scene-files.js";

const cornersOf = ({ vertices, triangles }) =>
  Array.from({ length: triangles.length / 3 }, (_, i) =>
    vec3At(triangles, i).map((corner) => vec3At(vertices, corner)),
  );
const normalsOf = (mesh) => cornersOf(mesh).map(([a, b, c]) => cross(subtract(b, a), subtract(c, a)));
const areaOf = (mesh) => normalsOf(mesh).reduce((sum, normal) => sum + norm(normal) / 2, 0);
const volumeOf = (mesh) => cornersOf(mesh).reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);
const boxOf = ({ vertices }) =>
  [Math.min, Math.max].flatMap((pick) => [0, 1, 2].map((axis) => pick(...vertices.filter((_, i) => i % 3 === axis))));
const near = (values) => values.map((value) => expect.closeTo(value, 4));

function expectTheL(mesh) {
  expect([areaOf(mesh), ...boxOf(mesh)]).toEqual([3, EAST_M, -3, 0, EAST_M + 2, -3, 2]);
  expect(normalsOf(mesh).filter(([, y]) => y > 0)).toEqual([]);
}

describe("PLY", () => {
  const text = plyOf("ascii") as string;

  test.each(["ascii", "binary_little_endian", "binary_big_endian"])("in %s keeps a concave face", async (format) => {
    const meshes = await meshesOf("mesh", plyOf(format));
    expect(meshes).toHaveLength(1);
    expectTheL(meshes[0]);
  });

  test.each([
    [text.replace("4 5\n", "4 6\n"), "m.ply:21: face 1 of 1 uses vertex 6, but there are 6"],
    [text.replace("-3 2", "nan 2"), "m.ply:17: vertex 3 of 6 is at (5000001.125, NaN, 2)"],
    [text.replace("-3 2", "-3 2 7"), "m.ply:17: vertex 3 of 6 has more values"],
    [text.replace("vertex 6", "vertex 4000000000"), "m.ply:4: the header declares 4000000000"],
    [text.replace("double x", "double u"), "m.ply:4: the element vertex has no property x"],
    [text.replace("double", "real"), 'm.ply:6: the header has "property real x"'],
    [text.slice(0, 60), "cut off"],
    [`${text}1 2\n`, "m.ply:23: more data follows"],
    [plyOf("binary_big_endian").slice(0, -9), "m.ply: face 1 of 1 stops short"],
    [text.replace("element face", "element other"), "holds no faces"],
  ])("refusal %#", (content, message) => expect(meshesOf("m.ply", content)).rejects.toThrow(message));
});

describe("OBJ", () => {
  test("gives a mesh for each object and material", async () => {
    const meshes = await meshesOf("unnamed", OBJ);
    expect(meshes.map(({ name, material, triangles }) => [name, material.name, triangles.length / 3])).toEqual([
      ["Town hall", "Brick.001", 4],
      ["Town hall", "glass", 1],
      ["shed", "glass", 2],
    ]);
    expect(meshes[0].material).toMatchObject({ isRadio: false, place: { line: 11 } });
    expectTheL(meshes[0]);
  });

  test("turns y up on request", async () => {
    const [mesh] = await meshesOf("m.obj", "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3", {}, "y");
    expect(boxOf(mesh)).toEqual(near([0, -3, 0, 1, 0, 2]));
  });

  test.each([
    ["f 1 2 7", "m.obj:22: the face uses vertex 7, but the file has 6"],
    ["f 1 2 0", 'm.obj:22: "f 1 2 0" has the corner "0"'],
    ["f 1 2 -7", 'has the corner "-7"'],
    ["f 1 2", "is no face"],
    ["v 1 1e999 0", 'm.obj:22: "v 1 1e999 0" is no vertex'],
    ["v 1 2", "is no vertex"],
    ["f 1 2 3 \\", "cut off"],
    ["1 2 3", "is no OBJ statement"],
  ])("refuses %j", (line, message) => expect(meshesOf("m.obj", OBJ + line)).rejects.toThrow(message));
});

describe("Mitsuba XML", () => {
  test("reads the materials and shapes of every dialect", async () => {
    const meshes = await meshesOf("s.xml", MITSUBA, BESIDE);
    expect(meshes).toMatchObject([
      { name: "wall", place: { line: 5 }, material: { name: "mat-itu_marble", isRadio: true, place: { line: 3 } } },
      { name: "box", material: { name: "metal", thicknessM: 1 } },
      { material: { name: "mine", relativePermittivity: 4, conductivity: 0.1, scatteringCoefficient: 0.3 } },
      { name: "bare" },
    ]);
    expectTheL(meshes[0]);
    expect([volumeOf(meshes[1]), areaOf(meshes[1]), areaOf(meshes[2])]).toEqual(near([8, 24, 4]));
    expect(meshes[3].material.name).toBeUndefined();
  });

  // The boxes are what Mitsuba 3 gives.
  test.each([
    [
      "cube",
      '<scale x="3" y="2"/><rotate z="1" angle="30"/><translate value="1, 2, 3"/><rotate x="1" angle="-70"/>',
      [-2.59808, 1.458, -4.23248, 4.59808, 5.54824, 2.52583],
    ],
    [
      "rectangle",
      '<scale value="2 5 1"/><lookat origin="1,2,3" target="4,0,9" up="0,0,1"/>',
      [-3.67533, -2.04139, 0.424606, 5.67533, 6.04139, 5.57539],
    ],
    [
      "cube",
      '<matrix value="1 2 0 5 0 1 3 6 1 0 2 7 0 0 0 1"/><matrix value="0 1 0 0 0 2 3 0 0"/>',
      [2, 8, 6, 10, 20, 24],
    ],
  ])("moves a %s by %s", async (type, steps, box) => {
    const xml = `<scene><shape type="${type}"><transform name="to_world">${steps}</transform></shape></scene>`;
    expect(boxOf((await meshesOf("s.xml", xml))[0])).toEqual(near(box));
  });

  test("opens many meshes at once, but not all", async () => {
    const xml = `<scene>${'<shape type="obj"><string name="filename" value="t.obj"/></shape>'.repeat(300)}</scene>`;
    let [open, most] = [0, 0];
    await readSceneFile({ name: "s.xml", bytes: bytesOf(xml) }, async (name) => {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve));
      open--;
      return { name, bytes: bytesOf(BESIDE["meshes/t.obj"]) };
    });
    expect(most).toBe(64);
  });

  test.each([
    ["l.ply", "gone.ply", 's.xml:5: "meshes/gone.ply" cannot be read (no such file)'],
    ['<ref id="any"', '<ref id="none"', 's.xml:6: no bsdf has the id "none"'],
    ['"cube"', '"sphere"', 's.xml:6: the shape type "sphere" is not supported'],
    ["$folder", "$other", "s.xml:5: $other has no value"],
    ['x="-1"', 'x="wide"', 's.xml:6: the x of <scale> is "wide"'],
    ['<scale x="-1"/>', '<rotate x="1" y="1" angle="9"/>', 'Give the unit vector value="0.707107 0.707107 0.000000"'],
    ['"0.3"', '"3"', "s.xml:8: scattering_coefficient is 3. Give 0 to 1"],
    ["</scene>", '<include filename="more.xml"/></scene>', "s.xml:10: <include> is not supported"],
    ["</scene>", "", "cut off"],
  ])("refuses %s changed to %s", (from, to, message) =>
    expect(meshesOf("s.xml", MITSUBA.replace(from, to), BESIDE)).rejects.toThrow(message),
  );
});

describe("glTF", () => {
  test.each([
    ["beside it", gltfOf("my%20data.bin")],
    ["in a data URI", EMBEDDED],
    ["in a GLB", glbOf(gltfOf(undefined, { extensionsRequired: ["KHR_texture_transform"] }))],
  ])("with its buffer %s gives triangles, strips and fans, z up", async (_, content) => {
    const meshes = await meshesOf("scene", content, { "my data.bin": BUFFER });
    expect(meshes.map(({ name, material }) => `${name} ${material.name}`)).toEqual([
      "wall brick",
      "wall undefined",
      "wall undefined",
    ]);
    for (const mesh of meshes) {
      expect(boxOf(mesh)).toEqual(near([10, -30, 20, 10, -28, 23]));
      expect(normalsOf(mesh).flat()).toEqual(near([6, 0, 0, 6, 0, 0]));
    }
  });

  test("stays as it is if z is up already", async () => {
    expect(boxOf((await meshesOf("s.gltf", EMBEDDED, {}, "z"))[0])).toEqual(near([10, 20, 28, 10, 23, 30]));
  });

  test.each([
    [
      gltfOf("a.bin", { extensionsRequired: ["KHR_draco_mesh_compression"] }),
      '"KHR_draco_mesh_compression", which is not',
    ],
    [gltfOf("gone.bin"), '"gone.bin" cannot be read'],
    [gltfOf("https://example.invalid/a.bin"), "is an address"],
    [gltfOf("short.bin"), "buffers.0 has 9 of its 60 bytes"],
    [EMBEDDED.replace('"count":4', '"count":4000000000'), "accessors.0 declares 4000000000 items"],
    [EMBEDDED.replace('"count":4', '"count":3'), "meshes.0 uses vertex 3, but there are 3"],
    [EMBEDDED.replace('"mesh":0', '"mesh":5'), "nodes.1 refers to number 5 of the meshes"],
    [EMBEDDED.replace('"children":[1]', '"children":[0]'), "nodes.0 occurs twice"],
    [EMBEDDED.replace('"2.0"', '"1.0"'), "asset.version is not valid"],
    [glbOf(gltfOf()).slice(0, -5), "cut off"],
  ])("refusal %#", (content, message) =>
    expect(meshesOf("s.gltf", content, { "short.bin": BUFFER.slice(0, 9) })).rejects.toThrow(message),
  );
});

test.each([
  [" \n", /^s.obj:1: the file is empty. Give a map as GeoJSON.* GLB/],
  ["<svg/>", /^s.obj:1: the root element is <svg>.* Mitsuba XML/],
])("%j is refused with the list of formats", (content, message) =>
  expect(readScene("s.obj", content)).rejects.toThrow(message),
);
