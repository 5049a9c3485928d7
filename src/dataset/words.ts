// Names and counts as messages and `Dataset.reading` write them.
import type { Signal } from "../channel/recording.js";
import { stemOf } from "../formats/byte-source.js";
import { shapeText, type Variable } from "../formats/variable.js";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const MOST_LISTED = 8;

export function listed(items: readonly string[], type: "conjunction" | "disjunction" = "conjunction"): string {
  const more = items.length - MOST_LISTED;
  const shown = more > 1 ? [...items.slice(0, MOST_LISTED), `${more.toLocaleString("en")} more`] : items;
  return new Intl.ListFormat("en-GB", { type }).format(shown);
}

/** Such as "H (complex128 [500, 32])". */
export function variableText({ name, type, shape }: Variable): string {
  return `${name} (${type} ${shapeText(shape)})`;
}

/** Such as "pos in data.mat", or only the file where that holds a lone array. */
export function originText({ name, file }: Variable): string {
  return name === stemOf(file) ? file : `${name} in ${file}`;
}

function signalText({ kind, width, rows = 1 }: Signal): string {
  const antennas = counted(width, "antenna");
  if (kind === "features") return counted(width, "feature");
  if (kind === "covariance") return `a covariance of ${antennas}`;
  if (kind === "vectors") return `channel vectors of ${antennas}`;
  return `${antennas} × ${counted(rows, kind === "taps" ? "tap" : "subcarrier")}`;
}

/** What each sample has, such as "4 arrays, each with 8 antennas × 64 subcarriers". */
export function signalsText(signals: readonly Signal[]): string {
  const texts = signals.map(signalText);
  if (texts.length === 1) return texts[0];
  const arrays = counted(texts.length, "array");
  return new Set(texts).size === 1 ? `${arrays}, each with ${texts[0]}` : `${arrays}, with ${listed(texts)}`;
}
