// What every container of arrays comes down to, whether NumPy, MATLAB, HDF5 or a table.
import { type ByteSource, bytesSource } from "./byte-source.js";
import { decodeNumbers, type Floats, type NumberType, typeName } from "./number-types.js";

/** The axes of an array, in the order in which the tool that wrote it shows them. */
export interface Layout {
  readonly shape: readonly number[];
  /** Whether each element is a pair (re, im), which the shape does not count. */
  readonly complex: boolean;
  /** Whether the first axis runs fastest, as in MATLAB. */
  readonly columnMajor: boolean;
}

/** An array of numbers that stays in its file until it is read. */
export interface Variable extends Layout {
  readonly file: string;
  /** Such as H, run.csi, users{3}.p or /group/csi. A lone array has its file's name, without the ending. */
  readonly name: string;
  readonly type: string;
  /** Where the file states one, such as mm or ns. */
  readonly unit?: string;
  /** The titles of a table's columns. A table that has them has a row for each sample. */
  readonly titles?: readonly string[];
  /** How many of a table's last rows are empty: they may be unknown values, or only a spreadsheet's padding. */
  readonly emptyTail?: number;
  /** A copy of the elements from `first` up to, but excluding, `end` along one axis, in the stored order. */
  slab(axis: number, first: number, end: number): Floats;
}

/** Something in a file that is no array of numbers, such as text. */
export interface Unreadable {
  readonly name: string;
  readonly type: string;
}

export interface Container {
  readonly file: string;
  readonly format: string;
  readonly variables: readonly Variable[];
  readonly others: readonly Unreadable[];
}

/** A row-major array. A complex one holds (re, im) pairs, which its shape does not count. */
export interface NamedArray {
  readonly data: Float64Array | Float32Array | Uint32Array | Int32Array | Uint8Array;
  readonly shape: readonly number[];
  readonly complex?: boolean;
}

export function product(lengths: readonly number[]): number {
  return lengths.reduce((a, b) => a * b, 1);
}

export function shapeText(shape: readonly (number | string)[]): string {
  return `[${shape.join(", ")}]`;
}

/** One call costs about as much as copying this many bytes, so shorter gaps are read through. */
const SHORT_GAP_BYTES = 4096;
const PIECE_BYTES = 2 ** 20;

/** `Variable.slab` for elements that lie one after another in a source. */
export function storedSlab(source: ByteSource, type: NumberType, layout: Layout): Variable["slab"] {
  return (axis, first, end) => {
    const [before, after] = [product(layout.shape.slice(0, axis)), product(layout.shape.slice(axis + 1))];
    const [runs, inner] = layout.columnMajor ? [after, before] : [before, after];
    const stepBytes = inner * type.bytes * (layout.complex ? 2 : 1);
    const [start, runBytes, strideBytes] = [first, end - first, layout.shape[axis]].map((steps) => steps * stepBytes);
    if (runs === 1 || runBytes === strideBytes) return decodeNumbers(source.read(start, runs * runBytes), type);
    const bytes = new Uint8Array(runs * runBytes);
    const together = strideBytes - runBytes < SHORT_GAP_BYTES ? Math.ceil(PIECE_BYTES / strideBytes) : 1;
    for (let run = 0; run < runs; run += together) {
      const count = Math.min(together, runs - run);
      const piece = source.read(start + run * strideBytes, (count - 1) * strideBytes + runBytes);
      for (let i = 0; i < count; i++)
        bytes.set(piece.subarray(i * strideBytes, i * strideBytes + runBytes), (run + i) * runBytes);
    }
    return decodeNumbers(bytes, type);
  };
}

export function variableOf(file: string, name: string, { data, shape, complex = false }: NamedArray): Variable {
  const isFloat = data instanceof Float64Array || data instanceof Float32Array;
  const kind = isFloat ? "float" : data instanceof Int32Array ? "int" : "uint";
  const type: NumberType = { kind, bytes: data.BYTES_PER_ELEMENT };
  const source = bytesSource({ name: file, bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) });
  const layout = { shape, complex, columnMajor: false };
  return { file, name, type: typeName(type, complex), ...layout, slab: storedSlab(source, type, layout) };
}

export function containerOf(file: string, format: string, items: readonly (Variable | Unreadable)[]): Container {
  const variables = items.filter((item) => "shape" in item);
  return { file, format, variables, others: items.filter((item) => !("shape" in item)) };
}

export function emptyVariable(file: string, name: string): Variable {
  return variableOf(file, name, { data: new Float64Array(), shape: [0, 0] });
}
