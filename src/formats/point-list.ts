import {
  cellsOf,
  checkNotSummary,
  checkNotTooLong,
  HEADER_SEARCH_LINES,
  linesOf,
  numberOf,
  type Row,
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

export function readPointList(file: TextFile): PointList {
  // Roughly, before the rows take any memory: titles and comments count too.
  const mostLines = 1.1 * FILE_LIMITS.points;
  if (countOf(/\d.*/g, file, mostLines) > mostLines) checkPoints(file, Infinity);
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

  let rows = Array.from(rowsFrom(file, lines, headerIndex + 1, separator)).filter(({ record }) => record.some(Boolean));
  // A repeated header, or a row of units, is no point.
  const isLabel = (cell: string, axis: number): boolean => axisOf(cell) === axes[axis] || UNIT.test(cell);
  const isLabels = ({ record }: Row): boolean =>
    columns.every((column, axis) => column < 0 || isLabel(record[column] ?? "", axis));
  const labels = rows.find(isLabels)?.record;
  const scales = columns.map((column) => {
    const unit = TITLE.exec(titles[column] ?? "")?.[2] ?? UNIT.exec(labels?.[column] ?? "")?.[1];
    return METRES_PER[unit?.toLowerCase() ?? ""];
  });
  rows = rows.filter((row) => !isLabels(row));
  checkPoints(file, rows.length);
  if (rows.length === 0) refuse(headerIndex + 1, "no point follows the header. Add a row for each point.");

  const values = new Float64Array(3 * rows.length);
  const rowLines = rows.map(({ line }) => line);
  rows.forEach(({ record }, row) => {
    checkNotTooLong(file, rows[row], names.length, separator);
    checkNotSummary(file, rows[row]);
    columns.forEach((column, axis) => {
      const fix = axes[axis].length > 1 ? "Give it in degrees, such as 52.5318." : "Give it in metres, such as 12.5.";
      const value = column < 0 ? NaN : numberOf(record[column] ?? "", separator, fix);
      if (typeof value === "string") refuse(rowLines[row], `${axes[axis]} is ${quote(record[column] ?? "")}, ${value}`);
      else values[3 * row + axis] = value * (scales[axis] ?? 1);
    });
  });
  return { values, inDegrees: axes[0] !== "x", statesUnit: scales[0] !== undefined, lines: rowLines };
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
  const problem = `no header names the columns x and y; the file starts with ${quote(lines[0])}.`;
  throw new InputError(
    { file: file.name, line: 1 },
    `${problem} Put x,y,z above the points, in metres, and save as UTF-8.`,
  );
}
