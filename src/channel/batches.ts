import { offsetsOf } from "../numeric/arrays.js";
import type { Covariances } from "./covariance.js";
import { slicePoints } from "./path-vectors.js";
import type { Batch, Recording, Signal, SignalRows } from "./recording.js";

export function sampleCount([{ offsets }]: Batch): number {
  return offsets.length - 1;
}

export function rowLength({ kind, width }: Signal): number {
  return kind === "features" ? width : 2 * width;
}

export function valuesOfSample(signal: Signal, { offsets, values }: SignalRows, sample: number): SignalRows["values"] {
  return values.subarray(offsets[sample] * rowLength(signal), offsets[sample + 1] * rowLength(signal));
}

/** The listed samples of some batches, as one batch. */
export function gatherSamples(signals: readonly Signal[], picks: readonly (readonly [Batch, number])[]): Batch {
  return signals.map((signal, index) => {
    const parts = picks.map(([batch, sample]) => valuesOfSample(signal, batch[index], sample));
    const offsets = offsetsOf(parts.map((part) => part.length / rowLength(signal)));
    const Values = parts[0] instanceof Float64Array ? Float64Array : Float32Array;
    const values = new Values(offsets[parts.length] * rowLength(signal));
    parts.forEach((part, sample) => values.set(part, offsets[sample] * rowLength(signal)));
    return { offsets, values, diagonal: picks[0][0][index].diagonal };
  });
}

/** Simulated covariances, with a signal for each station. */
export function recordingOf(byStation: readonly Covariances[]): Recording {
  return {
    samples: byStation[0].offsets.length - 1,
    signals: byStation.map(({ antennas }) => ({ kind: "vectors", width: antennas })),
    read: (first, end) => byStation.map((own) => ({ ...slicePoints(own, first, end), diagonal: own.diagonal })),
  };
}
