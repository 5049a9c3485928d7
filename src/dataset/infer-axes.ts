// Which axis is which, where no flag says.
import type { Signal, SignalKind } from "../channel/recording.js";
import { InputError } from "../formats/input-error.js";
import type { Variable } from "../formats/variable.js";
import { arrayChannels } from "./array-channels.js";
import { sameSignals } from "./channels.js";
import { holdsCovariances } from "./hermitian.js";
import type { OpenOptions } from "./options.js";
import { sionnaAxes } from "./sionna.js";
import { listed, variableText } from "./words.js";

/** The axis of the samples; `none` where the whole variable is one sample. */
export type SampleAxis = number | "none";

type Names = readonly string[];

/** The name of each axis. `allowed` are the axes that the number of positions leaves for the samples, if it is known. */
export function inferAxes(variable: Variable, options: OpenOptions, allowed?: readonly SampleAxis[]): Names {
  const { axes, kind, expected } = options;
  if (axes) return axes;
  const sionna = sionnaAxes(variable, options.hints?.axes, allowed);
  const fitting = sionna ?? (expected && axesForLocator(variable, options, expected, allowed));
  if (fitting) return fitting;

  // MATLAB users stack matrices along the last axis, which shows even where there are no positions.
  const last = variable.shape.length - 1;
  const square = (allowed ?? [0, last]).flatMap((axis) => covarianceAxes(variable, axis, kind));
  if (square.length > 0) return square[0];
  const choices = allowed ?? [isRowVector(variable) ? 1 : 0];
  const readings = choices.map((axis) => plainAxes(variable, axis, kind));
  if (readings.length === 1 && readings[0]) return readings[0];

  const flags = choices.map((axis, i) => `--axes ${(readings[i] ?? exampleAxes(variable, axis)).join(",")}`);
  const problem =
    choices.length > 1
      ? "has several axes as long as the positions, so any could be the samples"
      : kind === "covariance"
        ? "holds no Hermitian matrices"
        : "has too many axes to tell which is which";
  const fix = `Name them in order, such as ${listed(flags, "disjunction")}.`;
  throw new InputError({ file: variable.file }, `${variableText(variable)} ${problem}. ${fix}`);
}

function isRowVector({ shape, complex, columnMajor }: Variable): boolean {
  return columnMajor && !complex && shape.length === 2 && shape[0] === 1;
}

/** The axes beside the samples'. Those of length 1 count only where there are no more than two. */
function otherAxes({ shape }: Variable, samples: SampleAxis): number[] {
  const others = shape.map((_, axis) => axis).filter((axis) => axis !== samples);
  return others.length <= 2 && samples !== "none" ? others : others.filter((axis) => shape[axis] > 1);
}

/** Names for all axes, from one for each of `otherAxes`. */
function spread(variable: Variable, samples: SampleAxis, names: Names): Names {
  const others = otherAxes(variable, samples);
  const spare = variable.complex ? "snapshots" : "features";
  return variable.shape.map((_, axis) => (axis === samples ? "samples" : (names[others.indexOf(axis)] ?? spare)));
}

function plainAxes(variable: Variable, samples: SampleAxis, kind?: SignalKind): Names | undefined {
  const others = otherAxes(variable, samples);
  if (kind === "features" || (!kind && !variable.complex))
    return variable.shape.map((_, axis) => (axis === samples ? "samples" : "features"));
  if (others.length > 2 || kind === "covariance") return undefined;
  return spread(variable, samples, ["antennas", kind === "vectors" ? "snapshots" : (kind ?? "subcarriers")]);
}

function exampleAxes(variable: Variable, samples: SampleAxis): Names {
  const count = otherAxes(variable, samples).length;
  const antennas = count > 3 ? ["rows", "columns"] : ["antennas"];
  const names = count > 2 ? ["arrays", ...antennas, "subcarriers"] : ["antennas", "subcarriers"];
  return spread(variable, samples, names);
}

const SQUARE_FORMS: readonly Names[] = [
  ["antennas", "antennas"],
  ["arrays", "antennas", "antennas"],
  ["antennas", "antennas", "arrays"],
];

function covarianceAxes(variable: Variable, samples: SampleAxis, kind?: SignalKind): Names[] {
  if (kind && kind !== "covariance") return [];
  const lengths = otherAxes(variable, samples).map((axis) => variable.shape[axis]);
  return SQUARE_FORMS.filter((form) => {
    const side = form.indexOf("antennas");
    return form.length === lengths.length && lengths[side] > 1 && lengths[side] === lengths[side + 1];
  })
    .map((form) => spread(variable, samples, form))
    .filter((names) => holdsCovariances(arrayChannels(variable, names)));
}

const USUAL_FORMS: Readonly<Record<SignalKind, Names>> = {
  subcarriers: ["antennas", "subcarriers"],
  taps: ["antennas", "taps"],
  vectors: ["antennas"],
  covariance: ["antennas", "antennas"],
  features: [],
};

/** The first reading that gives the locator's signals: that of its own data, or the usual one with any axis of samples. */
function axesForLocator(
  variable: Variable,
  { kind, hints }: OpenOptions,
  expected: readonly Signal[],
  allowed?: readonly SampleAxis[],
): Names | undefined {
  const [{ kind: wanted }] = expected;
  const fits = (names: Names): boolean => {
    const axis = names.includes("samples") ? names.indexOf("samples") : "none";
    if (allowed && names.length === variable.shape.length && !allowed.includes(axis)) return false;
    try {
      const channels = arrayChannels(variable, names, kind);
      if (!sameSignals(channels.signals, expected)) return false;
      // Covariances have the shape of other things too, and only their values tell.
      return wanted === "covariance" ? holdsCovariances(channels) : covarianceAxes(variable, axis, kind).length === 0;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  const own = hints?.axes ?? [];
  const withoutSamples = own.filter((name) => name !== "samples");
  const remembered = own.length > 0 ? [own, withoutSamples, ["samples", ...withoutSamples]] : [];
  const form = [...(expected.length > 1 ? ["arrays"] : []), ...USUAL_FORMS[wanted]];
  const usual = (variable.titles ? [0] : [...variable.shape.keys(), "none" as const])
    .filter((axis) => (wanted === "features" ? !variable.complex : otherAxes(variable, axis).length <= form.length))
    .map((axis) => spread(variable, axis, form));
  return [...remembered, ...usual].find(fits);
}
