import { unzipSync, zipSync } from "fflate";
import { dump, parse } from "npyjs";
import { type BinaryFile, InputError } from "./input-error.js";

/** A row-major array. A complex one holds (re, im) pairs, which its shape does not count. */
export interface NamedArray {
  readonly data: Float64Array | Float32Array | Uint32Array | Int32Array | Uint8Array;
  readonly shape: readonly number[];
  readonly complex?: boolean;
}

// A fixed date keeps the bytes the same from run to run.
const ZIP_DATE = new Date(2000, 0, 1);

/** What NumPy's `savez` writes. */
export function writeNpz(arrays: Readonly<Record<string, NamedArray>>): Uint8Array {
  const entries = Object.entries(arrays).map(([name, { data, shape, complex }]) => {
    const dtype = data instanceof Float32Array ? "c8" : "c16";
    return [`${name}.npy`, new Uint8Array(dump(data, [...shape], complex ? { dtype } : {}))] as const;
  });
  return zipSync(Object.fromEntries(entries), { level: 0, mtime: ZIP_DATE });
}

export interface Npz {
  readonly file: string;
  has(name: string): boolean;
  /** An array of finite numbers, in row-major order. −1 in `shape` stands for any length. */
  read(name: string, shape: readonly number[], complex?: boolean): Float64Array;
}

const MOST_UNPACKED_BYTES = 2 ** 32;

export function readNpz({ name: file, bytes }: BinaryFile): Npz {
  const refuse = (problem: string): never => {
    throw new InputError({ file }, problem);
  };
  const attempt = <Result>(what: string, step: () => Result): Result => {
    try {
      return step();
    } catch (error) {
      return refuse(
        `${what} cannot be read (${(error as Error).message}). It may be cut off: save it again with numpy.savez.`,
      );
    }
  };
  const sizes = new Map<string, number>();
  attempt("this .npz file", () =>
    unzipSync(bytes, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) }),
  );
  if ([...sizes.values()].reduce((a, b) => a + b, 0) > MOST_UNPACKED_BYTES)
    refuse("it unpacks to more than 4 GB. Use fewer points.");

  const has = (name: string): boolean => sizes.has(`${name}.npy`);
  const read = (name: string, shape: readonly number[], complex: boolean = false): Float64Array => {
    if (!has(name)) refuse(`the array ${name} is missing.`);
    const array = attempt(`the array ${name}`, () =>
      parse(
        Object.values(unzipSync(bytes, { filter: (entry) => entry.name === `${name}.npy` }))[0].buffer as ArrayBuffer,
      ),
    );
    const found = array.shape.length > 0 ? array.shape : [1];
    if (
      found.length !== shape.length ||
      shape.some((size, i) => size >= 0 && size !== found[i]) ||
      array.dtype.startsWith("c") !== complex
    ) {
      const wanted = `${complex ? "complex" : "real"} [${shape.map((size) => (size < 0 ? "any" : size)).join(", ")}]`;
      refuse(`the array ${name} is ${array.dtype} [${found.join(", ")}], but it must be ${wanted}.`);
    }
    const data = array.data instanceof Float64Array ? array.data : Float64Array.from(array.data as Int32Array, Number);
    const width = complex ? 2 : 1;
    if (data.length !== found.reduce((a, b) => a * b, width)) refuse(`the array ${name} is cut off. Save it again.`);
    for (let i = 0; i < data.length; i++)
      if (!Number.isFinite(data[i])) refuse(`the array ${name} holds ${data[i]}. Every value must be finite.`);
    return array.fortranOrder ? toRowMajor(data, found, width) : data;
  };
  return { file, has, read };
}

function toRowMajor(data: Float64Array, shape: readonly number[], width: number): Float64Array {
  return data.map((_, index) => {
    let [rest, source] = [Math.floor(index / width), 0];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      source = source * shape[axis] + (rest % shape[axis]);
      rest = Math.floor(rest / shape[axis]);
    }
    return data[source * width + (index % width)];
  });
}
