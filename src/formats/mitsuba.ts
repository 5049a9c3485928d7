// Mitsuba's XML scenes, as Sionna RT and Blender write them. Cameras, lights and colours are passed over.
import type { XmlElement } from "@rgrove/parse-xml";
import { transformMesh } from "./affine.js";
import { checkMeshSize } from "./file-limits.js";
import { asText, quote, type TextFile } from "./input-error.js";
import { type FileOpener, openLinked } from "./linked-file.js";
import type { Mesh } from "./mesh.js";
import { MitsubaDocument } from "./mitsuba-document.js";
import { materialFinder } from "./mitsuba-materials.js";
import { readToWorld } from "./mitsuba-transform.js";
import { readObj } from "./obj.js";
import { readPly } from "./ply.js";
import { childElements } from "./xml.js";

type Geometry = Pick<Mesh, "vertices" | "triangles">;

/** Well below the 256 open files that macOS allows a process. */
const FILES_AT_ONCE = 64;

// Both reach from −1 to 1. The rectangle faces +z, and the cube outwards.
const RECTANGLE = { vertices: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], triangles: [0, 1, 2, 0, 2, 3] };
// prettier-ignore
const CUBE = {
  vertices: [-1, -1, -1, 1, -1, -1, 1, 1, -1, -1, 1, -1, -1, -1, 1, 1, -1, 1, 1, 1, 1, -1, 1, 1],
  triangles: [0, 2, 1, 0, 3, 2, 4, 5, 6, 4, 6, 7, 0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7],
};

export async function readMitsuba(file: TextFile, root: XmlElement, open: FileOpener): Promise<Mesh[]> {
  const document = new MitsubaDocument(file, root);
  for (const include of childElements(root, "include")) {
    const name = quote(document.attribute(include, "filename"));
    document.refuse(include, `<include> is not supported. Paste the elements of ${name} here.`);
  }
  const shapes = shapesIn(root);
  const materialOf = materialFinder(document, shapes);
  const total = { faces: 0, vertices: 0 };
  const readShape = async (shape: XmlElement): Promise<Mesh[]> => {
    const name = document.attribute(shape, "id") ?? document.text(shape, "filename") ?? shape.attributes.type;
    const own = { name, place: document.placeOf(shape), material: materialOf(shape) };
    const toWorld = readToWorld(document, shape);
    const pieces = await readGeometry(document, shape, open);
    for (const { vertices, triangles } of pieces) {
      total.faces += triangles.length / 3;
      total.vertices += vertices.length / 3;
    }
    checkMeshSize({ file: file.name }, total.faces, total.vertices);
    return pieces.map(({ vertices, triangles }) => transformMesh({ ...own, vertices, triangles }, toWorld));
  };

  const meshes: Mesh[][] = [];
  for (let first = 0; first < shapes.length; first += FILES_AT_ONCE) {
    // Waiting for all makes the fault that is reported the first in the file, not the quickest.
    for (const result of await Promise.allSettled(shapes.slice(first, first + FILES_AT_ONCE).map(readShape))) {
      if (result.status === "rejected") throw result.reason;
      meshes.push(result.value);
    }
  }
  return meshes.flat();
}

function shapesIn(parent: XmlElement): XmlElement[] {
  return childElements(parent, "shape").flatMap((shape) =>
    shape.attributes.type === "merge" ? shapesIn(shape) : shape,
  );
}

async function readGeometry(document: MitsubaDocument, shape: XmlElement, open: FileOpener): Promise<Geometry[]> {
  const type = document.attribute(shape, "type");
  if (type === "cube" || type === "rectangle") {
    const { vertices, triangles } = type === "cube" ? CUBE : RECTANGLE;
    return [{ vertices: Float64Array.from(vertices), triangles: Uint32Array.from(triangles) }];
  }
  if (type !== "ply" && type !== "obj") {
    document.refuse(shape, `the shape type ${quote(type)} is not supported. Use ply, obj, cube or rectangle.`);
  }
  const path =
    document.text(shape, "filename") ||
    document.refuse(shape, `the ${type} shape names no file. Add <string name="filename" value="…"/>.`);
  const file = await openLinked(open, path, document.placeOf(document.parameter(shape, "filename")!));
  return type === "ply" ? [readPly(file)] : readObj(asText(file));
}
