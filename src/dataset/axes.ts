// The names of axes, and the signals that an array with named axes holds.
import { closest } from "fastest-levenshtein";
import type { Signal, SignalKind } from "../channel/recording.js";
import { InputError, quote } from "../formats/input-error.js";
import { product, shapeText, type Variable } from "../formats/variable.js";
import { listed, variableText } from "./words.js";

/** What each name stands for. Axes of one role are flattened in their order. */
const ROLES = {
  samples: "samples",
  arrays: "arrays",
  antennas: "antennas",
  rows: "antennas",
  columns: "antennas",
  polarisations: "antennas",
  subcarriers: "subcarriers",
  taps: "taps",
  snapshots: "snapshots",
  time: "snapshots",
  paths: "snapshots",
  complex: "complex",
  features: "features",
} as const;

type AxisName = keyof typeof ROLES;
export type Role = (typeof ROLES)[AxisName];

export interface Axis {
  readonly name: AxisName;
  readonly role: Role;
  readonly length: number;
  /** Which of the variable's axes it is, or is a part of. */
  readonly stored: number;
}

export function lengthOf(axes: readonly Axis[], ...roles: Role[]): number {
  return product(axes.filter(({ role }) => roles.includes(role)).map(({ length }) => length));
}

function refuser(variable: Variable, names: readonly string[]): (problem: string) => never {
  return (problem) => {
    const lead = `--axes ${names.join(",")} does not fit ${variableText(variable)}`;
    throw new InputError({ file: variable.file }, `${lead}: ${problem}`);
  };
}

/**
 * Axes of length 1 may go unnamed. The row of a table may be named as several axes, slowest first, all but one with
 * a length: samples,antennas=8,subcarriers,complex.
 */
export function nameAxes(variable: Variable, names: readonly string[]): Axis[] {
  const refuse = refuser(variable, names);
  const named = names.map((text) => {
    const [, name = text, length] = /^(\w+)=(\d+)$/.exec(text) ?? [];
    const known = Object.keys(ROLES);
    if (!known.includes(name))
      refuse(`${quote(name)} names no axis. Did you mean ${closest(name, known)}? There are ${known.join(", ")}.`);
    const stated = length ? Number(length) : name === "complex" ? 2 : undefined;
    return { name: name as AxisName, role: ROLES[name as AxisName], stated };
  });
  for (const role of ["samples", "complex"])
    if (named.filter((axis) => axis.role === role).length > 1) refuse(`only one axis can be ${role}.`);
  if (variable.complex && names.includes("complex")) refuse("it is complex already. Leave that name out.");

  const { shape } = variable;
  const all = shape.map((_, axis) => axis);
  const stored = [all, all.filter((axis) => shape[axis] !== 1)].find((own) => own.length === names.length);
  if (stored) {
    return named.map(({ name, role, stated }, i) => {
      const length = shape[stored[i]];
      if ((stated ?? length) !== length) refuse(`its axis ${name} has length ${length}, not ${stated}.`);
      return { name, role, length, stored: stored[i] };
    });
  }
  if (shape.length !== 2 || names.length < 3 || names[0] !== "samples")
    refuse(`it has ${shape.length} axes. Give a name for each, in the order of ${shapeText(shape)}.`);
  const open = named.slice(1).filter(({ stated }) => stated === undefined);
  const rest = shape[1] / product(named.slice(1).map(({ stated }) => stated ?? 1));
  if (open.length > 1)
    refuse(
      `to split its rows, give all but one of ${listed(open.map(({ name }) => name))} a length, as in antennas=8.`,
    );
  if (open.length === 0 ? rest !== 1 : !Number.isInteger(rest))
    refuse(`a row of ${shape[1]} values does not split into these lengths.`);
  return named.map(({ name, role, stated }, i) =>
    i === 0 ? { name, role, length: shape[0], stored: 0 } : { name, role, length: stated ?? rest, stored: 1 },
  );
}

/** The signal of each array. Naming `antennas` twice makes it a covariance. */
export function signalOf(variable: Variable, axes: readonly Axis[], asked?: SignalKind): Signal {
  const refuse = refuser(
    variable,
    axes.map(({ name }) => name),
  );
  const has = (role: Role): boolean => lengthOf(axes, role) > 1;
  const sides = axes.filter(({ name }) => name === "antennas");
  const width = lengthOf(axes, "antennas");
  const rows = lengthOf(axes, "subcarriers", "taps", "snapshots");
  const ordered = (["subcarriers", "taps"] as const).find((role) => has(role) && lengthOf(axes, role) === rows);
  const isReal = !variable.complex && !has("complex");
  const natural = sides.length > 1 ? "covariance" : isReal || has("features") ? "features" : (ordered ?? "vectors");
  const kind = asked ?? natural;
  if (kind === "features") {
    const parts = variable.complex || has("complex") ? 2 : 1;
    return { kind, width: parts * width * rows * lengthOf(axes, "features"), rows: 1 };
  }
  if (has("features")) refuse(`features cannot be read as ${kind}. Name the antennas, or leave out --kind.`);
  if (kind === "covariance") {
    if (sides.length !== 2 || sides[0].length !== sides[1].length || width !== sides[0].length ** 2 || rows > 1)
      refuse("a covariance has two axes of equal length called antennas. For a planar array, write rows,columns.");
    return { kind, width: sides[0].length, rows: sides[0].length };
  }
  if (kind === "vectors") return { kind, width };
  if (kind !== ordered) refuse(`--kind ${kind} needs an axis of ${kind}, and no snapshots.`);
  return { kind, width, rows };
}
