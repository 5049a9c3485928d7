// The separator, the header and the first row of a table of numbers, which may lack a header.
import { greatest, mode } from "d3-array";
import { parseDecimal } from "./decimal.js";
import { cellsOf, COMMENT, HEADER_SEARCH_LINES, numberOf, SEPARATORS } from "./delimited.js";

const MISSING = /^([+-]?nan|#?n\/?a|null|none|)$/i;
const INFINITE = /^([+-]?)inf(inity)?$/i;
const COMPLEX = /^\(?(?:(.*?[\d.]|nan)\s*(?=[+-]))?(?:\+(?=-))?([+-]?)\s*([\d.,]+(?:e[+-]?\d+)?|nan)\*?[ij]\)?$/i;
const UNIT_CELL = /^[([]?([cm]?m|[mµun]?s|deg|°|rad|dB[mW]?|-|)[)\]]?$/i;
const SAMPLED_LINES = 25;

/** A real number, a complex one, or why the cell is neither. An empty cell is NaN. */
export function valueOf(cell: string, separator: string): number | readonly [number, number] | string {
  const plain = parseDecimal(cell);
  if (!Number.isNaN(plain) || MISSING.test(cell)) return plain;
  const infinite = INFINITE.exec(cell);
  if (infinite) return Number(`${infinite[1]}Infinity`);
  const [, real = "0", sign, imaginary] = /[ij]\)?$/i.test(cell) ? (COMPLEX.exec(cell.replaceAll("−", "-")) ?? []) : [];
  const parts = imaginary ? [real, sign + imaginary].map((part) => valueOf(part, separator)) : [];
  if (typeof parts[0] === "number" && typeof parts[1] === "number") return [parts[0], parts[1]];
  return numberOf(cell, separator, "Write it such as 12.5 or 1+2j, or as NaN if it is unknown.");
}

export interface TableShape {
  readonly separator: string;
  readonly width: number;
  /** With the units of the row below, if that has some. */
  readonly header?: readonly string[];
  /** The header as the file has it, which may recur further down. */
  readonly headerCells?: readonly string[];
  /** The index of the first line after the titles and the header. */
  readonly start: number;
}

/** Undefined if there is no table of numbers. */
export function findTableShape(lines: readonly string[]): TableShape | undefined {
  const filled = lines.filter((line) => /\d/.test(line) && !COMMENT.test(line));
  const count = Math.min(SAMPLED_LINES, filled.length);
  const sampled = Array.from({ length: count }, (_, i) => filled[Math.ceil(((i + 1) * filled.length) / count) - 1]);
  // The most numbers win, and then the fewest other cells.
  const separator = greatest(SEPARATORS, (own) => {
    const kinds = sampled.flatMap((line) => cellsOf(line, own).map((cell) => kindOf(cell, own)));
    return kinds.filter((kind) => kind === "value").length - 1e-6 * kinds.filter((kind) => kind === "text").length;
  })!;
  const kindsOf = (cells: readonly string[]): CellKind[] => cells.map((cell) => kindOf(cell, separator));
  const rows = sampled.map((line) => kindsOf(cellsOf(line, separator))).filter((kinds) => kinds.includes("value"));
  if (rows.length === 0) return undefined;
  const width = mode(rows.map((row) => row.length).reverse());
  const isNumeric = Array.from({ length: width }, (_, column) => {
    const [values, texts] = ["value", "text"].map((kind) => rows.filter((row) => row[column] === kind).length);
    return values > 0 && values >= texts;
  });
  const hasFractions = sampled.slice(1).some((line) => line.includes("."));

  let found: { header: string[]; headerCells: string[]; start: number } | undefined;
  let firstData: number | undefined;
  for (const [index, line] of lines.slice(0, HEADER_SEARCH_LINES).entries()) {
    const isComment = COMMENT.test(line);
    const cells = cellsOf(line.replace(/^\s*#(?!N\/A)\s*(?=[^\s,;])/, ""), separator);
    // The header recurs, so the rows since are data, however faulty.
    if (
      firstData !== undefined &&
      firstData >= (found?.start ?? Infinity) &&
      cells.join() === found?.headerCells.join()
    )
      break;
    const kinds = kindsOf(cells).filter((_, column) => isNumeric[column]);
    const [values, texts] = ["value", "text"].map((kind) => kinds.filter((own) => own === kind).length);
    const numeric = isNumeric.filter(Boolean).length;
    const spansRows = cells.length > isNumeric.lastIndexOf(true) && texts + values >= Math.max(1, numeric - 1);
    // Above rows that decimal commas have lengthened, a header is too short. It must not pass for a title.
    const isShort =
      separator === "," && !isComment && !found && cells.length > 1 && cells.every((cell) => /^\w+$/.test(cell));
    // A spreadsheet pads a title to the table's width.
    const isTitle = numeric > 1 && !cells.slice(1).some(Boolean);
    const isNames = (spansRows || isShort) && !isTitle && !cells.slice(width).some(Boolean);
    if (found && !isComment && texts > 0 && cells.every((cell) => UNIT_CELL.test(cell))) {
      const header = found.header.map((name, i) => (/[^-]/.test(cells[i] ?? "") ? `${name} ${cells[i]}` : name));
      found = { ...found, header, start: index + 1 };
    } else if (isNames && (values === 0 || (!found && isNumbering(cells, hasFractions)))) {
      if (!isComment || !found) found = { header: cells, headerCells: cells, start: index + 1 };
    } else if (!isComment && values > 0) {
      firstData ??= index;
      if (texts === 0) break;
    } else if (!isComment && texts === 0 && cells.length === width && width > 1 && index === 0) firstData = 0;
  }
  return { separator, width: Math.min(width, found?.header.length ?? width), start: firstData ?? 0, ...found };
}

type CellKind = "value" | "text" | "empty";

function kindOf(cell: string, separator: string): CellKind {
  return cell === "" ? "empty" : typeof valueOf(cell, separator) === "string" ? "text" : "value";
}

/** pandas calls nameless columns 0, 1, 2. Where that could be a row of data, the other rows must have fractions. */
function isNumbering(cells: readonly string[], hasFractions: boolean): boolean {
  const numbers = cells.filter((cell) => !Number.isNaN(parseDecimal(cell)));
  const isCount = numbers.length > 0 && numbers.every((cell, i) => cell === String(i));
  return isCount && (hasFractions || numbers.length > 3 || cells[0] === "");
}
