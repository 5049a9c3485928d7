// Cells and numbers in text, as people and spreadsheets save them.
import { CsvError, parse } from "csv-parse/browser/esm/sync";
import { EITHER_MARK } from "./decimal-marks.js";
import { InputError, quote, type TextFile } from "./input-error.js";

export const SEPARATORS = [",", ";", "\t", "|", " "];
export const HEADER_SEARCH_LINES = 50;
// The space matters: "#N/A" and "#12" are cells. A Markdown fence comes along when a table is pasted.
export const COMMENT = /^\s*(#(\s|$)|```)/;

export interface Row {
  readonly record: string[];
  /** From 1. */
  readonly line: number;
}

export function linesOf({ text }: TextFile): string[] {
  return text.split(/\r\n?|\n/);
}

function parseQuoted(text: string, separator: string): { record: string[]; info: { lines: number } }[] {
  const spaced = separator === " " ? text.replaceAll(/[ \t]+/g, " ").replaceAll(/^ | $/gm, "") : text;
  const lenient = { trim: true, relax_column_count: true, relax_quotes: true, skip_empty_lines: true };
  return parse(spaced, { delimiter: separator, info: true, ...lenient }) as never;
}

/** The cells of one line. It has none if a quotation mark stays open. */
export function cellsOf(line: string, separator: string): string[] {
  // Splitting is some twenty times faster, which a table of channels needs.
  // A no-break space alone parts thousands, not cells.
  if (!line.includes('"'))
    return separator === " " ? line.trim().split(/[ \t]\s*/) : line.split(separator).map((cell) => cell.trim());
  try {
    return parseQuoted(line, separator)[0]?.record ?? [];
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

/** The rows from the line with this index on, without comments and blank lines. A quoted cell may span lines. */
export function* rowsFrom(file: TextFile, lines: readonly string[], start: number, separator: string): Generator<Row> {
  for (let index = start; index < lines.length; index++) {
    if (
      COMMENT.test(lines[index]) ||
      (lines[index].trim() === "" && !(separator === "\t" && lines[index].includes("\t")))
    )
      continue;
    const record = cellsOf(lines[index], separator);
    if (record.length === 0) return yield* quotedRowsFrom(file, lines, index, separator);
    yield { record, line: index + 1 };
  }
}

function quotedRowsFrom(file: TextFile, lines: readonly string[], start: number, separator: string): Row[] {
  const rest = lines.slice(start).map((line) => (COMMENT.test(line) ? "" : line));
  try {
    return parseQuoted(rest.join("\n"), separator).map(({ record, info }) => ({ record, line: start + info.lines }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const place = { file: file.name, line: start + Number(error.lines) };
    throw new InputError(place, "a quotation mark is never closed. Close or remove it.");
  }
}

export function checkNotTooLong(file: TextFile, { record, line }: Row, width: number, separator: string): void {
  if (!record.slice(width).some((cell) => cell !== "")) return;
  const problem = `the row ${quote(record.join(separator))} has ${record.length} cells, but the header has ${width}.`;
  const fix = "If these are decimal commas, write points or separate the cells with semicolons.";
  throw new InputError({ file: file.name, line }, `${problem} ${fix}`);
}

const SUMMARY = /^((grand )?total|sum|mean|average):?$/i;

export function checkNotSummary(file: TextFile, { record, line }: Row): void {
  if (SUMMARY.test(record[0]))
    throw new InputError({ file: file.name, line }, `the row ${quote(record[0])} is no sample. Remove it.`);
}

/** Thousands that can be nothing else. Points need a decimal comma after them, or an IP address would pass. */
const GROUPED =
  /^[+-]?[1-9]\d{0,2}(?=([.,'’\u00a0\u202f]))(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,}|(?:\.\d{3})+,\d+|(?:(?![.,])\1\d{3})+(?:[.,]\d+)?)$/;

/** The number in a cell, or why there is none. */
export function numberOf(cell: string, separator: string, fix: string): number | string {
  const bare = cell.replace("−", "-").replace(/m$/, "").trimEnd();
  const thousandsMark = GROUPED.exec(bare)?.[1];
  const text = thousandsMark ? bare.replaceAll(thousandsMark, "") : bare;
  if (separator === "," && bare.includes(",") && EITHER_MARK.test(bare)) {
    return "where the comma may mark decimals or thousands. Write it with a decimal point and no grouping.";
  }
  const value = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : `which is not a number. ${fix}`;
}
