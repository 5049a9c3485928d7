// A table of numbers in text, column by column.
import { DecimalMarks } from "./decimal-marks.js";
import { checkNotSummary, checkNotTooLong, linesOf, rowsFrom } from "./delimited.js";
import { InputError, quote, type TextFile } from "./input-error.js";
import { findTableShape, valueOf } from "./table-shape.js";

export interface Column {
  /** As in the header, or such as "column 3". */
  readonly title: string;
  /** The title in small letters, with spaces between its words and without its unit: "pos x" for posX (mm). */
  readonly name: string;
  readonly unit?: string;
  /** [rows]; NaN where a cell is empty or no number. */
  readonly real: Float64Array;
  /** [rows], if any cell is complex. */
  readonly imaginary?: Float64Array;
  /** The cells that are no numbers, by their row. */
  readonly texts: ReadonlyMap<number, string>;
}

export interface Table {
  readonly file: string;
  readonly separator: string;
  readonly hasHeader: boolean;
  readonly columns: readonly Column[];
  /** [rows] the line that each stands on */
  readonly lines: readonly number[];
  /** Those of nothing but separators. */
  readonly blankRows: ReadonlySet<number>;
}

const UNIT_ENDING = / (mm|cm|m|km|ft|ms|us|ns|s|deg|rad|dbm|dbw|db)$/;

/** In small letters: userPos_2 has user, pos and 2. */
export function wordsIn(name: string): string[] {
  const spaced = name.replaceAll(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

function nameOf(title: string): Pick<Column, "name" | "unit"> {
  const words = wordsIn(title.replace(/db[mw]?(?![a-z])/i, (unit) => ` ${unit.toLowerCase()}`).replace("°", " deg"))
    .join(" ")
    .replace(/[µμ]/, "u");
  return { name: words.replace(UNIT_ENDING, ""), unit: UNIT_ENDING.exec(words)?.[1] };
}

/** Rows of nothing but separators are kept, as NaN: in a list of positions they stand for unknown ones. */
export function readTable(file: TextFile): Table {
  const lines = linesOf(file);
  const shape = findTableShape(lines);
  if (!shape) {
    const problem = `no table of numbers is in it; it starts with ${quote(lines[0])}.`;
    throw new InputError({ file: file.name }, `${problem} Give a row for each sample, and save as UTF-8.`);
  }
  const { separator, width, header, headerCells, start } = shape;
  const capacity = lines.length - start;
  if (width * capacity > 4 * file.text.length + 1e6)
    throw new InputError(
      { file: file.name },
      `most of its lines have fewer than ${width} cells. Give all rows one length.`,
    );
  const columns = Array.from({ length: width }, (_, index) => ({
    title: header?.[index] || `column ${index + 1}`,
    ...nameOf(header?.[index] ?? ""),
    real: new Float64Array(capacity),
    imaginary: undefined as Float64Array | undefined,
    texts: new Map<number, string>(),
  }));
  const rowLines: number[] = [];
  const blankRows = new Set<number>();
  const marks = new DecimalMarks();
  let [used, shortest] = [0, { record: Array.from({ length: width }, () => ""), line: 0 }];
  for (const row of rowsFrom(file, lines, start, separator)) {
    const { record } = row;
    if (headerCells?.every((cell, i) => cell === (record[i] ?? ""))) continue;
    checkNotTooLong(file, row, width, separator);
    checkNotSummary(file, row);
    const index = rowLines.push(row.line) - 1;
    used = Math.max(used, record.findLastIndex(Boolean) + 1);
    if (!record.some(Boolean)) blankRows.add(index);
    else if (record.length < shortest.record.length) shortest = row;
    for (let i = 0; i < width; i++) {
      const [column, value] = [columns[i], valueOf(record[i] ?? "", separator)];
      if (typeof value === "string") column.texts.set(index, record[i]);
      else marks.note(record[i] ?? "", row.line);
      if (typeof value === "object") (column.imaginary ??= new Float64Array(capacity))[index] = value[1];
      column.real[index] = typeof value === "number" ? value : typeof value === "object" ? value[0] : NaN;
    }
  }
  if (shortest.record.length < used) {
    const problem = `the row ${quote(shortest.record.join(separator))} has only ${shortest.record.length} of ${used} cells.`;
    throw new InputError({ file: file.name, line: shortest.line }, `${problem} Complete it; the file may be cut off.`);
  }
  marks.check(file.name);
  const trimmed = columns
    .filter(({ name }, index) => index < used || name !== "")
    .map((column) => ({
      ...column,
      real: column.real.subarray(0, rowLines.length),
      imaginary: column.imaginary?.subarray(0, rowLines.length),
    }));
  return { file: file.name, separator, hasHeader: header !== undefined, columns: trimmed, lines: rowLines, blankRows };
}

/** Refuses the first cell of a column that is no number. */
export function checkNumbers({ file, separator, lines }: Table, { title, texts }: Column): void {
  for (const [row, text] of texts)
    throw new InputError({ file, line: lines[row] }, `${title} is ${quote(text)}, ${String(valueOf(text, separator))}`);
}

/** The one column with such a name. */
export function columnNamed({ file, columns }: Table, name: RegExp): Column | undefined {
  const [first, second] = columns.filter((column) => name.test(column.name));
  if (!second) return first;
  const problem = `the columns ${quote(first.title)} and ${quote(second.title)} stand for the same. Rename or remove one.`;
  throw new InputError({ file }, problem);
}

/** x, y and perhaps z, or else longitude and latitude. */
export function positionColumns(table: Table): { columns: Column[]; unit?: string } | undefined {
  const [x, y, z] = ["(x|east|easting)", "(y|north|northing)", "z"].map((axis) =>
    columnNamed(
      table,
      new RegExp(`^((ue|user|rx|gt) )?((pos|position|loc|location|coord) )?${axis}( pos| position| coord)?$`),
    ),
  );
  if (x && y) {
    const columns = z ? [x, y, z] : [x, y];
    const units = [...new Set(columns.flatMap(({ unit }) => unit ?? []))];
    return { columns, unit: units.join(" and ") || undefined };
  }
  const [east, north] = [/^(lon|long|lng|longitude)$/, /^(lat|latitude)$/].map((name) => columnNamed(table, name));
  return east && north ? { columns: [east, north], unit: "degrees" } : undefined;
}
