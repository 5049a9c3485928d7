import { PbfReader } from "pbf";

const [VARINT, LENGTH_DELIMITED] = [0, 2];

/** Bytes that are not the message they should be. */
export class ProtobufError extends Error {}

/** A protocol buffer's fields by number. Unlike a bare PbfReader, it notices a length that overruns. */
export class Message {
  private readonly fields: (number | Uint8Array)[][] = [];

  constructor(bytes: Uint8Array) {
    readAll(bytes, (reader) => {
      const key = reader.readVarint();
      const type = key & 7;
      if (type !== VARINT && type !== LENGTH_DELIMITED) reader.skip(type);
      else (this.fields[key >>> 3] ??= []).push(type === VARINT ? reader.readVarint(true) : reader.readBytes());
    });
  }

  has(field: number): boolean {
    return field in this.fields;
  }

  integer(field: number, fallback?: number): number {
    const value = this.fields[field]?.at(-1) ?? fallback;
    if (typeof value !== "number") throw new ProtobufError(`field ${field} holds no integer`);
    return value;
  }

  /** A zigzag-coded integer. */
  signed(field: number): number {
    return unzigzag(this.integer(field));
  }

  bytes(field: number): Uint8Array {
    const value = this.repeatedBytes(field).at(-1);
    if (!value) throw new ProtobufError(`field ${field} is missing`);
    return value;
  }

  repeatedBytes(field: number): Uint8Array[] {
    const values = this.fields[field] ?? [];
    if (!values.every((value) => typeof value !== "number")) throw new ProtobufError(`field ${field} holds no bytes`);
    return values;
  }

  messages(field: number): Message[] {
    return this.repeatedBytes(field).map((bytes) => new Message(bytes));
  }

  /** A list of integers, packed or not. */
  integers(field: number): number[] {
    const integers: number[] = [];
    for (const value of this.fields[field] ?? []) {
      if (typeof value === "number") integers.push(value);
      else readAll(value, (reader) => integers.push(reader.readVarint(true)));
    }
    return integers;
  }

  /** A list that is stored as zigzag-coded steps from each value to the next. */
  runningSums(field: number): number[] {
    let sum = 0;
    return this.integers(field).map((step) => (sum += unzigzag(step)));
  }
}

function unzigzag(value: number): number {
  return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
}

function guarded<Result>(read: () => Result): Result {
  try {
    return read();
  } catch {
    throw new ProtobufError("a field is garbled");
  }
}

/** The key and the length that a field of bytes starts with, and how many bytes these two take. */
export function readFieldHead(bytes: Uint8Array): { key: number; length: number; headBytes: number } {
  const reader = new PbfReader(bytes);
  return guarded(() => ({ key: reader.readVarint(), length: reader.readVarint(), headBytes: reader.pos }));
}

function readAll(bytes: Uint8Array, readOne: (reader: PbfReader) => void): void {
  const reader = new PbfReader(bytes);
  while (reader.pos < bytes.length) {
    const start = reader.pos;
    guarded(() => readOne(reader));
    if (!(reader.pos > start && reader.pos <= bytes.length)) throw new ProtobufError("a field overruns its message");
  }
}
