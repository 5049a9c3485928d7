// The positions and the times of the samples.
import { extent } from "d3-array";
import type { Positions } from "../channel/recording.js";
import { InputError } from "../formats/input-error.js";
import { valuesOf } from "../formats/strides.js";
import { product, type Variable } from "../formats/variable.js";
import { concatenated, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { SECONDS_PER } from "../numeric/units.js";
import { sampleText } from "./channels.js";
import { METRES_PER } from "./options.js";
import { degreesFault, zerosFault } from "./position-slips.js";
import { counted, originText, variableText } from "./words.js";

/** A row for each sample, in the unit of its file. */
export interface Labels {
  readonly file: string;
  /** Such as "pos in data.mat". */
  readonly origin: string;
  readonly columns: number;
  readonly values: Float64Array;
  /** Where the file or its format tells it. */
  readonly unit?: string;
}

export function countOf({ values, columns }: Labels): number {
  return values.length / columns;
}

/** Such as "pos in data.mat has 500 rows". */
export function rowsText(labels: Labels): string {
  const { origin, values, columns } = labels;
  const empty = countOf(labels) - 1 - Math.floor(values.findLastIndex((value) => !Number.isNaN(value)) / columns);
  return `${origin} has ${counted(countOf(labels), "row")}${empty > 0 ? ` (the last ${empty} empty)` : ""}`;
}

/** The shape without its axes of length 1, as a table. */
function tableShape({ shape }: Variable): readonly number[] {
  const lengths = shape.length === 2 ? shape : shape.filter((length) => length !== 1);
  return lengths.length === 1 ? [1, lengths[0]] : lengths;
}

export function canBePositions(variable: Variable): boolean {
  const shape = tableShape(variable);
  return !variable.complex && shape.length === 2 && !shape.includes(0) && shape.some((n) => n === 2 || n === 3);
}

export function canBeTimes({ shape, complex }: Variable): boolean {
  return !complex && product(shape) > 0 && product(shape) === Math.max(...shape);
}

function labelsOf(variable: Variable, columns: number, values: Float64Array): Labels {
  const ending = /(?:[_-]|(?<=[a-z])(?=[A-Z]))([MmCc]m|[MmUuNn]s)$/.exec(variable.name)?.[1].toLowerCase();
  return { file: variable.file, origin: originText(variable), unit: variable.unit ?? ending, columns, values };
}

export function readPositions(variable: Variable): Labels {
  if (!canBePositions(variable)) {
    const problem = `${variableText(variable)} cannot be positions, which are real and have two or three columns.`;
    throw new InputError({ file: variable.file }, `${problem} Give x, y and perhaps z for each sample.`);
  }
  const [rows, columns] = tableShape(variable);
  const values = valuesOf(variable);
  if (columns === 2 || columns === 3) return labelsOf(variable, columns, values);
  const transposed = values.map((_, i) => values[(i % rows) * columns + Math.floor(i / rows)]);
  return labelsOf(variable, rows, transposed);
}

export function readTimes(variable: Variable): Labels {
  if (canBeTimes(variable)) return labelsOf(variable, 1, valuesOf(variable));
  const problem = `${variableText(variable)} cannot be times. Give one real number for each sample.`;
  throw new InputError({ file: variable.file }, problem);
}

/** The labels of several files, one after another. */
export function joinLabels(parts: readonly Labels[]): Labels {
  const [first] = parts;
  const odd = parts.find(({ columns, unit }) => columns !== first.columns || unit !== first.unit);
  if (odd) {
    const problem = `${odd.origin} has other columns or units than ${first.origin}. Save them alike.`;
    throw new InputError({ file: odd.file }, problem);
  }
  const origin =
    parts.length > 1 ? `${first.origin} and ${(parts.length - 1).toLocaleString("en")} more` : first.origin;
  return { ...first, origin, values: concatenated(parts.map(({ values }) => values)) };
}

export function sameLabels(a: Labels, b: Labels): boolean {
  return a.values.length === b.values.length && a.values.every((value, i) => Object.is(value, b.values[i]));
}

function scaled(labels: Labels, scales: Readonly<Record<string, number>>, unit: string, flag: string): Float64Array {
  if (!Object.hasOwn(scales, unit)) {
    const fix = `Convert it, and give ${flag} as one of ${Object.keys(scales).join(", ")}.`;
    throw new InputError({ file: labels.file }, `${labels.origin} is in ${unit}. ${fix}`);
  }
  return labels.values.map((value) => value * scales[unit]);
}

const rough = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en");

/** A row that lacks a coordinate is unknown, unless every row lacks only its height. */
export function positionsInMetres(labels: Labels, givenUnit?: string): { positions: Positions; reading: string } {
  const unit = givenUnit ?? labels.unit ?? "m";
  const count = countOf(labels);
  const all = scaled(labels, METRES_PER, unit, "--position-unit");
  const infinite = all.findIndex((value) => Math.abs(value) === Infinity);
  if (infinite >= 0) {
    const problem = `${labels.origin} is infinite for ${sampleText(Math.floor(infinite / labels.columns))}.`;
    throw new InputError({ file: labels.file }, `${problem} Write NaN where a position is unknown.`);
  }
  const columns = labels.columns === 3 && all.some((value, i) => i % 3 === 2 && !Number.isNaN(value)) ? 3 : 2;
  const valuesM = pickRows(all, labels.columns, indicesUpTo(count), columns);
  let [unknown, partial] = [0, 0];
  for (let start = 0; start < valuesM.length; start += columns) {
    const row = valuesM.subarray(start, start + columns);
    if (!row.some(Number.isNaN)) continue;
    unknown++;
    if (!row.every(Number.isNaN)) partial++;
    row.fill(NaN);
  }
  const ranges = Array.from({ length: columns }, (_, column) => {
    const [least = 0, most = 0] = extent(valuesM.filter((_, i) => i % columns === column));
    return { least, span: most - least };
  });
  const spans = ranges.map(({ span }) => rough(span));
  const fault = zerosFault(valuesM, columns) ?? (givenUnit || labels.unit ? undefined : degreesFault(ranges));
  if (fault) throw new InputError({ file: labels.file }, `${labels.origin} ${fault}`);
  const known = unknown > 0 ? `${(count - unknown).toLocaleString("en")} of ${count.toLocaleString("en")}` : "all";
  const lacking = partial > 0 ? ` Those with only some coordinates (${partial}) count as unknown.` : "";
  const reading = `Positions: ${labels.origin}, in ${unit}; ${known} are known, and span ${spans.join(" × ")} m.`;
  return { positions: { columns, valuesM }, reading: reading + lacking };
}

/** A spreadsheet counts days from 1900. These are the years 2000 to 2099. */
const SERIAL_DAYS = [36_526, 73_050];
/** As days this is 86 s; as seconds, it would be a thousand samples in each. */
const LONGEST_SERIAL_STEP = 1e-3;

export function timesInSeconds(labels: Labels, givenUnit?: string): { timesS: Float64Array; reading: string } {
  const unit = givenUnit ?? labels.unit ?? "s";
  const timesS = scaled(labels, SECONDS_PER, unit, "--time-unit");
  const bad = timesS.findIndex((time) => !Number.isFinite(time));
  if (bad >= 0) {
    const problem = `${labels.origin} is ${timesS[bad]} for ${sampleText(bad)}. Every sample needs a time.`;
    throw new InputError({ file: labels.file }, problem);
  }
  const [first = 0, last = 0] = extent(timesS);
  const isDense = last > first && last - first < LONGEST_SERIAL_STEP * timesS.length;
  if (!givenUnit && !labels.unit && isDense && first >= SERIAL_DAYS[0] && last < SERIAL_DAYS[1]) {
    const problem = `${labels.origin} starts at ${first} and barely grows, so it seems to be a spreadsheet's days.`;
    const fix = "Write dates such as 2024-05-17T14:30:05.25. If these are seconds, give --time-unit s.";
    throw new InputError({ file: labels.file }, `${problem} ${fix}`);
  }
  return { timesS, reading: `Times: ${labels.origin}, in ${unit}; they span ${rough(last - first)} s.` };
}
