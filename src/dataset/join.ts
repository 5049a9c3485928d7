// How several files or cells make one recording.
import { InputError } from "../formats/input-error.js";
import { shapeText, type Variable } from "../formats/variable.js";
import { arrayChannels } from "./array-channels.js";
import { type Channels, endToEnd, sideBySide } from "./channels.js";
import { holdsCovariances } from "./hermitian.js";
import { inferAxes, type SampleAxis } from "./infer-axes.js";
import { countOf, type Labels, rowsText } from "./labels.js";
import type { OpenOptions } from "./options.js";
import { variableText } from "./words.js";

export interface Joined extends Channels {
  /** The axes of the first part. */
  readonly axes: readonly string[];
  readonly join?: OpenOptions["join"];
}

/** `labels`, if any, tell how many samples there are. */
export function joinParts(
  parts: readonly Variable[],
  options: OpenOptions,
  labels?: Labels,
  channelsOf = (part: number, axes: readonly string[]): Channels => arrayChannels(parts[part], axes, options.kind),
): Joined {
  const [first] = parts;
  const count = labels && countOf(labels);
  const asArrays = count === undefined ? undefined : parts.map((part) => axesOfLength(part, count));
  const asSamples = count === undefined ? undefined : axesThatAddUp(parts, count);
  const fitsArrays = asArrays?.every((axes) => axes.length > 0);
  if (labels && !options.axes && !fitsArrays && asSamples?.length === 0) refuseCount(parts, labels);

  const join = parts.length === 1 ? undefined : (options.join ?? chooseJoin(parts, options, fitsArrays, asSamples));
  if (join === "samples") {
    const axes = inferAxes(first, options, asSamples?.length ? asSamples : differingAxis(parts));
    checkCovariances(first, axes, options);
    return { ...endToEnd(parts.map((_, i) => channelsOf(i, axes))), axes, join };
  }
  const named = parts.map((part, i) => {
    const own = { ...options, expected: shareOf(options.expected, i, parts.length) };
    const axes = inferAxes(part, own, fitsArrays ? asArrays?.[i] : undefined);
    checkCovariances(part, axes, options);
    return { axes, channels: channelsOf(i, axes) };
  });
  return { ...sideBySide(named.map(({ channels }) => channels)), axes: named[0].axes, join };
}

/** One of several equal shares of a locator's signals. */
export function shareOf<Item>(items: readonly Item[] | undefined, share: number, shares: number): Item[] | undefined {
  if (!items || items.length % shares !== 0) return undefined;
  return items.slice((share * items.length) / shares, ((share + 1) * items.length) / shares);
}

function axesOfLength({ shape, titles }: Variable, count: number): SampleAxis[] {
  if (count === 1) return [shape[0] === 1 ? 0 : "none"];
  return [...shape.keys()].filter((axis) => shape[axis] === count && !(titles && axis > 0));
}

function agreeBeside(parts: readonly Variable[], axis: number): boolean {
  const first = parts[0].shape;
  return parts.every(
    ({ shape }) => shape.length === first.length && shape.every((n, i) => i === axis || n === first[i]),
  );
}

function axesThatAddUp(parts: readonly Variable[], count: number): SampleAxis[] {
  if (parts.length === count) return ["none"];
  const total = (axis: number): number => parts.reduce((sum, { shape }) => sum + shape[axis], 0);
  return [...parts[0].shape.keys()].filter((axis) => total(axis) === count && agreeBeside(parts, axis));
}

/** The one axis in which the parts differ, if there is such. */
function differingAxis(parts: readonly Variable[]): number[] | undefined {
  const axes = [...parts[0].shape.keys()].filter((axis) => agreeBeside(parts, axis));
  return axes.length === 1 && parts[0].shape.length > 1 ? axes : undefined;
}

function chooseJoin(
  parts: readonly Variable[],
  { axes, expected, hints }: OpenOptions,
  fitsArrays: boolean | undefined,
  asSamples: readonly SampleAxis[] | undefined,
): OpenOptions["join"] {
  if (axes && !axes.includes("samples")) return "samples";
  if (asSamples && fitsArrays !== asSamples.length > 0) return fitsArrays ? "arrays" : "samples";
  if (expected && expected.length % parts.length !== 0) return "samples";
  if (expected && hints) return hints.join ?? "samples";
  if (expected && !axes?.includes("arrays")) return "arrays";
  if (!asSamples && differingAxis(parts)?.[0] === 0) return "samples";
  const problem = `it is one of ${parts.length} parts, which could be more arrays of the same samples, or more samples.`;
  const fix =
    "Give --join arrays or --join samples. If each part is one sample, name its axes, as in --axes antennas,subcarriers.";
  throw new InputError({ file: parts[0].file }, `${variableText(parts[0])}: ${problem} ${fix}`);
}

function checkCovariances(variable: Variable, axes: readonly string[], options: OpenOptions): void {
  if (!options.axes) return;
  const channels = arrayChannels(variable, axes, options.kind);
  if (channels.signals[0].kind !== "covariance" || holdsCovariances(channels)) return;
  const problem = `with antennas named twice, ${variableText(variable)} must hold covariances, but it is not Hermitian.`;
  const fix = "For a planar array write rows,columns; for a user's antennas write snapshots.";
  throw new InputError({ file: variable.file }, `${problem} ${fix}`);
}

function refuseCount(parts: readonly Variable[], labels: Labels): never {
  const rows = rowsText(labels);
  const shapes = [...new Set(parts.map(({ shape }) => shapeText(shape)))].slice(0, 4).join(", ");
  const problem =
    parts.length === 1
      ? `${rows}, but no axis of ${variableText(parts[0])} has that length.`
      : `${rows}, but the ${parts.length} parts of ${parts[0].name}, ${shapes}, neither have nor add up to that many samples.`;
  throw new InputError({ file: parts[0].file }, `${problem} ${ROW_FOR_EACH}`);
}

export const ROW_FOR_EACH = "Give one row for each sample, with NaN where a position is unknown.";
