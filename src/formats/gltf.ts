// glTF 2.0, in its own y-up axes. Only the default scene is read, in its rest pose.
import { type Accessor, type GLTF, type Primitive, WebIO } from "@gltf-transform/core";
import { sum } from "d3-array";
import { type Affine, chain, IDENTITY, transformMesh } from "./affine.js";
import { checkCount, checkMeshSize, FILE_LIMITS, SMALLER_AREA } from "./file-limits.js";
import { checkReferences, type Gltf, type GltfRefusal, gltfSchema, unpackedBytesOf } from "./gltf-schema.js";
import { InputError, type Place, quote, type TextFile } from "./input-error.js";
import { placeInJson } from "./json.js";
import { type FileOpener, openLinked } from "./linked-file.js";
import type { Mesh } from "./mesh.js";

/** Extensions that change only the look, and quantised positions, which read like any others. */
const HARMLESS_EXTENSION = /^(?:KHR|EXT)_(?:materials|texture|lights)_|^KHR_mesh_quantization$/;
/** Exporters call this one optional, but without it all copies of a mesh but one would be lost. */
const INSTANCING = "EXT_mesh_gpu_instancing";
const [TRIANGLES, STRIP, FAN] = [4, 5, 6];

/** `binary` is the buffer of a GLB file. */
export async function readGltf(file: TextFile, root: unknown, open: FileOpener, binary?: Uint8Array): Promise<Mesh[]> {
  const place: Place = { file: file.name };
  const refuse: GltfRefusal = (path, problem) => {
    throw new InputError(
      binary ? place : placeInJson(file, path),
      `${path.join(".")} ${problem} Export the scene again as plain glTF 2.0.`,
    );
  };
  const gltf = checkedGltf(root, refuse);
  checkCount(place, gltf.nodes.length, FILE_LIMITS.faces, "nodes", SMALLER_AREA);
  // The library copies each accessor, though many may share their bytes.
  checkCount(place, sum(gltf.accessors, unpackedBytesOf), FILE_LIMITS.textBytes, "bytes in accessors", SMALLER_AREA);
  const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
  for (const [i, { uri, byteLength }] of gltf.buffers.entries()) {
    const bytes = uri === undefined ? binary : await readBuffer(uri, open, place);
    if (!bytes || bytes.length < byteLength) {
      refuse(["buffers", i], `has ${bytes?.length ?? 0} of its ${byteLength} bytes, so it is cut off or damaged.`);
    }
    resources[`${i}.bin`] = bytes as Uint8Array<ArrayBuffer>;
  }
  // The tree is walked below: the library would loop on a cycle, and lose the shear of a matrix.
  const json = {
    ...gltf,
    extensionsUsed: [],
    extensionsRequired: [],
    buffers: gltf.buffers.map(({ byteLength }, i) => ({ byteLength, uri: `${i}.bin` })),
    nodes: gltf.nodes.map((node) => ({ ...node, children: [] })),
  };
  const nodes = (await new WebIO().readJSON({ json: json as GLTF.IGLTF, resources })).getRoot().listNodes();

  // All are counted before any is built, so that a scene past the limit is refused at once.
  const builders: (() => Mesh)[] = [];
  const total = { faces: 0, vertices: 0 };
  const seen = new Set<number>();
  const queue = rootNodes(gltf).map((index): [number, Affine] => [index, IDENTITY]);
  for (const [index, parentToWorld] of queue) {
    if (seen.has(index)) refuse(["nodes", index], "occurs twice in the scene's tree.");
    seen.add(index);
    const { name, mesh, matrix, children } = gltf.nodes[index];
    const toWorld = chain(affineOf(matrix ?? nodes[index].getMatrix()), parentToWorld);
    for (const child of children) queue.push([child, toWorld]);
    for (const primitive of nodes[index].getMesh()?.listPrimitives() ?? []) {
      const [mode, positions] = [primitive.getMode(), primitive.getAttribute("POSITION")];
      if (mode < TRIANGLES || !positions) continue;
      // Many nodes may show one mesh.
      const corners = (primitive.getIndices() ?? positions).getCount();
      total.faces += mode === TRIANGLES ? corners / 3 : Math.max(0, corners - 2);
      total.vertices += positions.getCount();
      checkMeshSize(place, total.faces, total.vertices);
      builders.push(() => {
        const geometry = geometryOf(primitive, positions, (problem) => refuse(["meshes", mesh!], problem));
        const material = { name: primitive.getMaterial()?.getName() || undefined, isRadio: false, place };
        const own = { name: name || gltf.meshes[mesh!].name || `node ${index}`, place, material };
        return transformMesh({ ...own, ...geometry }, toWorld);
      });
    }
  }
  return builders.map((build) => build());
}

function checkedGltf(root: unknown, refuse: GltfRefusal): Gltf {
  const { data: gltf, error } = gltfSchema.safeParse(root);
  if (!gltf) {
    const [{ path, message }] = error.issues;
    return refuse(path.length > 0 ? (path as string[]) : ["asset"], `is not valid (${message}).`);
  }
  const needed = [...gltf.extensionsRequired, ...gltf.extensionsUsed.filter((name) => name === INSTANCING)];
  const unsupported = needed.find((name) => !HARMLESS_EXTENSION.test(name));
  if (unsupported !== undefined) {
    refuse(
      ["extensionsUsed"],
      `holds ${quote(unsupported)}, which is not supported: turn compression and instancing off.`,
    );
  }
  checkReferences(gltf, refuse);
  return gltf;
}

/** Undefined if the address is garbled. */
async function readBuffer(uri: string, open: FileOpener, place: Place): Promise<Uint8Array | undefined> {
  let path: string;
  try {
    if (uri.startsWith("data:"))
      return Uint8Array.from(atob(uri.slice(uri.indexOf(",") + 1)), (char) => char.charCodeAt(0));
    path = decodeURIComponent(uri);
  } catch {
    return undefined;
  }
  return (await openLinked(open, path, place)).bytes;
}

function rootNodes({ scenes, scene = 0, nodes }: Gltf): number[] {
  if (scenes.length > 0) return scenes[scene].nodes;
  const children = new Set(nodes.flatMap((node) => node.children));
  return [...nodes.keys()].filter((index) => !children.has(index));
}

function affineOf(m: readonly number[]): Affine {
  // prettier-ignore
  return [[m[0], m[1], m[2]], [m[4], m[5], m[6]], [m[8], m[9], m[10]], [m[12], m[13], m[14]]];
}

function geometryOf(
  primitive: Primitive,
  positions: Accessor,
  refuse: (problem: string) => never,
): Pick<Mesh, "vertices" | "triangles"> {
  const mode = primitive.getMode();
  if (positions.getType() !== "VEC3") refuse(`has positions of the type ${positions.getType()}, not VEC3.`);
  const vertices = verticesOf(positions);
  if (!vertices.every(Number.isFinite)) refuse("has a position that is not finite.");

  const count = positions.getCount();
  const corners: number[] = Array.from(primitive.getIndices()?.getArray() ?? Array(count).keys());
  const stray = corners.find((corner) => !(Number.isInteger(corner) && corner >= 0 && corner < count));
  if (stray !== undefined) refuse(`uses vertex ${stray}, but there are ${count}, counted from 0.`);
  if (mode === TRIANGLES && corners.length % 3 !== 0)
    refuse(`has ${corners.length} corners, which make no whole triangles.`);
  return { vertices, triangles: Uint32Array.from(mode === STRIP || mode === FAN ? unroll(corners, mode) : corners) };
}

function verticesOf(positions: Accessor): Float64Array {
  const vertices = new Float64Array(3 * positions.getCount());
  for (let i = 0; 3 * i < vertices.length; i++) vertices.set(positions.getElement(i, []), 3 * i);
  return vertices;
}

function unroll(corners: readonly number[], mode: number): number[] {
  return corners.slice(2).flatMap((last, i) => {
    if (mode === FAN) return [corners[0], corners[i + 1], last];
    // Every second triangle of a strip is listed backwards.
    return i % 2 === 0 ? [corners[i], corners[i + 1], last] : [corners[i + 1], corners[i], last];
  });
}
