// The HDF5 library, as h5wasm builds it, reading from a ByteSource. Its plain interface makes an object of every
// complex number, so this uses the calls below that, and package.json pins the version.
import type { ready } from "h5wasm";
import { type ByteSource, CUT_OFF, DAMAGED, partOf } from "./byte-source.js";
import { InputError } from "./input-error.js";

export type Hdf5Library = Awaited<typeof ready>;

/** Runs calls of the library on an open file. `what` names their subject, for messages. */
export type WithFile = <Result>(what: string, calls: (library: Hdf5Library, file: bigint) => Result) => Result;

interface MemoryFile {
  usedBytes: number;
  stream_ops: object;
}

const MOUNTED = "/skinchart.h5";

// Only the file last read is open, so that nothing needs closing.
let current: { source: ByteSource; file: bigint } | undefined;

function mount(library: Hdf5Library, source: ByteSource): bigint {
  if (current?.source === source) return current.file;
  if (current) library.close_file(current.file);
  current = undefined;
  if (library.FS.analyzePath(MOUNTED).exists) library.FS.unlink(MOUNTED);
  library.FS.writeFile(MOUNTED, new Uint8Array());
  const node = library.FS.lookupPath(MOUNTED, {}).node as unknown as MemoryFile;
  const read = (_: unknown, heap: Int8Array, at: number, length: number, position: number): number => {
    const part = partOf(source, position, length);
    if (part.size > 0) new Uint8Array(heap.buffer, heap.byteOffset).set(part.read(0, part.size), at);
    return part.size;
  };
  Object.assign(node, { usedBytes: source.size, stream_ops: { ...node.stream_ops, read } });
  current = { source, file: library.open(MOUNTED, library.H5F_ACC_RDONLY, false, -1, -1) };
  return current.file;
}

export async function hdf5Access(source: ByteSource): Promise<WithFile> {
  const library = await (await import("h5wasm")).ready;
  return (what, calls) => {
    try {
      // Without this, a read that fails returns whatever was in memory.
      if (!current) library.activate_throwing_error_handler();
      return calls(library, mount(library, source));
    } catch (error) {
      if (error instanceof InputError) throw error;
      const message = String((error as Error).message);
      const reason = Array.from(message.matchAll(/\(\): (.*)/g)).at(-1)?.[1] ?? message.split("\n")[0];
      const fix = /truncated/.test(message)
        ? CUT_OFF
        : /plugin|filter.*not registered/.test(message)
          ? "Save it with gzip compression, or none."
          : DAMAGED;
      throw new InputError({ file: source.name }, `${what} cannot be read (${reason}). ${fix}`);
    }
  };
}

/** What a call writes to the library's memory. */
export function bytesFrom(library: Hdf5Library, length: number, write: (pointer: bigint) => void): Uint8Array {
  const pointer = length < library.MAXIMUM_MEMORY ? library._malloc(length + 1) : 0;
  if (pointer === 0) throw new Error(`no memory is left for ${length} bytes`);
  try {
    write(BigInt(pointer));
    return library.HEAPU8.slice(pointer, pointer + length);
  } finally {
    library._free(pointer);
  }
}
