import { asText, type BinaryFile, InputError, quote } from "./input-error.js";

export interface PlyType {
  readonly sizeBytes: number;
  readonly read: (view: DataView, offset: number, littleEndian: boolean) => number;
}

const NAMED_TYPES: [string[], PlyType][] = [
  [["char", "int8"], { sizeBytes: 1, read: (view, at) => view.getInt8(at) }],
  [["uchar", "uint8"], { sizeBytes: 1, read: (view, at) => view.getUint8(at) }],
  [["short", "int16"], { sizeBytes: 2, read: (view, at, little) => view.getInt16(at, little) }],
  [["ushort", "uint16"], { sizeBytes: 2, read: (view, at, little) => view.getUint16(at, little) }],
  [["int", "int32"], { sizeBytes: 4, read: (view, at, little) => view.getInt32(at, little) }],
  [["uint", "uint32"], { sizeBytes: 4, read: (view, at, little) => view.getUint32(at, little) }],
  [["int64"], { sizeBytes: 8, read: (view, at, little) => Number(view.getBigInt64(at, little)) }],
  [["uint64"], { sizeBytes: 8, read: (view, at, little) => Number(view.getBigUint64(at, little)) }],
  [["float", "float32"], { sizeBytes: 4, read: (view, at, little) => view.getFloat32(at, little) }],
  [["double", "float64"], { sizeBytes: 8, read: (view, at, little) => view.getFloat64(at, little) }],
];
const TYPES = new Map(NAMED_TYPES.flatMap(([names, type]) => names.map((name) => [name, type] as const)));
const FORMATS = ["ascii", "binary_little_endian", "binary_big_endian"] as const;
const NEWLINE = 10;

interface PlyProperty {
  readonly name: string;
  readonly type: PlyType;
  /** Only a list has one. */
  readonly countType?: PlyType;
}

export interface PlyElement {
  readonly name: string;
  readonly line: number;
  readonly count: number;
  readonly properties: PlyProperty[];
}

export interface PlyHeader {
  readonly format: (typeof FORMATS)[number];
  readonly elements: readonly PlyElement[];
  readonly lineCount: number;
  readonly body: Uint8Array;
}

export function readPlyHeader({ name, bytes }: BinaryFile): PlyHeader {
  const elements: PlyElement[] = [];
  let format: PlyHeader["format"] | undefined;
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const text = asText({ name, bytes: bytes.subarray(start, Math.min(end, start + 1000)) }).text.trim();
    start = end;
    const refuse = (expected: string): never => {
      throw new InputError(
        { file: name, line },
        `the header has ${quote(text)} where ${expected} belongs. Export the mesh again.`,
      );
    };
    const typeNamed = (word: string): PlyType => TYPES.get(word) ?? refuse("a property with a type such as float");
    const [keyword, ...words] = text.split(/\s+/);

    if (line === 1) {
      if (text !== "ply") refuse('"ply"');
    } else if (keyword === "format") {
      format = FORMATS.find((known) => known === words[0]) ?? refuse(`one of the formats ${FORMATS.join(", ")}`);
    } else if (keyword === "element") {
      if (!/^\d+$/.test(words[1] ?? "")) refuse("an element with a name and a count");
      elements.push({ name: words[0], line, count: Number(words[1]), properties: [] });
    } else if (keyword === "property") {
      const { properties } = elements.at(-1) ?? refuse("an element");
      if (words[0] !== "list") properties.push({ name: words[1], type: typeNamed(words[0]) });
      else properties.push({ name: words[3], type: typeNamed(words[2]), countType: typeNamed(words[1]) });
    } else if (keyword === "end_header") {
      return { format: format ?? refuse("the format"), elements, lineCount: line, body: bytes.subarray(end) };
    } else if (end < bytes.length && !["comment", "obj_info", ""].includes(keyword)) {
      refuse("an element, a property or a comment");
    }
  }
  throw new InputError(
    { file: name },
    "the header has no end_header, so the file is cut off. Export or copy it again.",
  );
}
