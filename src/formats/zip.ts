// The directory of a zip archive. Unlike fflate's reader, this leaves a stored member where it lies.
import { type ByteSource, bytesAt, CUT_OFF, DAMAGED, partOf, viewAt } from "./byte-source.js";
import { crc32 } from "./checksums.js";
import { inflatedSource } from "./inflate.js";
import { InputError } from "./input-error.js";

const [END_RECORD, ZIP64_LOCATOR, DIRECTORY_ENTRY, LOCAL_HEADER] = [0x06054b50, 0x07064b50, 0x02014b50, 0x04034b50];
const [STORED, DEFLATED] = [0, 8];
const IN_ZIP64_FIELD = 0xffffffff;
const DIRECTORY = "the archive's directory";

const uint64 = (view: DataView, offset: number): number => Number(view.getBigUint64(offset, true));

/** Each member's bytes, by its name. */
export function zipMembers(source: ByteSource): Map<string, ByteSource> {
  const refuse = (problem: string): never => {
    throw new InputError({ file: source.name }, problem);
  };
  const members = new Map<string, ByteSource>();
  const directory = findDirectory(source) ?? refuse(`${DIRECTORY} is missing from its end. ${CUT_OFF}`);
  for (let at = directory.start; at < directory.end;) {
    const entry = viewAt(source, at, 46, DIRECTORY);
    if (entry.getUint32(0, true) !== DIRECTORY_ENTRY) refuse(`${DIRECTORY} is garbled. ${DAMAGED}`);
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((field) => entry.getUint16(field, true));
    const name = new TextDecoder().decode(bytesAt(source, at + 46, nameLength, DIRECTORY));
    const wide = zip64Fields(viewAt(source, at + 46 + nameLength, extraLength, DIRECTORY));
    const [size, packedSize, headerAt] = [24, 20, 42]
      .map((field) => entry.getUint32(field, true))
      .map((value) => (value === IN_ZIP64_FIELD ? (wide.shift() ?? value) : value));
    const header = viewAt(source, headerAt, 30, name);
    if (header.getUint32(0, true) !== LOCAL_HEADER) refuse(`${name} is not where the directory says. ${DAMAGED}`);
    const packed = partOf(source, headerAt + 30 + header.getUint16(26, true) + header.getUint16(28, true), packedSize);
    const method = entry.getUint16(10, true);
    if ((method !== STORED && method !== DEFLATED) || entry.getUint16(8, true) & 1)
      refuse(`${name} is encrypted, or packed by a method that NumPy does not use. Save it with numpy.savez.`);
    const crc = entry.getUint32(16, true);
    members.set(name, method === STORED ? packed : inflatedSource(packed, size, name, (bytes) => crc32(bytes) === crc));
    at += 46 + nameLength + extraLength + commentLength;
  }
  return members;
}

function findDirectory(source: ByteSource): { start: number; end: number } | undefined {
  // The end record has 22 bytes and a comment, and may follow a locator of 20.
  const length = Math.min(source.size, 20 + 22 + 0xffff);
  const tail = viewAt(source, source.size - length, length, DIRECTORY);
  for (let at = length - 22; at >= 0; at--) {
    if (tail.getUint32(at, true) !== END_RECORD) continue;
    if (at >= 20 && tail.getUint32(at - 20, true) === ZIP64_LOCATOR) {
      const record = viewAt(source, uint64(tail, at - 12), 56, DIRECTORY);
      return { start: uint64(record, 48), end: uint64(record, 48) + uint64(record, 40) };
    }
    const start = tail.getUint32(at + 16, true);
    return { start, end: start + tail.getUint32(at + 12, true) };
  }
  return undefined;
}

/** The sizes and the offset that did not fit in 32 bits. */
function zip64Fields(extra: DataView): number[] {
  for (let at = 0; at + 4 <= extra.byteLength; at += 4 + extra.getUint16(at + 2, true)) {
    if (extra.getUint16(at, true) !== 1) continue;
    const length = Math.min(extra.getUint16(at + 2, true), extra.byteLength - at - 4) >> 3;
    return Array.from({ length }, (_, field) => uint64(extra, at + 4 + 8 * field));
  }
  return [];
}
