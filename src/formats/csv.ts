import { stringify } from "csv-stringify/browser/esm/sync";

export type Cell = string | number | undefined;

/** An undefined cell stays empty. */
export function writeCsv(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  return stringify([header, ...rows] as Cell[][]);
}

export function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}

/** Empty for NaN and infinity. */
export function numberCell(value: number, decimals: number): Cell {
  return Number.isFinite(value) ? rounded(value, decimals) : undefined;
}
