// "1.250" is one and a quarter, unless the rest of its file writes decimals with a comma.
import { InputError, quote } from "./input-error.js";

/** A number whose one mark could part decimals or thousands. */
export const EITHER_MARK = /^[+−-]?[1-9]\d{0,2}[.,]\d{3}$/;
const LAST_MARK = /^[+−-]?(?:\d[\d.,'’\s]*)?([.,])\d+(?:e[+-]?\d+)?$/i;

type Mark = "." | ",";
const MARKS: readonly Mark[] = [".", ","];

/** Notes how the cells of one file write their decimals. */
export class DecimalMarks {
  private readonly certain: Partial<Record<Mark, string>> = {};
  private readonly doubtful: Partial<Record<Mark, { cell: string; line: number }>> = {};

  note(cell: string, line: number): void {
    for (const mark of MARKS) {
      if (this.certain[mark] || !cell.includes(mark)) continue;
      if (EITHER_MARK.test(cell)) this.doubtful[mark] ??= { cell, line };
      else if (cell.indexOf(mark) === cell.lastIndexOf(mark) && LAST_MARK.exec(cell)?.[1] === mark)
        this.certain[mark] = cell;
    }
  }

  /** Refuses a mark that only ever stands before three digits, where the other one parts decimals. */
  check(file: string): void {
    for (const [index, mark] of MARKS.entries()) {
      const [doubt, other] = [this.doubtful[mark], this.certain[MARKS[1 - index]]];
      if (!doubt || !other || this.certain[mark]) continue;
      const problem = `the ${quote(mark)} in ${quote(doubt.cell)} may mark thousands, as the file also has ${quote(other)}.`;
      throw new InputError({ file, line: doubt.line }, `${problem} Use one decimal mark, and no grouping.`);
    }
  }
}
