import { asText, type BinaryFile, InputError, type TextFile } from "./input-error.js";

const HEADER_BYTES = 12;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

/** The JSON and the buffer that a binary glTF file wraps. */
export function unpackGlb({ name, bytes }: BinaryFile): { json: TextFile; binary?: Uint8Array } {
  const refuse = (problem: string): never => {
    throw new InputError({ file: name }, problem);
  };
  const cutOff = (): never => refuse(`the file is cut off after ${bytes.length} bytes. Export or copy it again.`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const wordAt = (offset: number): number => (offset + 4 <= bytes.length ? view.getUint32(offset, true) : cutOff());
  if (wordAt(4) !== 2) refuse(`this is glTF version ${wordAt(4)}. Export it as glTF 2.0.`);

  const chunks = new Map<number, Uint8Array>();
  for (let start = HEADER_BYTES; start < wordAt(8);) {
    const end = start + 8 + wordAt(start);
    if (end > bytes.length) cutOff();
    chunks.set(wordAt(start + 4), bytes.subarray(start + 8, end));
    start = end;
  }
  const json = chunks.get(JSON_CHUNK) ?? refuse("the file has no JSON chunk. Export it again.");
  return { json: asText({ name, bytes: json }), binary: chunks.get(BINARY_CHUNK) };
}
