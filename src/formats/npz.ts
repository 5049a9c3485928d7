import { zipSync } from "fflate";
import { dump } from "npyjs";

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
