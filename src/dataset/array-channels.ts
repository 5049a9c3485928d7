// Batches of samples from an array whose axes have names.
import type { Batch, SignalKind } from "../channel/recording.js";
import { interleave } from "../formats/number-types.js";
import { gather, offsetsAlong, type Stride, stridesOf } from "../formats/strides.js";
import { product, type Variable } from "../formats/variable.js";
import { type Axis, lengthOf, nameAxes, type Role, signalOf } from "./axes.js";
import { type Channels, evenOffsets, sampleText } from "./channels.js";

/** Without an axis of samples, the whole variable is one sample. */
export function arrayChannels(variable: Variable, names: readonly string[], kind?: SignalKind): Channels {
  const axes = nameAxes(variable, names);
  const signal = signalOf(variable, axes, kind);
  const arrays = lengthOf(axes, "arrays");
  const sampleAxis = axes.find(({ role }) => role === "samples")?.stored;
  const rows = signal.rows ?? lengthOf(axes, "subcarriers", "taps", "snapshots");

  const read = (first: number, end: number): Batch => {
    const slab =
      sampleAxis === undefined ? variable.slab(0, 0, variable.shape[0]) : variable.slab(sampleAxis, first, end);
    const shape = sampleAxis === undefined ? variable.shape : variable.shape.with(sampleAxis, end - first);
    const along = stridesByRole(axes, stridesOf({ ...variable, shape }));
    const parts = variable.complex ? [{ length: 2, stride: 1 }] : along("complex");
    const within =
      signal.kind === "features"
        ? along("antennas", "subcarriers", "taps", "snapshots", "features")
        : [...along("snapshots"), ...along("subcarriers", "taps"), ...along("antennas")];
    const [samples = { length: 1, stride: slab.length }] = along("samples");
    return Array.from(offsetsAlong(along("arrays")), (start) => {
      const values = gather(slab, [samples, ...within, ...parts], start);
      const isWhole = parts.length > 0 || signal.kind === "features";
      return { offsets: evenOffsets(end - first, rows), values: isWhole ? values : interleave(values) };
    });
  };
  const placeOf: Channels["placeOf"] = (array, sample) => {
    const where = [variable.name];
    if (arrays > 1) where.push(`array ${array + 1}`);
    if (sampleAxis !== undefined) where.push(sampleText(sample));
    return { file: variable.file, where: where.join(", ") };
  };
  return { samples: lengthOf(axes, "samples"), signals: Array.from({ length: arrays }, () => signal), read, placeOf };
}

function stridesByRole(axes: readonly Axis[], stored: readonly Stride[]): (...roles: Role[]) => Stride[] {
  const strides = axes.map((axis, i) => {
    if (axis.role === "samples") return stored[axis.stored];
    const faster = axes.slice(i + 1).filter((other) => other.stored === axis.stored);
    return { length: axis.length, stride: stored[axis.stored].stride * product(faster.map(({ length }) => length)) };
  });
  return (...roles) => strides.filter((_, i) => roles.includes(axes[i].role));
}
