/** A reflected CRC that takes eight bytes a step. */
function crcWith(polynomial: number): (bytes: Uint8Array) => number {
  const table = new Int32Array(8 * 256);
  for (let byte = 0; byte < 256; byte++) {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? polynomial : 0);
    table[byte] = crc;
  }
  for (let i = 256; i < table.length; i++) table[i] = (table[i - 256] >>> 8) ^ table[table[i - 256] & 255];
  return (bytes) => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let crc = -1;
    let i = 0;
    for (const last = bytes.length - 8; i <= last; i += 8) {
      const low = crc ^ view.getInt32(i, true);
      const high = view.getInt32(i + 4, true);
      crc =
        table[1792 + (low & 255)] ^
        table[1536 + ((low >>> 8) & 255)] ^
        table[1280 + ((low >>> 16) & 255)] ^
        table[1024 + (low >>> 24)] ^
        table[768 + (high & 255)] ^
        table[512 + ((high >>> 8) & 255)] ^
        table[256 + ((high >>> 16) & 255)] ^
        table[high >>> 24];
    }
    for (; i < bytes.length; i++) crc = (crc >>> 8) ^ table[(crc ^ bytes[i]) & 255];
    return ~crc >>> 0;
  };
}

/** As in zip archives. */
export const crc32 = crcWith(0xedb88320);

/** Castagnoli's, as in TFRecords. */
export const crc32c = crcWith(0x82f63b78);

/** As in zlib streams. */
export function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  // Over this many bytes the sums stay below 2³¹.
  const RUN = 3800;
  for (let start = 0; start < bytes.length; start += RUN) {
    for (let i = start, end = Math.min(bytes.length, start + RUN); i < end; i++) high += low += bytes[i];
    low %= 65521;
    high %= 65521;
  }
  return high * 65536 + low;
}
