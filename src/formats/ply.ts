import { sum } from "d3-array";
import { parseDecimal } from "./decimal.js";
import { checkMeshSize } from "./file-limits.js";
import { asText, type BinaryFile, InputError, type Place, quote } from "./input-error.js";
import type { Mesh } from "./mesh.js";
import { type PlyElement, type PlyHeader, type PlyType, readPlyHeader } from "./ply-header.js";
import { addPolygon } from "./polygon-triangles.js";

/** The values after the header, whether text or binary. */
interface Body {
  readonly place: () => Place;
  /** Undefined where the file, or a text file's row, has ended. */
  readonly next: (type: PlyType) => number | undefined;
  /** False if the row has values left over. */
  readonly endRow: () => boolean;
  readonly isAtEnd: () => boolean;
}

const AGAIN = "Export or copy the mesh again.";

export function readPly(file: BinaryFile): Mesh {
  const header = readPlyHeader(file);
  refuseAbsurdCounts(file.name, header);
  const declared = (element: string): number =>
    sum(header.elements, ({ name, count }) => (name === element ? count : 0));
  checkMeshSize({ file: file.name }, declared("face"), declared("vertex"));
  const body = header.format === "ascii" ? textBody(file.name, header) : binaryBody(file.name, header);
  const refuse = (problem: string): never => {
    throw new InputError(body.place(), `${problem} ${AGAIN}`);
  };
  const columnOf = (element: PlyElement, names: string[], isList: boolean): number => {
    const column = element.properties.findIndex(
      ({ name, countType }) => names.includes(name) && isList === !!countType,
    );
    if (column >= 0 || element.count === 0) return column;
    const problem = `the element ${element.name} has no ${isList ? "list" : "property"} ${names[0]}.`;
    throw new InputError({ file: file.name, line: element.line }, `${problem} ${AGAIN}`);
  };

  const vertexElement = header.elements.find(({ name }) => name === "vertex");
  const vertexCount = vertexElement?.count ?? 0;
  const axes = vertexElement ? ["x", "y", "z"].map((axis) => columnOf(vertexElement, [axis], false)) : [];
  const vertices = new Float64Array(3 * vertexCount);
  const faces: number[][] = [];
  for (const element of header.elements) {
    const label = (row: number): string => `${element.name} ${row + 1} of ${element.count}`;
    if (element === vertexElement) {
      readRows(body, element, (cells, row) => {
        const point = axes.map((column) => cells[column] as number);
        if (!point.every(Number.isFinite)) refuse(`${label(row)} is at (${point.join(", ")}), which is no position.`);
        vertices.set(point, 3 * row);
      });
    } else if (element.name === "face") {
      const column = columnOf(element, ["vertex_indices", "vertex_index"], true);
      readRows(body, element, (cells, row) => {
        const corners = cells[column] as number[];
        const stray = corners.find((corner) => !(Number.isInteger(corner) && corner >= 0 && corner < vertexCount));
        if (stray !== undefined)
          refuse(`${label(row)} uses vertex ${stray}, but there are ${vertexCount}, counted from 0.`);
        if (corners.length < 3) refuse(`${label(row)} has ${corners.length} corners.`);
        faces.push(corners);
      });
    } else if (element.name === "tristrips" && element.count > 0) {
      throw new InputError(
        { file: file.name, line: element.line },
        "the mesh is in triangle strips. Export it with faces.",
      );
    } else if (element.properties.length > 0) readRows(body, element, () => {});
  }
  if (!body.isAtEnd()) refuse("more data follows than the header declares.");

  // Faces may come before the vertices that their shape depends on.
  const triangles: number[] = [];
  for (const corners of faces) addPolygon(triangles, corners, vertices);
  const place = { file: file.name };
  return {
    name: file.name,
    place,
    vertices,
    triangles: Uint32Array.from(triangles),
    material: { isRadio: false, place },
  };
}

/** Every value takes a byte at least, so the file's size bounds what is allocated. */
function refuseAbsurdCounts(file: string, { elements, body }: PlyHeader): void {
  for (const { name, line, count, properties } of elements) {
    if (count * properties.length <= body.length) continue;
    const problem = `the header declares ${count} of ${quote(name)}, but only ${body.length} bytes follow it.`;
    throw new InputError({ file, line }, `${problem} The file is cut off or damaged. ${AGAIN}`);
  }
}

function readRows(body: Body, element: PlyElement, take: (cells: (number | number[])[], row: number) => void): void {
  let row = 0;
  const refuse = (problem: string): never => {
    throw new InputError(body.place(), `${element.name} ${row + 1} of ${element.count} ${problem} ${AGAIN}`);
  };
  const next = (type: PlyType): number =>
    body.next(type) ?? refuse("stops short, so the file is cut off or its header is wrong.");
  for (; row < element.count; row++) {
    const cells = element.properties.map(({ type, countType }) => {
      if (!countType) return next(type);
      const length = next(countType);
      if (!Number.isInteger(length) || length < 0) refuse(`has a list of length ${length}.`);
      const list: number[] = [];
      while (list.length < length) list.push(next(type));
      return list;
    });
    if (!body.endRow()) refuse("has more values than the header declares.");
    take(cells, row);
  }
}

function binaryBody(file: string, { body, format }: PlyHeader): Body {
  const view = new DataView(body.buffer, body.byteOffset, body.byteLength);
  const littleEndian = format === "binary_little_endian";
  let offset = 0;
  return {
    place: () => ({ file }),
    next: ({ sizeBytes, read }) => {
      offset += sizeBytes;
      return offset <= body.length ? read(view, offset - sizeBytes, littleEndian) : undefined;
    },
    endRow: () => true,
    // Some writers close with a line break.
    isAtEnd: () => body.subarray(offset).every((byte) => byte === 10 || byte === 13),
  };
}

function textBody(file: string, { body, lineCount }: PlyHeader): Body {
  const lines = asText({ name: file, bytes: body }).text.split("\n");
  let index = -1;
  let words: string[] | undefined;
  const nextLine = (): string[] => {
    while (index + 1 < lines.length) {
      const found = lines[++index].match(/\S+/g);
      if (found) return found.reverse();
    }
    return [];
  };
  return {
    place: () => ({ file, line: lineCount + index + 1 }),
    next: () => {
      const word = (words ??= nextLine()).pop();
      return word === undefined ? undefined : parseDecimal(word);
    },
    endRow: () => {
      const isUsedUp = words?.length === 0;
      words = undefined;
      return isUsedUp;
    },
    isAtEnd: () => nextLine().length === 0,
  };
}
