import { CsvError, parse } from "csv-parse/browser/esm/sync";
import { InputError, quote, type TextFile } from "./input-error.js";

/** The rows of a table with the columns x and y, or longitude and latitude, and perhaps z. */
export interface PointList {
  /** [points, 3]; z is NaN where the file has no such column */
  readonly values: Float64Array;
  readonly inDegrees: boolean;
  /** [points] the line that each stands on */
  readonly lines: readonly number[];
}

const SEPARATORS = [",", ";", "\t", "|", " "];
// The space matters: "#N/A" and "#12" are cells.
const COMMENT = /^\s*#(\s|$)/;
const UNIT = /^[([]?(m|deg|°)[)\]]?$/i;
const HEADER_SEARCH_LINES = 50;

interface Row {
  readonly record: string[];
  readonly info: { readonly lines: number };
}

export function readPointList(file: TextFile): PointList {
  const lines = file.text.split(/\r\n?|\n/);
  const { separator, headerIndex, names } = findHeader(file, lines);
  const refuse = (line: number, problem: string): never => {
    throw new InputError({ file: file.name, line }, problem);
  };
  const axes = axesIn(names)!;
  const columns = axes.map((axis) => names.indexOf(axis));
  const repeated = axes.find((axis) => names.indexOf(axis) !== names.lastIndexOf(axis));
  if (repeated) refuse(headerIndex + 1, `two columns are called ${repeated}. Rename or remove one.`);

  let rows: Row[];
  try {
    rows = rowsOf(
      lines
        .slice(headerIndex + 1)
        .map((line) => (COMMENT.test(line) ? "" : line))
        .join("\n"),
      separator,
    );
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return refuse(headerIndex + 1 + Number(error.lines), "a quotation mark is never closed. Close or remove it.");
  }
  // A repeated header, or a row of units, is no point.
  const isLabel = (cell: string, axis: number): boolean => axisOf(cell) === axes[axis] || UNIT.test(cell);
  rows = rows.filter(
    ({ record }) => !columns.every((column, axis) => column < 0 || isLabel(record[column] ?? "", axis)),
  );
  if (rows.length === 0) refuse(headerIndex + 1, "no point follows the header. Add a row for each point.");

  const values = new Float64Array(3 * rows.length);
  const rowLines = rows.map(({ info }) => headerIndex + 1 + info.lines);
  rows.forEach(({ record }, row) => {
    if (record.slice(names.length).some((cell) => cell !== "")) {
      const problem = `the row ${quote(record.join(separator))} has ${record.length} cells, but the header has ${names.length}.`;
      refuse(
        rowLines[row],
        `${problem} If these are decimal commas, write points or separate the cells with semicolons.`,
      );
    }
    columns.forEach((column, axis) => {
      const value = column < 0 ? NaN : numberOf(record[column] ?? "", separator);
      if (typeof value === "string") refuse(rowLines[row], `${axes[axis]} is ${quote(record[column] ?? "")}, ${value}`);
      else values[3 * row + axis] = value;
    });
  });
  return { values, inDegrees: axes[0] !== "x", lines: rowLines };
}

function rowsOf(text: string, separator: string): Row[] {
  const spaced = separator === " " ? text.replaceAll(/[ \t]+/g, " ").replaceAll(/^ | $/gm, "") : text;
  const options = { delimiter: separator, info: true, trim: true, relax_column_count: true, relax_quotes: true };
  const skipping = {
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
  };
  return parse(spaced, { ...options, ...skipping }) as unknown as Row[];
}

/** "x" for headers such as X, "x (m)", x_m and xM; "latitude" for Lat and "latitude (deg)". */
function axisOf(header: string | undefined): string {
  const name =
    /^#?\s*([xyz]|lat|lon|lng)(?:itude|g|gitude)?[\s_]*[([]?(?:m|deg|°)?[)\]]?$/i
      .exec(header?.trim() ?? "")?.[1]
      .toLowerCase() ?? "";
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
): { separator: string; headerIndex: number; names: string[] } {
  for (const [headerIndex, line] of lines.slice(0, HEADER_SEARCH_LINES).entries()) {
    if (line.split('"').length % 2 === 0) continue;
    for (const separator of SEPARATORS) {
      const names = rowsOf(line.replace(/^\s*#/, ""), separator)[0]?.record.map(axisOf) ?? [];
      // A title such as "x and y of the users" is no header.
      if (axesIn(names) && (separator !== " " || names.filter(Boolean).length > names.length / 2))
        return { separator, headerIndex, names };
    }
  }
  const problem = `no header names the columns x and y; the file starts with ${quote(lines[0])}.`;
  throw new InputError(
    { file: file.name, line: 1 },
    `${problem} Put x,y,z above the points, in metres, and save as UTF-8.`,
  );
}

/** The number in a cell, or why there is none. */
function numberOf(cell: string, separator: string): number | string {
  const text = cell.replace("−", "-").replace(/\s*m$/, "");
  if (separator === "," && /^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    return "where the comma may mark decimals or thousands. Write it with a decimal point and no grouping.";
  }
  const value = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : "which is not a number. Give it in metres, such as 12.5.";
}
