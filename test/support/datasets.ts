// Users' files, in memory and from test/fixtures/data, which make_data.py wrote.
import { readFileSync } from "node:fs";
import { openDataset } from "../../src/dataset/open.js";
import { bytesSource } from "../../src/formats/byte-source.js";
import { writeNpz } from "../../src/formats/npz.js";
import { loadDataset } from "../../src/node/datasets.js";

export const DATA = "test/fixtures/data";

export const bytesOf = (name) => new Uint8Array(readFileSync(`${DATA}/${name}`));

export const load = (name, options = {}) => loadDataset([`${DATA}/${name}`], options);

/** From text, bytes, or the arrays of an .npz file. */
export function sourceOf(name, content) {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return bytesSource({ name, bytes: bytes instanceof Uint8Array ? bytes : writeNpz(bytes) });
}

/** `others` are files that only options name. */
export function open(files, options = {}, others = {}) {
  const all = { ...files, ...others };
  const sources = Object.entries(files).map(([name, content]) => sourceOf(name, content));
  return openDataset(sources, options, (name) => (name in all ? sourceOf(name, all[name]) : undefined));
}

/** 1, 2, 3, … in row-major order; if complex, times 1 − 0.5j. */
export function counting(shape, complex = true) {
  const values = Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, i) => i + 1);
  return { data: Float64Array.from(complex ? values.flatMap((n) => [n, -n / 2]) : values), shape, complex };
}

/** As numpy.transpose, element by element. */
export function transposed({ data, shape, complex }, order) {
  const width = complex ? 2 : 1;
  const moved = order.map((axis) => shape[axis]);
  const values = data.map((_, i) => {
    const index = [] as number[];
    for (let axis = moved.length - 1, rest = Math.floor(i / width); axis >= 0; axis--) {
      index[order[axis]] = rest % moved[axis];
      rest = Math.floor(rest / moved[axis]);
    }
    return data[width * index.reduce((flat, own, axis) => flat * shape[axis] + own, 0) + (i % width)];
  });
  return { data: values, shape: moved, complex };
}

/** Every value of every signal, one signal after another, read in uneven batches. */
export function valuesIn(dataset, step = 4) {
  const batches = [] as { values }[][];
  for (let first = 0; first < dataset.samples; first += step)
    batches.push(dataset.read(first, Math.min(dataset.samples, first + step)));
  return dataset.signals.flatMap((_, signal) => batches.flatMap((batch) => [...batch[signal].values]));
}

/** The largest difference, as a share of the largest expected value. */
export function relativeError(found, expected) {
  if (found.length !== expected.length) return Infinity;
  const largest = (values) => Math.max(...Array.from(values, Math.abs));
  return largest(Array.from(expected, (value: number, i) => value - found[i])) / largest(expected);
}
