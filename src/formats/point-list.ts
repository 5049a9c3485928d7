import { cellsOf, checkNotTooLong, HEADER_SEARCH_LINES, linesOf, numberOf, rowsFrom, SEPARATORS } from "./delimited.js";
import { InputError, quote, type TextFile } from "./input-error.js";

/** The rows of a table with the columns x and y, or longitude and latitude, and perhaps z. */
export interface PointList {
  /** [points, 3]; z is NaN where the file has no such column */
  readonly values: Float64Array;
  readonly inDegrees: boolean;
  /** [points] the line that each stands on */
  readonly lines: readonly number[];
}

const UNIT = /^[([]?(m|deg|°)[)\]]?$/i;

export function readPointList(file: TextFile): PointList {
  const lines = linesOf(file);
  const { separator, headerIndex, names } = findHeader(file, lines);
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
  rows = rows.filter(
    ({ record }) => !columns.every((column, axis) => column < 0 || isLabel(record[column] ?? "", axis)),
  );
  if (rows.length === 0) refuse(headerIndex + 1, "no point follows the header. Add a row for each point.");

  const values = new Float64Array(3 * rows.length);
  const rowLines = rows.map(({ line }) => line);
  rows.forEach(({ record }, row) => {
    checkNotTooLong(file, rows[row], names.length, separator);
    columns.forEach((column, axis) => {
      const value = column < 0 ? NaN : numberOf(record[column] ?? "", separator, "Give it in metres, such as 12.5.");
      if (typeof value === "string") refuse(rowLines[row], `${axes[axis]} is ${quote(record[column] ?? "")}, ${value}`);
      else values[3 * row + axis] = value;
    });
  });
  return { values, inDegrees: axes[0] !== "x", lines: rowLines };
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
    for (const separator of SEPARATORS) {
      const names = cellsOf(line.replace(/^\s*#/, ""), separator).map(axisOf);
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
