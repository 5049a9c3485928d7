import { zipSync } from "fflate";
import { dump } from "npyjs";
import { type ByteSource, bytesSource } from "./byte-source.js";
import { type BinaryFile, InputError } from "./input-error.js";
import { readNpy } from "./npy.js";
import { valuesOf } from "./strides.js";
import { containerOf, type Container, type NamedArray, shapeText } from "./variable.js";
import { zipMembers } from "./zip.js";

export type { NamedArray };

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

export function openNpz(source: ByteSource): Container {
  const items = Array.from(zipMembers(source), ([name, member]) =>
    name.endsWith(".npy") ? readNpy(member, name.slice(0, -4)) : { name, type: "a file that is no .npy" },
  );
  return containerOf(source.name, "NumPy .npz", items);
}

/** An archive whose arrays have known names and shapes. */
export interface Npz {
  readonly file: string;
  has(name: string): boolean;
  /** An array of finite numbers, in row-major order. −1 in `shape` stands for any length. */
  read(name: string, shape: readonly number[], complex?: boolean): Float64Array;
}

export function readNpz(bytes: BinaryFile): Npz {
  const { file, variables } = openNpz(bytesSource(bytes));
  const refuse = (problem: string): never => {
    throw new InputError({ file }, problem);
  };
  const byName = new Map(variables.map((variable) => [variable.name, variable]));
  const read = (name: string, shape: readonly number[], complex: boolean = false): Float64Array => {
    const array = byName.get(name) ?? refuse(`the array ${name} is missing.`);
    const fits = array.shape.length === shape.length && shape.every((size, i) => size < 0 || size === array.shape[i]);
    if (!fits || array.complex !== complex) {
      const wanted = `${complex ? "complex" : "real"} ${shapeText(shape.map((size) => (size < 0 ? "any" : size)))}`;
      refuse(`the array ${name} is ${array.type} ${shapeText(array.shape)}, but it must be ${wanted}.`);
    }
    const data = valuesOf(array);
    for (let i = 0; i < data.length; i++)
      if (!Number.isFinite(data[i])) refuse(`the array ${name} holds ${data[i]}. Every value must be finite.`);
    return data;
  };
  return { file, has: (name) => byName.has(name), read };
}
