import { float16ToFloat32 } from "npyjs";

export type Floats = Float32Array | Float64Array;

/** How a file stores one real number. */
export interface NumberType {
  readonly kind: "float" | "int" | "uint";
  readonly bytes: number;
  readonly bigEndian?: boolean;
}

type Decoder = (buffer: ArrayBuffer) => Floats;

// Single precision only where it loses nothing.
const DECODERS: Readonly<Partial<Record<string, Decoder>>> = {
  float64: (buffer) => new Float64Array(buffer),
  float32: (buffer) => new Float32Array(buffer),
  float16: (buffer) => new Float32Array(new Uint16Array(buffer)).map((bits) => float16ToFloat32(bits)),
  int8: (buffer) => new Float32Array(new Int8Array(buffer)),
  uint8: (buffer) => new Float32Array(new Uint8Array(buffer)),
  int16: (buffer) => new Float32Array(new Int16Array(buffer)),
  uint16: (buffer) => new Float32Array(new Uint16Array(buffer)),
  int32: (buffer) => new Float64Array(new Int32Array(buffer)),
  uint32: (buffer) => new Float64Array(new Uint32Array(buffer)),
  int64: (buffer) => Float64Array.from(new BigInt64Array(buffer), Number),
  uint64: (buffer) => Float64Array.from(new BigUint64Array(buffer), Number),
};

/** As NumPy calls it, such as float32 or complex128. */
export function typeName({ kind, bytes }: NumberType, complex: boolean = false): string {
  if (!complex) return `${kind}${8 * bytes}`;
  return kind === "float" ? `complex${16 * bytes}` : `complex ${kind}${8 * bytes}`;
}

export function isDecodable(type: NumberType): boolean {
  return typeName(type) in DECODERS;
}

/** The numbers in these bytes, which must fill their buffer and may become the result's own. */
export function decodeNumbers(bytes: Uint8Array, type: NumberType): Floats {
  if (type.bigEndian) {
    for (let start = 0; start < bytes.length; start += type.bytes)
      for (let low = start, high = start + type.bytes - 1; low < high; low++, high--) {
        const byte = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = byte;
      }
  }
  return DECODERS[typeName(type)]!(bytes.buffer as ArrayBuffer);
}

/** Zeros, in double precision if any of the models has it. */
export function floatsLike(models: readonly Floats[], length: number): Floats {
  return models.some((model) => model instanceof Float64Array) ? new Float64Array(length) : new Float32Array(length);
}

/** (re, im) pairs. Without imaginary parts, these are zero. */
export function interleave(real: Floats, imaginary?: Floats): Floats {
  const pairs = floatsLike([real, imaginary ?? real], 2 * real.length);
  for (let i = 0; i < real.length; i++) pairs[2 * i] = real[i];
  if (imaginary) for (let i = 0; i < real.length; i++) pairs[2 * i + 1] = imaginary[i];
  return pairs;
}
