// Wavefront OBJ. A material library holds only colours, so it is never opened.
import { parseDecimal } from "./decimal.js";
import { checkMeshSize, countOf, FILE_LIMITS } from "./file-limits.js";
import { InputError, quote, type TextFile } from "./input-error.js";
import type { Mesh, MeshMaterial } from "./mesh.js";
import { addPolygon } from "./polygon-triangles.js";

interface ObjFace {
  readonly line: number;
  /** Counted from 0 over the whole file. */
  readonly corners: readonly number[];
}

interface ObjPiece {
  readonly name: string;
  readonly material: MeshMaterial;
  readonly faces: ObjFace[];
}

/** A mesh for each object and material. In a file without objects, groups stand in for them. */
export function readObj(file: TextFile): Mesh[] {
  checkMeshSize(
    { file: file.name },
    countOf(/^f\s/gm, file, FILE_LIMITS.faces),
    countOf(/^v\s/gm, file, FILE_LIMITS.vertices),
  );
  const vertices: number[] = [];
  const pieces = new Map<string, ObjPiece>();
  let [object, group] = ["", ""];
  let material: MeshMaterial = { isRadio: false, place: { file: file.name } };
  for (const [line, [keyword, ...words]] of statementsOf(file)) {
    const refuse = (problem: string): never => {
      const text = quote([keyword, ...words].join(" "));
      throw new InputError({ file: file.name, line }, `${text} ${problem}`);
    };
    if (keyword === "v") {
      const point = [words[0], words[1], words[2]].map(parseDecimal);
      if (!point.every(Number.isFinite))
        refuse("is no vertex. Give three finite numbers, or copy the file again if it is cut off.");
      vertices.push(...point);
    } else if (keyword === "f") {
      if (words.length < 3) refuse("is no face. Give three corners or more, or copy the file again if it is cut off.");
      const corners = words.map((word) => {
        const number = Number(/^[-+]?\d+(?=\/|$)/.exec(word)?.[0]);
        const corner = number > 0 ? number - 1 : vertices.length / 3 + number;
        return number !== 0 && corner >= 0
          ? corner
          : refuse(`has the corner ${quote(word)}, which is no vertex. Count from 1, or back from -1.`);
      });
      const name = object || group || file.name;
      const key = `${name}\n${material.name ?? ""}`;
      if (!pieces.has(key)) pieces.set(key, { name, material, faces: [] });
      pieces.get(key)!.faces.push({ line, corners });
    } else if (keyword === "o") object = words.join(" ");
    else if (keyword === "g") group = words.join(" ");
    else if (keyword === "usemtl")
      material = { name: words.join(" ") || undefined, isRadio: false, place: { file: file.name, line } };
    else if (keyword === "surf") refuse("is a free-form surface. Export it as polygons.");
    else if (!/^[a-z][a-z_]*2?$/.test(keyword)) refuse("is no OBJ statement. Mend the line, or export the mesh again.");
  }
  return [...pieces.values()].map((piece) => meshOf(file.name, piece, vertices));
}

/** Each statement's first line and its words, with comments removed and continued lines joined. */
function* statementsOf({ name, text }: TextFile): Generator<[number, string[]]> {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/(?:^|\s)#.*/s, "").trimEnd());
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    let joined = "";
    while (lines[index].endsWith("\\")) {
      joined += `${lines[index++].slice(0, -1)} `;
      if (index === lines.length) {
        throw new InputError(
          { file: name, line },
          "the last line is continued, so the file is cut off. Export or copy it again.",
        );
      }
    }
    const words = (joined + lines[index]).match(/\S+/g);
    if (words) yield [line, words];
  }
}

function meshOf(file: string, { name, material, faces }: ObjPiece, allVertices: readonly number[]): Mesh {
  const vertexCount = allVertices.length / 3;
  const found: number[] = [];
  for (const { line, corners } of faces) {
    const stray = corners.find((corner) => corner >= vertexCount);
    if (stray !== undefined) {
      const problem = `the face uses vertex ${stray + 1}, but the file has ${vertexCount}.`;
      throw new InputError({ file, line }, `${problem} Export or copy the mesh again.`);
    }
    addPolygon(found, corners, allVertices);
  }
  const used = [...new Set(found)];
  const renumbered = new Map(used.map((corner, index) => [corner, index]));
  return {
    name,
    place: { file, line: faces[0].line },
    vertices: Float64Array.from(used.flatMap((corner) => allVertices.slice(3 * corner, 3 * corner + 3))),
    triangles: Uint32Array.from(found, (corner) => renumbered.get(corner)!),
    material,
  };
}
