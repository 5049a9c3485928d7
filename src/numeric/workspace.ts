import { KERNELS_BASE64, type Kernels } from "./kernels.generated.js";

type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array;

interface ArrayKind<T extends NumberArray> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

let instance: Kernels | undefined;

/** This thread's kernels, compiled on first use. */
export function kernels(): Kernels {
  if (!instance) {
    const binary = Uint8Array.from(atob(KERNELS_BASE64), (character) => character.charCodeAt(0));
    instance = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports as unknown as Kernels;
  }
  return instance;
}

/** An array in the kernels' memory. Make one only inside `inWorkspace`. */
export class KernelArray<T extends NumberArray> {
  readonly address: number;

  /** The contents are undefined until written. */
  constructor(
    private readonly kind: ArrayKind<T>,
    readonly length: number,
  ) {
    this.address = kernels().allocate(length * kind.BYTES_PER_ELEMENT) >>> 0;
  }

  static of<T extends NumberArray>(values: T): KernelArray<T> {
    const array = new KernelArray(values.constructor as ArrayKind<T>, values.length);
    array.view().set(values);
    return array;
  }

  /** Valid until the next allocation or kernel call, either of which may move the memory. */
  view(): T {
    return new this.kind(kernels().memory.buffer, this.address, this.length);
  }

  copy(length: number = this.length): T {
    return this.view().slice(0, length) as T;
  }

  addressOf(index: number): number {
    return this.address + index * this.kind.BYTES_PER_ELEMENT;
  }
}

/** Copies values into the kernels' memory and gives their address. */
export function upload(values: NumberArray): number {
  return KernelArray.of(values).address;
}

/** Runs synchronous work, then frees every kernel array that it made. */
export function inWorkspace<Result>(work: (kernel: Kernels) => Result): Result {
  const mark = kernels().arenaTop();
  try {
    return work(kernels());
  } catch (error) {
    // The kernels trap on purpose only when their memory runs out.
    if (!(error instanceof WebAssembly.RuntimeError && error.message === "unreachable")) throw error;
    throw new RangeError(
      "This needs more memory than one thread may use. Take fewer points, antennas or codewords, or a lower maxDepth.",
      { cause: error },
    );
  } finally {
    kernels().releaseTo(mark);
  }
}
