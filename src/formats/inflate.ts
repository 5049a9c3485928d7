import { Inflate } from "fflate";
import { type ByteSource, DAMAGED } from "./byte-source.js";
import { FILE_LIMITS } from "./file-limits.js";
import { InputError } from "./input-error.js";

/** No deflate stream shrinks its contents by more. */
const MOST_RATIO = 1032;
const HEAD_BYTES = 1024;
const PIECE_BYTES = 2 ** 18;

// Of the small streams only the latest stay unpacked, since a folder may hold one for each sample.
const SMALL_BYTES = 2 ** 22;
const SMALL_KEPT = 64;
const keptSmall: { whole?: Uint8Array }[] = [];

/** The start of what a raw deflate stream holds: `length` bytes, or fewer if it ends. */
export function inflateStart(packed: ByteSource, length: number, what: string): Uint8Array {
  const bytes = new Uint8Array(length);
  let filled = 0;
  const stream = new Inflate((piece) => {
    const wanted = piece.subarray(0, length - filled);
    bytes.set(wanted, filled);
    filled += wanted.length;
  });
  const step = Math.min(PIECE_BYTES, Math.max(HEAD_BYTES, length));
  for (let offset = 0; offset < packed.size && filled < length; offset += step) {
    const piece = packed.read(offset, Math.min(step, packed.size - offset));
    try {
      stream.push(piece);
    } catch (error) {
      const problem = `${what} cannot be unpacked (${(error as Error).message}).`;
      throw new InputError({ file: packed.name }, `${problem} ${DAMAGED}`);
    }
  }
  return bytes.subarray(0, filled);
}

/** What a raw deflate stream holds. It is unpacked, whole, only once more than its header is read. */
export function inflatedSource(
  packed: ByteSource,
  size: number,
  what: string,
  isIntact: (bytes: Uint8Array) => boolean,
): ByteSource {
  const refuse = (problem: string): never => {
    throw new InputError({ file: packed.name }, `${what} ${problem}`);
  };
  if (size > MOST_RATIO * packed.size) refuse(`cannot unpack to the ${size} bytes that it claims. ${DAMAGED}`);
  const held: { whole?: Uint8Array } = {};
  const unpack = (): Uint8Array => {
    if (size >= FILE_LIMITS.unpackedBytes)
      refuse("unpacks to more than 4 GB. Save it without compression, or as HDF5, which are read in pieces.");
    const bytes = inflateStart(packed, size, what);
    if (bytes.length < size || !isIntact(bytes)) refuse(`fails its checksum. ${DAMAGED}`);
    if (size < SMALL_BYTES && keptSmall.push(held) > SMALL_KEPT) keptSmall.shift()!.whole = undefined;
    return bytes;
  };
  const read = (offset: number, length: number): Uint8Array => {
    const end = offset + length;
    if (!held.whole && end <= HEAD_BYTES && size > HEAD_BYTES) {
      const head = inflateStart(packed, end, what);
      if (head.length === end) return head.slice(offset);
    }
    return (held.whole ??= unpack()).slice(offset, end);
  };
  return { name: packed.name, size, read };
}
