// TensorFlow's record files, each record a tf.train.Example.
import { type ByteSource, CUT_OFF, DAMAGED, partOf } from "./byte-source.js";
import { crc32c } from "./checksums.js";
import { InputError } from "./input-error.js";
import { decodeNumbers, type Floats, type NumberType } from "./number-types.js";
import { Message, ProtobufError, readFieldHead } from "./protobuf.js";
import { product } from "./variable.js";

const [HEADER_BYTES, FOOTER_BYTES] = [12, 4];
const SMALL_FEATURE_BYTES = 2048;

/** A row-major array. A complex one holds (re, im) pairs, which its shape does not count. */
export interface Tensor {
  readonly values: Floats;
  readonly shape: readonly number[];
  readonly complex: boolean;
}

/** A feature by its name, or undefined if there is none or it holds no numbers. */
export type Example = (name: string) => Tensor | undefined;

export interface TfRecords {
  readonly file: string;
  readonly count: number;
  /** A whole record, after its checksum is checked. */
  example(record: number): Example;
  /** Only a record's short features, which is far quicker, but unchecked. */
  summary(record: number): Example;
  names(record: number): string[];
}

function isIntact(bytes: Uint8Array): boolean {
  const crc = crc32c(bytes.subarray(0, -4));
  const masked = (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
  return masked === new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true);
}

/** The format has no signature, but its first length has a checksum. */
export function isTfRecord(source: ByteSource): boolean {
  return source.size >= HEADER_BYTES && isIntact(source.read(0, HEADER_BYTES));
}

export function openTfRecords(source: ByteSource): TfRecords {
  const refuse = (record: number, problem: string): never => {
    throw new InputError({ file: source.name }, `record ${record + 1} (counted from 1) ${problem}`);
  };
  if (source.size === 0) refuse(0, `is missing. ${CUT_OFF}`);
  const starts = [0];
  for (let at = 0; at < source.size; starts.push(at)) {
    const record = starts.length - 1;
    if (at + HEADER_BYTES > source.size) refuse(record, `ends early. ${CUT_OFF}`);
    const header = source.read(at, HEADER_BYTES);
    if (!isIntact(header)) refuse(record, `has a length that fails its checksum. ${DAMAGED}`);
    at += HEADER_BYTES + Number(new DataView(header.buffer).getBigUint64(0, true)) + FOOTER_BYTES;
    if (at > source.size) refuse(record, `ends early. ${CUT_OFF}`);
  }
  const decoding = <Result>(record: number, step: () => Result): Result => {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof ProtobufError)) throw error;
      return refuse(record, `is no tf.train.Example (${error.message}). ${DAMAGED}`);
    }
  };
  const body = (record: number): ByteSource =>
    partOf(source, starts[record] + HEADER_BYTES, starts[record + 1] - starts[record] - HEADER_BYTES);
  const checkedFeatures = (record: number): Map<string, Message> => {
    const own = body(record);
    const bytes = own.read(0, own.size);
    if (!isIntact(bytes)) refuse(record, `fails its checksum. ${DAMAGED}`);
    return decoding(record, () =>
      byName(new Message(bytes.subarray(0, -FOOTER_BYTES)).messages(1).flatMap((all) => all.messages(1))),
    );
  };
  const exampleOf =
    (record: number, features: Map<string, Message>): Example =>
    (name) => {
      const feature = features.get(name);
      return feature && decoding(record, () => tensorOf(feature));
    };
  return {
    file: source.name,
    count: starts.length - 1,
    example: (record) => exampleOf(record, checkedFeatures(record)),
    summary: (record) =>
      exampleOf(
        record,
        decoding(record, () => byName(shortEntries(body(record)))),
      ),
    names: (record) => [...checkedFeatures(record).keys()].sort(),
  };
}

function byName(entries: readonly Message[]): Map<string, Message> {
  return new Map(entries.map((entry) => [new TextDecoder().decode(entry.bytes(1)), new Message(entry.bytes(2))]));
}

/** Steps over the long entries of Example { 1: Features { 1: entry, … } } without reading them. */
function shortEntries(body: ByteSource): Message[] {
  const end = body.size - FOOTER_BYTES;
  const fieldAt = (at: number): { start: number; length: number } => {
    const { key, length, headBytes } = readFieldHead(body.read(at, Math.min(6, body.size - at)));
    if (key !== 0x0a || !(at + headBytes + length <= end)) throw new ProtobufError("a field overruns its message");
    return { start: at + headBytes, length };
  };
  const entries: Message[] = [];
  for (let at = fieldAt(0).start; at < end;) {
    const { start, length } = fieldAt(at);
    if (length <= SMALL_FEATURE_BYTES) entries.push(new Message(body.read(start, length)));
    at = start + length;
  }
  return entries;
}

const FLOAT32: NumberType = { kind: "float", bytes: 4 };
const FLOAT64: NumberType = { kind: "float", bytes: 8 };

/** By TensorFlow's number for it: each type, and the field of a TensorProto that may list its values. */
const TENSOR_TYPES: Readonly<Partial<Record<number, { type: NumberType; field: number; complex: boolean }>>> = {
  1: { type: FLOAT32, field: 5, complex: false },
  2: { type: FLOAT64, field: 6, complex: false },
  8: { type: FLOAT32, field: 9, complex: true },
  18: { type: FLOAT64, field: 12, complex: true },
};

function numbersIn(bytes: Uint8Array, type: NumberType): Floats {
  if (bytes.length % type.bytes !== 0) throw new ProtobufError("a number is cut in two");
  return decodeNumbers(new Uint8Array(bytes), type);
}

/** A Feature is a list of bytes (here a serialised tensor), of floats, or of integers. */
function tensorOf(feature: Message): Tensor | undefined {
  const [[bytes], [floats], [integers]] = [1, 2, 3].map((field) => feature.messages(field));
  if (floats?.has(1) || integers) {
    const values = integers ? Float64Array.from(integers.integers(1)) : numbersIn(floats.bytes(1), FLOAT32);
    return { values, shape: [values.length], complex: false };
  }
  const content = bytes?.repeatedBytes(1).at(0);
  // A tensor starts with the key of its type. Other bytes are text, such as an address.
  const tensor = content?.[0] === 0x08 ? new Message(content) : undefined;
  const known = tensor && TENSOR_TYPES[tensor.integer(1, 0)];
  if (!known) return undefined;
  const shape = tensor.messages(2).flatMap((all) => all.messages(2).map((axis) => axis.integer(1, 0)));
  const values = numbersIn(tensor.bytes(tensor.has(4) ? 4 : known.field), known.type);
  if (values.length !== product(shape) * (known.complex ? 2 : 1))
    throw new ProtobufError("a tensor does not fill its shape");
  return { values, shape, complex: known.complex };
}
