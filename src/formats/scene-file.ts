// The one way in for a scene: picks the reader by the file's content, and failing that by its name.
import { transformMesh, Y_UP_TO_Z_UP } from "./affine.js";
import { FILE_LIMITS } from "./file-limits.js";
import type { FootprintMap } from "./footprints.js";
import { readGeoJson } from "./geojson.js";
import { unpackGlb } from "./glb.js";
import { asText, type BinaryFile, InputError, placeOfOffset, quote, type TextFile } from "./input-error.js";
import { objectOf, parseJson } from "./json.js";
import type { FileOpener } from "./linked-file.js";
import type { Mesh } from "./mesh.js";
import { readMitsuba } from "./mitsuba.js";
import { readObj } from "./obj.js";
import { assembleBuildings, type OsmData } from "./osm-buildings.js";
import { readOsmPbf } from "./osm-pbf.js";
import { checkOsmCorners, readOsmXml } from "./osm-xml.js";
import { checkOverpassCorners, readOverpassJson } from "./overpass.js";
import { readPly } from "./ply.js";
import { parseXmlRoot } from "./xml.js";

export type SceneFile = { kind: "map"; map: FootprintMap } | { kind: "mesh"; meshes: Mesh[] };

const FORMATS =
  "Give a map as GeoJSON, Overpass JSON, OpenStreetMap XML or PBF, or a mesh as Mitsuba XML, OBJ, PLY, glTF or GLB. " +
  "Save text as UTF-8, and unpack archives.";
const SNIFFED_BYTES = 64 * 1024;

/** `up` is the axis that points up in a mesh file: y for glTF and z for the others, unless given. */
export async function readSceneFile(file: BinaryFile, open: FileOpener, up?: "y" | "z"): Promise<SceneFile> {
  const fromOsm = (data: OsmData): SceneFile => ({ kind: "map", map: assembleBuildings(data) });
  const fromMeshes = (found: Mesh[], usualUp: "y" | "z"): SceneFile => {
    const meshes = found.filter(({ triangles }) => triangles.length > 0);
    if (meshes.length === 0) {
      throw new InputError({ file: file.name }, "the file holds no faces. Export surfaces, not points or lines.");
    }
    return {
      kind: "mesh",
      meshes: (up ?? usualUp) === "z" ? meshes : meshes.map((mesh) => transformMesh(mesh, Y_UP_TO_Z_UP)),
    };
  };
  const fromGltf = async (json: TextFile, root: unknown, binary?: Uint8Array): Promise<SceneFile> => {
    // Few scenes need the glTF library, and every command would wait for it to load.
    const { readGltf } = await import("./gltf.js");
    return fromMeshes(await readGltf(json, root, open, binary), "y");
  };

  const head = asText({ name: file.name, bytes: file.bytes.subarray(0, SNIFFED_BYTES) }).text;
  const start = head.trimStart().slice(0, 40);
  if (head.startsWith("\0") && (start.includes("OSMHeader") || /\.pbf$/i.test(file.name)))
    return fromOsm(readOsmPbf(file));
  if (file.bytes.length > FILE_LIMITS.textBytes) {
    const problem = `the file has ${Math.round(file.bytes.length / 1e6)} MB, and the limit is ${FILE_LIMITS.textBytes / 1e6}.`;
    throw new InputError({ file: file.name }, `${problem} Cut out the district that you need.`);
  }
  if (/^ply\s/.test(head)) return fromMeshes([readPly(file)], "z");
  if (head.startsWith("glTF")) {
    const { json, binary } = unpackGlb(file);
    return fromGltf(json, parseJson(json), binary);
  }
  if (start.startsWith("{")) {
    const text = asText(file);
    checkOverpassCorners(text);
    const root = objectOf(parseJson(text));
    if ("elements" in root) return fromOsm(readOverpassJson(text, root));
    return "asset" in root && !("features" in root)
      ? fromGltf(text, root)
      : { kind: "map", map: readGeoJson(text, root) };
  }
  if (start.startsWith("<")) {
    const text = asText(file);
    checkOsmCorners(text);
    const root = parseXmlRoot(text);
    if (root.name === "osm") return fromOsm(readOsmXml(text, root));
    if (root.name === "scene") return fromMeshes(await readMitsuba(text, root, open), "z");
    throw new InputError(
      placeOfOffset(text, root.start),
      `the root element is <${root.name}>, not <osm> or <scene>. ${FORMATS}`,
    );
  }
  if (start !== "" && (/\.obj$/i.test(file.name) || /^[ \t]*v[ \t]+[-+.\d]/m.test(head)))
    return fromMeshes(readObj(asText(file)), "z");
  const found = start === "" ? "the file is empty." : `the file starts with ${quote(start)}.`;
  throw new InputError({ file: file.name, line: 1 }, `${found} ${FORMATS}`);
}
