// Channels as each reader gives them, and the two ways to join them.
import { bisectRight } from "d3-array";
import type { Batch, Dataset, Signal, SignalRows } from "../channel/recording.js";
import { InputError } from "../formats/input-error.js";
import { concatenated, offsetsOf } from "../numeric/arrays.js";
import type { Resolved } from "./options.js";
import { signalsText } from "./words.js";

export type Channels = Pick<Dataset, "samples" | "signals" | "read" | "placeOf">;

export interface OpenedDataset extends Dataset {
  /** A locator keeps this, and passes it back as `hints`. */
  readonly resolved: Resolved;
}

/** Vectors vary in number, so their rows do not count. */
export function sameSignals(a: readonly Signal[], b: readonly Signal[]): boolean {
  const same = ({ kind, width, rows }: Signal, i: number): boolean =>
    kind === b[i].kind && width === b[i].width && (rows === b[i].rows || (kind !== "subcarriers" && kind !== "taps"));
  return a.length === b.length && a.every(same);
}

/** The offsets of samples that all have so many rows. */
export function evenOffsets(samples: number, rows: number): Uint32Array {
  return new Uint32Array(samples + 1).map((_, sample) => sample * rows);
}

export function sampleText(sample: number): string {
  return `sample ${sample + 1} (counted from 1)`;
}

/** More arrays of the same samples. */
export function sideBySide(parts: readonly Channels[]): Channels {
  const [{ samples }] = parts;
  const odd = parts.find((part) => part.samples !== samples);
  if (odd) {
    const [own, first] = [odd, parts[0]].map((part) => part.placeOf(0, part.samples - 1));
    const problem = `it ends with ${own.where}, but ${first.file} ends with ${first.where}.`;
    throw new InputError({ file: own.file }, `${problem} Arrays must hold the same samples, in the same order.`);
  }
  const owners = parts.flatMap((part) => part.signals.map((_, signal) => ({ part, signal })));
  return {
    samples,
    signals: parts.flatMap((part) => part.signals),
    read: (first, end) => parts.flatMap((part) => part.read(first, end)),
    placeOf: (signal, sample) => owners[signal].part.placeOf(owners[signal].signal, sample),
  };
}

/** More samples of the same arrays. */
export function endToEnd(parts: readonly Channels[]): Channels {
  if (parts.length === 1) return parts[0];
  const [{ signals }] = parts;
  const odd = parts.find((part) => !sameSignals(part.signals, signals));
  if (odd) {
    const [own, first] = [odd, parts[0]].map((part) => part.placeOf(0, 0));
    const others = `${first.where} in ${first.file} has ${signalsText(signals)}`;
    const problem = `${own.where} has ${signalsText(odd.signals)}, but ${others}. Give only samples of one shape.`;
    throw new InputError({ file: own.file }, problem);
  }
  const starts = offsetsOf(parts.map((part) => part.samples));
  const partAt = (sample: number): number => bisectRight(starts, sample) - 1;
  const read = (first: number, end: number): Batch => {
    const batches: Batch[] = [];
    for (let part = partAt(first); starts[part] < end; part++) {
      const start = starts[part];
      batches.push(parts[part].read(Math.max(0, first - start), Math.min(end, starts[part + 1]) - start));
    }
    return signals.map((_, signal) => joinRows(batches.map((batch) => batch[signal])));
  };
  const placeOf: Channels["placeOf"] = (signal, sample) =>
    parts[partAt(sample)].placeOf(signal, sample - starts[partAt(sample)]);
  return { samples: starts[parts.length], signals, read, placeOf };
}

function joinRows(parts: readonly SignalRows[]): SignalRows {
  const counts = parts.flatMap(({ offsets }) => Array.from(offsets.subarray(1), (end, i) => end - offsets[i]));
  return { offsets: offsetsOf(counts), values: concatenated(parts.map(({ values }) => values)) };
}
