import { FILE_LIMITS } from "./file-limits.js";
import { type BinaryFile, InputError, type TextFile } from "./input-error.js";

/** A file that is read in pieces, so that it need not fit in memory. */
export interface ByteSource {
  /** What messages call it: its path, with the folder if there is one. */
  readonly name: string;
  readonly size: number;
  /** Bytes that lie within the file, in a new buffer that the caller may keep or change. */
  read(offset: number, length: number): Uint8Array;
}

export const CUT_OFF = "The file is cut off: copy, download or save it again.";
export const DAMAGED = "The file is damaged: copy, download or save it again.";

export function bytesSource({ name, bytes }: BinaryFile): ByteSource {
  return {
    name,
    size: bytes.length,
    read: (offset, length) => new Uint8Array(bytes.subarray(offset, offset + length)),
  };
}

/** A stretch of a source. It is shorter than asked if the source ends first. */
export function partOf(source: ByteSource, start: number, length: number): ByteSource {
  const size = Math.max(0, Math.min(length, source.size - start));
  return { name: source.name, size, read: (offset, count) => source.read(start + offset, count) };
}

/** Bytes at a place that the file itself gave, and that may therefore be wrong. */
export function bytesAt(source: ByteSource, offset: number, length: number, what: string): Uint8Array {
  if (offset >= 0 && length >= 0 && offset + length <= source.size) return source.read(offset, length);
  throw new InputError({ file: source.name }, `${what} ends early. ${CUT_OFF}`);
}

export function viewAt(source: ByteSource, offset: number, length: number, what: string): DataView {
  const bytes = bytesAt(source, offset, length, what);
  return new DataView(bytes.buffer, bytes.byteOffset, length);
}

/** A few bytes as text, one character each, to compare with a signature. */
export function signatureAt(source: ByteSource, offset: number, length: number): string {
  const part = partOf(source, offset, length);
  return part.size > 0 ? String.fromCharCode(...part.read(0, part.size)) : "";
}

export function textOf(source: ByteSource): TextFile {
  if (source.size > FILE_LIMITS.textBytes) {
    const problem = `it has ${Math.round(source.size / 1e6)} MB, and text is read up to ${FILE_LIMITS.textBytes / 1e6} MB.`;
    throw new InputError({ file: source.name }, `${problem} Save it as .npy, .mat or HDF5.`);
  }
  return { name: source.name, text: new TextDecoder().decode(source.read(0, source.size)) };
}

/** A file's name without its folder. */
export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** A file's name without its folder and its ending. */
export function stemOf(path: string): string {
  return baseName(path).replace(/\.\w+$/, "");
}
