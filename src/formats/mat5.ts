// MATLAB's files of versions 5 to 7: a header, then tagged elements, each perhaps compressed.
import { type ByteSource, bytesSource, CUT_OFF, DAMAGED, partOf, signatureAt, viewAt } from "./byte-source.js";
import { adler32 } from "./checksums.js";
import { checkCount, checkNesting, FILE_LIMITS } from "./file-limits.js";
import { inflatedSource, inflateStart } from "./inflate.js";
import { InputError } from "./input-error.js";
import { decodeNumbers, interleave, type NumberType } from "./number-types.js";
import {
  type Container,
  containerOf,
  emptyVariable,
  product,
  storedSlab,
  type Unreadable,
  type Variable,
} from "./variable.js";

const HEADER_BYTES = 128;
const [MATRIX, COMPRESSED] = [14, 15];
const [CELL, STRUCT, OPAQUE] = [1, 2, 17];
const COMPLEX_FLAG = 0x800;
const MOST_AXES = 32;

// prettier-ignore
const STORED_TYPES: Readonly<Partial<Record<number, readonly [NumberType["kind"], number]>>> = {
  1: ["int", 1], 2: ["uint", 1], 3: ["int", 2], 4: ["uint", 2], 5: ["int", 4], 6: ["uint", 4],
  7: ["float", 4], 9: ["float", 8], 12: ["int", 8], 13: ["uint", 8],
};
// prettier-ignore
const NUMERIC_CLASSES: Readonly<Partial<Record<number, string>>> = {
  6: "double", 7: "single", 8: "int8", 9: "uint8", 10: "int16", 11: "uint16", 12: "int32", 13: "uint32", 14: "int64", 15: "uint64",
};
const OTHER_CLASSES: Readonly<Partial<Record<number, string>>> = { 4: "text", 5: "a sparse matrix" };

interface Element {
  readonly type: number;
  readonly data: ByteSource;
  readonly isCutOff: boolean;
  /** Where the next one starts. */
  readonly end: number;
}

type Item = Variable | Unreadable;

export function openMat5(source: ByteSource): Container {
  const reader = new MatReader(source.name, signatureAt(source, 126, 2) === "MI");
  for (let at = HEADER_BYTES, count = 1; at < source.size; count++) {
    const what = `variable ${count}`;
    const element = reader.element(source, at, what);
    if (element.isCutOff) reader.refuse(`${reader.nameOfRemains(element) ?? what} ends early. ${CUT_OFF}`);
    reader.visit(element.type === COMPRESSED ? reader.unpacked(element.data, what) : element, what, 0);
    at = element.end;
  }
  // MATLAB keeps the insides of its objects in a variable without a name.
  const named = reader.items.filter(({ name }) => name !== "");
  return containerOf(source.name, "MATLAB v5", named);
}

class MatReader {
  readonly items: Item[] = [];
  private entries = 0;

  constructor(
    private readonly file: string,
    private readonly bigEndian: boolean,
  ) {}

  refuse(problem: string): never {
    throw new InputError({ file: this.file }, problem);
  }

  element(source: ByteSource, at: number, what: string): Element {
    const tag = viewAt(source, at, 8, what);
    const word = tag.getUint32(0, !this.bigEndian);
    // Up to four bytes fit in the tag itself.
    if (word > 0xffff)
      return {
        type: word & 0xffff,
        data: partOf(source, at + 4, Math.min(4, word >>> 16)),
        isCutOff: false,
        end: at + 8,
      };
    const length = tag.getUint32(4, !this.bigEndian);
    const data = partOf(source, at + 8, length);
    const padded = word === COMPRESSED ? length : Math.ceil(length / 8) * 8;
    return { type: word, data, isCutOff: data.size < length, end: at + 8 + padded };
  }

  /** The element in a zlib stream, which has two bytes before the deflated ones and a checksum after them. */
  unpacked(stream: ByteSource, what: string): Element {
    const packed = partOf(stream, 2, stream.size - 6);
    const tag = inflateStart(packed, 8, what);
    if (tag.length < 8) this.refuse(`${what} is empty. ${DAMAGED}`);
    const size = 8 + new DataView(tag.buffer).getUint32(4, !this.bigEndian);
    const checksum = viewAt(stream, stream.size - 4, 4, what).getUint32(0);
    const source = inflatedSource(packed, size, what, (bytes) => adler32(bytes) === checksum);
    return this.element(source, 0, what);
  }

  /** The name of a variable that is cut off, if so much of it is left. */
  nameOfRemains(element: Element): string | undefined {
    try {
      const { data } = element.type === COMPRESSED ? this.unpackedStart(element.data) : element;
      return this.text(this.element(data, this.element(data, 16, "").end, ""));
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  private unpackedStart(stream: ByteSource): Element {
    const bytes = inflateStart(partOf(stream, 2, stream.size), 128, "");
    return this.element(bytesSource({ name: this.file, bytes }), 0, "");
  }

  /** Adds the arrays in a matrix element. At the top it names itself; further down `path` names it. */
  visit({ type, data }: Element, path: string, depth: number): void {
    checkNesting({ file: this.file }, depth);
    if (type !== MATRIX) this.refuse(`${path} is garbled. ${DAMAGED}`);
    if (data.size === 0) return void this.items.push(emptyVariable(this.file, path));
    let at = 0;
    const next = (): Element => {
      const element = this.element(data, at, path);
      at = element.end;
      return element;
    };
    const [flags = 0] = this.integers(next(), path);
    const kind = flags & 0xff;
    const shape = kind === OPAQUE ? [] : this.integers(next(), path);
    const ownName = this.text(next());
    if (depth === 0) path = ownName;
    const count = product(shape);
    const isKnown = kind === CELL || kind === STRUCT || NUMERIC_CLASSES[kind];
    if (isKnown && (shape.length === 0 || shape.some((length) => length < 0)))
      this.refuse(`${path} is garbled. ${DAMAGED}`);

    if (kind === CELL) {
      this.announce(count);
      for (let cell = 1; cell <= count; cell++) this.visit(next(), `${path}{${cell}}`, depth + 1);
    } else if (kind === STRUCT) {
      const [nameLength] = this.integers(next(), path);
      const fields = this.fieldNames(next(), nameLength);
      this.announce(count * fields.length);
      for (let entry = 1; fields.length > 0 && entry <= count; entry++)
        for (const field of fields) this.visit(next(), `${path}${count > 1 ? `(${entry})` : ""}.${field}`, depth + 1);
    } else if (NUMERIC_CLASSES[kind]) {
      const complex = (flags & COMPLEX_FLAG) !== 0;
      const real = this.slabOf(next(), shape, path);
      // Its tag lies after the real parts, so reading it now would unpack them.
      let imaginary: Variable["slab"] | undefined;
      const slab: Variable["slab"] = (...range) =>
        interleave(real(...range), (imaginary ??= this.slabOf(this.element(data, at, path), shape, path))(...range));
      const type = `${complex ? "complex " : ""}${NUMERIC_CLASSES[kind]}`;
      this.items.push({
        file: this.file,
        name: path,
        type,
        shape,
        complex,
        columnMajor: true,
        slab: complex ? slab : real,
      });
    } else {
      this.items.push({ name: path, type: OTHER_CLASSES[kind] ?? "a MATLAB object" });
    }
  }

  private announce(entries: number): void {
    this.entries += entries;
    checkCount(
      { file: this.file },
      this.entries,
      FILE_LIMITS.matEntries,
      "cells and fields",
      "Save them as one array, or split the file.",
    );
  }

  /** MATLAB may store numbers in a narrower type than their class. */
  private slabOf({ type, data }: Element, shape: readonly number[], path: string): Variable["slab"] {
    const [kind, bytes] = STORED_TYPES[type] ?? this.refuse(`${path} is garbled. ${DAMAGED}`);
    if (data.size !== bytes * product(shape)) this.refuse(`${path} has other numbers than its size says. ${DAMAGED}`);
    return storedSlab(data, { kind, bytes, bigEndian: this.bigEndian }, { shape, complex: false, columnMajor: true });
  }

  private integers({ data }: Element, path: string): number[] {
    if (data.size % 4 !== 0 || data.size > 4 * MOST_AXES) this.refuse(`${path} is garbled. ${DAMAGED}`);
    return [...decodeNumbers(data.read(0, data.size), { kind: "int", bytes: 4, bigEndian: this.bigEndian })];
  }

  private text({ data }: Pick<Element, "data">): string {
    return signatureAt(data, 0, Math.min(data.size, 256)).split("\0")[0];
  }

  private fieldNames({ data }: Element, nameLength: number): string[] {
    const length = nameLength > 0 ? Math.floor(data.size / nameLength) : 0;
    this.announce(length);
    return Array.from({ length }, (_, field) => this.text({ data: partOf(data, field * nameLength, nameLength) }));
  }
}
