// npyjs needs the whole file in memory and reads no big-endian numbers, so it only writes.
import { type ByteSource, bytesAt, CUT_OFF, DAMAGED, partOf, signatureAt, viewAt } from "./byte-source.js";
import { FILE_LIMITS } from "./file-limits.js";
import { InputError } from "./input-error.js";
import { isDecodable, type NumberType, typeName } from "./number-types.js";
import { product, shapeText, storedSlab, type Unreadable, type Variable } from "./variable.js";

export const NPY_SIGNATURE = "\x93NUMPY";
/** As in NumPy. */
const MOST_AXES = 64;

// Booleans are bytes, and dates and durations are counts of their unit.
const KINDS: Readonly<Record<string, NumberType["kind"]>> = {
  f: "float",
  c: "float",
  i: "int",
  u: "uint",
  b: "uint",
  M: "int",
  m: "int",
};

export function readNpy(source: ByteSource, name: string): Variable | Unreadable {
  const refuse = (problem: string): never => {
    throw new InputError({ file: source.name }, `${name} ${problem}`);
  };
  const what = `the header of ${name}`;
  const lead = viewAt(source, 0, 12, what);
  if (signatureAt(source, 0, 6) !== NPY_SIGNATURE) refuse("is no NumPy array. Save it with numpy.save.");
  const [headerAt, headerLength] = lead.getUint8(6) < 2 ? [10, lead.getUint16(8, true)] : [12, lead.getUint32(8, true)];
  if (headerLength > FILE_LIMITS.npyHeaderBytes) refuse(`has a header of ${headerLength} bytes. ${DAMAGED}`);
  const header = new TextDecoder().decode(bytesAt(source, headerAt, headerLength, what));
  const description = /'descr':\s*(?:'([^']*)'|\[)/.exec(header);
  const order = /'fortran_order':\s*(True|False)/.exec(header);
  const lengths = /'shape':\s*\(([\d\s,L]*)\)/.exec(header);
  if (!description || !order || !lengths) return refuse(`has a garbled header. ${DAMAGED}`);

  const dtype = description[1] as string | undefined;
  const [, endian, code, size, unit] = /^([<>|=])([fciubMm])(\d+)(?:\[(\w+)\])?$/.exec(dtype ?? "") ?? [];
  const complex = code === "c";
  const type = { kind: KINDS[code], bytes: Number(size) / (complex ? 2 : 1), bigEndian: endian === ">" };
  if (!isDecodable(type)) return { name, type: unreadableType(dtype) };

  const layout = { shape: lengths[1].match(/\d+/g)?.map(Number) ?? [1], complex, columnMajor: order[1] === "True" };
  if (layout.shape.length > MOST_AXES) refuse(`has ${layout.shape.length} axes. ${DAMAGED}`);
  const bytes = product(layout.shape) * Number(size);
  const data = partOf(source, headerAt + headerLength, bytes);
  if (data.size !== bytes) {
    const axis = layout.columnMajor ? "last" : "first";
    const reached = Math.floor((data.size / bytes) * layout.shape.at(layout.columnMajor ? -1 : 0)!) + 1;
    refuse(`${shapeText(layout.shape)} stops in entry ${reached} of its ${axis} axis (counted from 1). ${CUT_OFF}`);
  }
  const slab = storedSlab(data, type, layout);
  return { file: source.name, name, type: typeName(type, complex), unit, ...layout, slab };
}

function unreadableType(dtype: string | undefined): string {
  if (dtype === undefined) return "records with named fields";
  return dtype.includes("O") ? "pickled Python objects" : /[US]/.test(dtype) ? "text" : `dtype ${dtype}`;
}
