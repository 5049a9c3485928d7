import { sum } from "d3-array";
import { DecimalMarks } from "./decimal-marks.js";
import {
  cellsOf,
  checkNotSummary,
  checkNotTooLong,
  COMMENT,
  HEADER_SEARCH_LINES,
  linesOf,
  numberOf,
  rowsFrom,
  SEPARATORS,
} from "./delimited.js";
import { checkCount, countOf, FILE_LIMITS } from "./file-limits.js";
import { InputError, quote, type TextFile } from "./input-error.js";

/** The rows of a table with the columns x and y, or longitude and latitude, and perhaps z. */
export interface PointList {
  /** [points, 3]; in metres or degrees; z is NaN where the file has no such column */
  readonly values: Float64Array;
  readonly inDegrees: boolean;
  /** Whether the header or a row of units gives the unit of x. */
  readonly statesUnit: boolean;
  /** [points] the line that each stands on */
  readonly lines: readonly number[];
}

const UNIT = /^[([]?([cmk]?m|ft|deg|°|-)[)\]]?$/i;
const TITLE = /^#?\s*([xyz]|lat|lon|lng)(?:itude|g|gitude)?[\s_]*[([]?([cmk]?m|ft|deg|°)?[)\]]?$/i;
const METRES_PER: Readonly<Partial<Record<string, number>>> = { mm: 1e-3, cm: 1e-2, m: 1, km: 1e3, ft: 0.3048 };
const [IN_METRES, IN_DEGREES] = ["Give it in metres, such as 12.5.", "Give it in degrees, such as 52.5318."];

export function readPointList(file: TextFile): PointList {
  // Roughly, before the lines take any memory: titles and comments count too.
  const mostLines = 1.1 * FILE_LIMITS.points;
  if (countOf(/\S.*/g, file, mostLines) > mostLines) checkPoints(file, Infinity);
  const lines = linesOf(file);
  const { separator, headerIndex, titles } = findHeader(file, lines);
  const names = titles.map(axisOf);
  const refuse = (line: number, problem: string): never => {
    throw new InputError({ file: file.name, line }, problem);
  };
  const axes = axesIn(names)!;
  const columns = axes.map((axis) => names.indexOf(axis));
  const repeated = axes.find((axis) => names.indexOf(axis) !== names.lastIndexOf(axis));
  if (repeated) refuse(headerIndex + 1, `two columns are called ${repeated}. Rename or remove one.`);

  const most = sum(lines, (line, index) => Number(index > headerIndex && /\d/.test(line) && !COMMENT.test(line)));
  checkPoints(file, most);

  // A repeated header, or a row of units, is no point.
  const isLabel = (cell: string, axis: number): boolean => UNIT.test(cell) || axisOf(cell) === axes[axis];
  const fix = axes[0] === "x" ? IN_METRES : IN_DEGREES;
  const marks = new DecimalMarks();
  const values = new Float64Array(3 * most);
  const rowLines: number[] = [];
  let labels: readonly string[] | undefined;
  // Row by row, since the cells of a million rows would fill the memory.
  for (const row of rowsFrom(file, lines, headerIndex + 1, separator)) {
    const { record, line } = row;
    if (!record.some(Boolean)) continue;
    if (columns.every((column, axis) => column < 0 || isLabel(record[column] ?? "", axis))) {
      labels ??= record;
      continue;
    }
    checkNotTooLong(file, row, names.length, separator);
    checkNotSummary(file, row);
    for (const [axis, column] of columns.entries()) {
      const cell = record[column] ?? "";
      const value = column < 0 ? NaN : numberOf(cell, separator, axis < 2 ? fix : IN_METRES);
      if (typeof value === "string") return refuse(line, `${axes[axis]} is ${quote(cell)}, ${value}`);
      values[3 * rowLines.length + axis] = value;
      marks.note(cell, line);
    }
    rowLines.push(line);
  }
  if (rowLines.length === 0) refuse(headerIndex + 1, "no point follows the header. Add a row for each point.");
  marks.check(file.name);

  const scales = columns.map((column) => {
    const unit = TITLE.exec(titles[column] ?? "")?.[2] ?? UNIT.exec(labels?.[column] ?? "")?.[1];
    return METRES_PER[unit?.toLowerCase() ?? ""];
  });
  return {
    values: values.subarray(0, 3 * rowLines.length).map((value, i) => value * (scales[i % 3] ?? 1)),
    inDegrees: axes[0] !== "x",
    statesUnit: scales[0] !== undefined,
    lines: rowLines,
  };
}

function checkPoints(file: TextFile, count: number): void {
  checkCount({ file: file.name }, count, FILE_LIMITS.points, "points", "Split it.");
}

/** "x" for headers such as X, "x (m)", x_m and xM; "latitude" for Lat and "latitude (deg)". */
function axisOf(header: string | undefined): string {
  const name = TITLE.exec(header?.trim() ?? "")?.[1].toLowerCase() ?? "";
  return name.length < 3 ? name : name === "lat" ? "latitude" : "longitude";
}

/** Metres win where a file has both. */
function axesIn(names: readonly string[]): string[] | undefined {
  // prettier-ignore
  return [["x", "y", "z"], ["longitude", "latitude", "z"]].find(([east, north]) => names.includes(east) && names.includes(north));
}

function findHeader(
  file: TextFile,
  lines: readonly string[],
): { separator: string; headerIndex: number; titles: string[] } {
  for (const [headerIndex, line] of lines.slice(0, HEADER_SEARCH_LINES).entries()) {
    for (const separator of SEPARATORS) {
      const titles = cellsOf(line.replace(/^\s*#/, ""), separator);
      const names = titles.map(axisOf);
      // A title such as "x and y of the users" is no header.
      if (axesIn(names) && (separator !== " " || names.filter(Boolean).length > names.length / 2))
        return { separator, headerIndex, titles };
    }
  }
  const problem = `no header names the columns x and y, or latitude and longitude; the file starts with ${quote(lines[0])}.`;
  throw new InputError(
    { file: file.name, line: 1 },
    `${problem} Put x,y,z above the points, in metres, and save as UTF-8.`,
  );
}
