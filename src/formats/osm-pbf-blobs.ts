// The container of an OpenStreetMap PBF file: a row of blobs, each with a header and its own compression.
import { unzlibSync } from "fflate";
import { adler32 } from "./checksums.js";
import { checkCount, FILE_LIMITS } from "./file-limits.js";
import { asText, type BinaryFile, InputError } from "./input-error.js";
import { Message, ProtobufError } from "./protobuf.js";

// The format's own limits.
const MOST_HEADER_BYTES = 64 * 1024;
const MOST_BLOB_BYTES = 32 * 1024 * 1024;

const BLOB_HEADER = { type: 1, size: 3 };
const BLOB = { raw: 1, rawSize: 2, zlib: 3 };
const OTHER_COMPRESSIONS = { lzma: 4, bzip2: 5, lz4: 6, zstd: 7 };

export const EXTRACT =
  "Cut out the district first: osmium extract --bbox WEST,SOUTH,EAST,NORTH IN.osm.pbf -o OUT.osm.pbf";

export interface PbfBlob {
  readonly type: string;
  /** Unpacks the blob afresh, so that a large file is never held unpacked as a whole. */
  readonly read: <T>(use: (content: Message) => T) => T;
}

export function listBlobs({ name, bytes }: BinaryFile): PbfBlob[] {
  const blobs: PbfBlob[] = [];
  let [offset, unpackedBytes] = [0, 0];
  const take = (size: number, most: number): Uint8Array => {
    checkSize(size, most);
    offset += size;
    if (offset <= bytes.length) return bytes.subarray(offset - size, offset);
    throw new InputError({ file: name }, `the file is cut off after ${bytes.length} bytes. Download it again.`);
  };
  while (offset < bytes.length) {
    const start = offset;
    const blob = withPlace(name, start, (): PbfBlob => {
      const header = new Message(take(bigEndian(take(4, 4)), MOST_HEADER_BYTES));
      const packed = new Message(take(header.integer(BLOB_HEADER.size), MOST_BLOB_BYTES));
      const size = packed.integer(BLOB.rawSize, 0);
      checkSize(size, MOST_BLOB_BYTES);
      unpackedBytes += size;
      checkCount({ file: name }, unpackedBytes, FILE_LIMITS.unpackedBytes, "bytes when unpacked", EXTRACT);
      return {
        type: asText({ name, bytes: header.bytes(BLOB_HEADER.type) }).text,
        read: (use) => withPlace(name, start, () => use(new Message(unpack(name, packed)))),
      };
    });
    blobs.push(blob);
  }
  return blobs;
}

function withPlace<T>(file: string, offset: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ProtobufError)) throw error;
    throw new InputError(
      { file },
      `the block at byte ${offset} is damaged (${error.message}). Download the file again.`,
    );
  }
}

function checkSize(size: number, most: number): void {
  if (size < 0 || size > most) throw new ProtobufError(`it declares ${size} bytes, and the format's limit is ${most}`);
}

function bigEndian(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte) => 256 * sum + byte, 0);
}

function unpack(file: string, blob: Message): Uint8Array {
  if (blob.has(BLOB.raw)) return blob.bytes(BLOB.raw);
  for (const [compression, field] of Object.entries(OTHER_COMPRESSIONS)) {
    if (!blob.has(field)) continue;
    const fix = "Rewrite it with zlib: osmium cat IN.osm.pbf -o OUT.osm.pbf";
    throw new InputError({ file }, `the file is compressed with ${compression}, which is not supported. ${fix}`);
  }
  const [packed, size] = [blob.bytes(BLOB.zlib), blob.integer(BLOB.rawSize)];
  let bytes: Uint8Array;
  try {
    bytes = unzlibSync(packed, { out: new Uint8Array(size) });
  } catch {
    throw new ProtobufError("it does not unpack");
  }
  // fflate skips the checksum, and a flipped bit would move buildings.
  if (adler32(bytes) !== bigEndian(packed.subarray(-4))) throw new ProtobufError("its checksum is wrong");
  return bytes;
}
