// A skin's phases as a CSV grid that looks like the panel from the front.
import { range } from "d3-array";
import { linesOf } from "./delimited.js";
import { checkCount, FILE_LIMITS } from "./file-limits.js";
import { InputError, quote, type TextFile } from "./input-error.js";
import { readTable, type Table } from "./table.js";

export interface PhaseGrid {
  readonly columns: number;
  readonly rows: number;
  /** [columns, rows], from the left and from the bottom as seen from the front; from −π to π. */
  readonly phasesRad: Float32Array;
}

const FORMAT_VERSION = 1;
const STAMP = /skinchart phase map version (\d+)(?:\D+(\d+) columns by (\d+) rows)?/i;

export function writePhaseMap(phasesRad: Float32Array, columns: number, rows: number): string {
  // Without separators, so that a spreadsheet keeps it in one cell.
  const comment =
    `# skinchart phase map version ${FORMAT_VERSION}: ${columns} columns by ${rows} rows. Seen from the front: ` +
    "the first row is the top and the first column is the left. Reflection phase in degrees under exp(+jwt).";
  const cell = (column: number, row: number): string => {
    const hundredths = Math.round((phasesRad[column * rows + row] * 18_000) / Math.PI);
    return ((((hundredths % 36_000) + 36_000) % 36_000) / 100).toFixed(2);
  };
  const lines = range(rows - 1, -1, -1).map((row) => Array.from({ length: columns }, (_, i) => cell(i, row)).join(","));
  return `${[comment, ...lines].join("\n")}\n`;
}

/** Any angle in degrees is taken, so −90 and 270 are the same. */
export function readPhaseMap(file: TextFile): PhaseGrid {
  const refuse = (problem: string): never => {
    throw new InputError({ file: file.name }, problem);
  };
  checkCount(
    { file: file.name },
    file.text.length,
    FILE_LIMITS.phaseMapBytes,
    "characters",
    "Give one phase for each meta-atom.",
  );
  const lines = linesOf(file);
  const isRemark = (line: string): boolean => /^\s*"?#(?!N\/A|\w+[!?]|DIV)/.test(line);
  const remarks = lines.filter(isRemark).join(" ");
  const [, version, statedColumns, statedRows] = STAMP.exec(remarks) ?? [];
  if (Number(version) > FORMAT_VERSION)
    refuse(`this phase map is of version ${version}, from a newer skinchart. Upgrade skinchart.`);

  const grid = gridOf(readTable({ ...file, text: lines.map((line) => (isRemark(line) ? "" : line)).join("\n") }));
  const [columns, rows] = [grid.length, grid[0].length];
  if (statedColumns && (columns !== Number(statedColumns) || rows !== Number(statedRows))) {
    const problem = `it has ${columns} columns and ${rows} rows, but its comment says ${statedColumns} and ${statedRows}.`;
    refuse(`${problem} The file may be cut off. If you changed its size, remove the comment.`);
  }
  const degrees = grid.flatMap((column) => column.toReversed());
  if (!/\bdeg(rees)?\b/i.test(remarks) && (/\brad(ians)?\b/i.test(remarks) || looksLikeRadians(degrees)))
    refuse('its phases seem to be in radians. Give them in degrees; if they are, make "# degrees" the first line.');
  return { columns, rows, phasesRad: Float32Array.from(degrees, (phaseDeg) => radiansOfTurns(phaseDeg / 360)) };
}

/** Whether angles without a unit stay within 2π, and are not all zero. */
export function looksLikeRadians(angles: readonly number[]): boolean {
  return angles.every((angle) => Math.abs(angle) <= 6.3) && angles.some((angle) => angle !== 0);
}

/** From −π to π. */
export function radiansOfTurns(turns: number): number {
  return 2 * Math.PI * (turns - Math.round(turns));
}

/** The columns of phases, each from the top. */
function gridOf({ file, columns, lines, blankRows, hasHeader }: Table): number[][] {
  const rows = range(lines.length).filter((row) => !blankRows.has(row));
  const isBlank = ({ real, texts }: Table["columns"][number]): boolean => texts.size === 0 && real.every(Number.isNaN);
  // pandas numbers the rows in a first column without a title.
  const isIndexed =
    hasHeader && columns[0].title === "column 1" && rows.every((row, i) => columns[0].real[row] === i) ? 1 : 0;
  const first = Math.max(
    isIndexed,
    columns.findIndex((column) => !isBlank(column)),
  );
  return columns.slice(first).map(({ real, imaginary, texts }, column) =>
    rows.map((row) => {
      if (Number.isFinite(real[row]) && !imaginary?.[row]) return real[row];
      const found = texts.has(row) ? `${quote(texts.get(row))}, which is no number` : "empty or no real number";
      const problem = `the cell in column ${first + column + 1} is ${found}.`;
      throw new InputError({ file, line: lines[row] }, `${problem} Give every meta-atom a phase in degrees.`);
    }),
  );
}
