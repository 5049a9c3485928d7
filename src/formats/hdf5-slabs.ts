// Slabs of an HDF5 dataset, read so that no chunk is unpacked again for every batch.
import { bytesFrom, type WithFile } from "./hdf5-library.js";
import { product } from "./variable.js";

export interface StoredDataset {
  readonly withFile: WithFile;
  readonly path: string;
  readonly name: string;
  /** As HDF5 has it: the last axis runs fastest. */
  readonly shape: readonly number[];
  readonly chunks: readonly number[] | null;
  readonly elementBytes: number;
}

const MOST_WINDOW_BYTES = 2 ** 28;
const MOST_KEPT_BYTES = 2 ** 30;
const CALL_BYTES = 2 ** 24;
/** The library reads this much of a dataset without chunks, however little is wanted. */
const SIEVE_BYTES = 2 ** 16;

/** The window last read of each dataset, oldest first. */
const windows = new Map<StoredDataset, { axis: number; first: number; bytes: Uint8Array }>();

/** The bytes of the elements from `first` up to, but excluding, `end` along one axis. */
export function readSlab(dataset: StoredDataset, axis: number, first: number, end: number): Uint8Array {
  const { shape, chunks, elementBytes } = dataset;
  const [runs, stepBytes] = [product(shape.slice(0, axis)), product(shape.slice(axis + 1)) * elementBytes];
  const grain = chunks?.[axis] ?? (runs > 1 ? Math.ceil(SIEVE_BYTES / stepBytes) : 1);
  const span = Math.min(grain, Math.floor(MOST_WINDOW_BYTES / (runs * stepBytes)));
  if (2 * span <= end - first || span <= 1 || end - first === shape[axis])
    return readDirectly(dataset, axis, first, end);

  const bytes = new Uint8Array(runs * (end - first) * stepBytes);
  for (let start = first - (first % span); start < end; start += span) {
    const stop = Math.min(start + span, shape[axis]);
    const window = windowOf(dataset, axis, start, stop);
    const [from, to] = [Math.max(first, start), Math.min(end, stop)];
    for (let run = 0; run < runs; run++) {
      const at = (run * (stop - start) + from - start) * stepBytes;
      bytes.set(window.subarray(at, at + (to - from) * stepBytes), (run * (end - first) + from - first) * stepBytes);
    }
    if (to === stop) windows.delete(dataset);
  }
  return bytes;
}

function windowOf(dataset: StoredDataset, axis: number, first: number, end: number): Uint8Array {
  const kept = windows.get(dataset);
  if (kept?.axis === axis && kept.first === first) return kept.bytes;
  windows.delete(dataset);
  let keptBytes = Array.from(windows.values()).reduce((sum, { bytes }) => sum + bytes.length, MOST_WINDOW_BYTES);
  for (const [oldest, { bytes }] of windows) {
    if (keptBytes <= MOST_KEPT_BYTES && windows.size < 64) break;
    windows.delete(oldest);
    keptBytes -= bytes.length;
  }
  const bytes = readDirectly(dataset, axis, first, end);
  windows.set(dataset, { axis, first, bytes });
  return bytes;
}

/** In several calls along the slowest axis, since the library's memory is small and never shrinks. */
function readDirectly(dataset: StoredDataset, axis: number, first: number, end: number): Uint8Array {
  const { withFile, path, name, chunks, elementBytes } = dataset;
  const counts = dataset.shape.with(axis, end - first);
  const starts = counts.map((_, own) => (own === axis ? first : 0));
  const rowBytes = product(counts.slice(1)) * elementBytes;
  const grain = chunks?.[0] ?? 1;
  const step = grain * Math.ceil(CALL_BYTES / (grain * rowBytes));
  return withFile(name, (library, file) => {
    const readRows = (row: number): Uint8Array => {
      const rows = Math.min(step, counts[0] - row);
      const selection = [counts.with(0, rows), starts.with(0, starts[0] + row), counts.map(() => 1)];
      const [count, offset, strides] = selection.map((own) => own.map(BigInt));
      return bytesFrom(library, rows * rowBytes, (to) =>
        library.get_dataset_data(file, path, count, offset, strides, to),
      );
    };
    if (counts[0] <= step) return readRows(0);
    const bytes = new Uint8Array(counts[0] * rowBytes);
    for (let row = 0; row < counts[0]; row += step) bytes.set(readRows(row), row * rowBytes);
    return bytes;
  });
}
