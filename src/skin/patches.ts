// Where a printed panel's copper goes.
import { max } from "d3-array";
import type { Artwork } from "../formats/artwork.js";
import { rounded } from "../formats/csv.js";
import { InputError, type Place } from "../formats/input-error.js";
import type { Print, Process } from "./build.js";
import type { Panel } from "./panel.js";

/** Patches that all fill less of their cell than this cannot resonate, and so cannot span the phases. */
const LEAST_FILL = 0.2;

/** `place` is where the cells were given. */
export function checkPatchesFit({ cells = [] }: Process, pitchM: number, place: Place): void {
  const largestM = max(cells.flatMap(({ patchM }) => patchM ?? [])) ?? 0;
  if (largestM === 0 || (largestM <= pitchM * (1 + 1e-9) && largestM >= LEAST_FILL * pitchM)) return;
  const [largestMm, pitchMm] = [largestM, pitchM].map((lengthM) => rounded(1000 * lengthM, 4));
  const why = largestM > pitchM ? "patches would overlap" : "the table is for another pitch or frequency";
  const problem = `the largest unit cell's patch is ${largestMm} mm across, but the meta-atoms are ${pitchMm} mm apart, so ${why}.`;
  throw new InputError(place, `${problem} Set spacingWavelengths to the pitch that the cells were made for.`);
}

/** Undefined unless the cells have patch sizes. */
export function artworkOf(
  { columns, rows }: Panel,
  print: Print,
  { cells }: Process,
  pitchM: number,
): Artwork | undefined {
  if (!print.cells || !cells?.every(({ patchM }) => patchM)) return undefined;
  const pitchMm = 1000 * pitchM;
  const patches = Array.from(print.cells, (cell, atom) => ({
    xMm: (Math.floor(atom / rows) + 0.5) * pitchMm,
    yMm: ((atom % rows) + 0.5) * pitchMm,
    widthMm: 1000 * cells[cell].patchM![0],
    heightMm: 1000 * cells[cell].patchM![1],
  }));
  return {
    widthMm: columns * pitchMm,
    heightMm: rows * pitchMm,
    patches: patches.filter(({ widthMm, heightMm }) => widthMm > 0 && heightMm > 0),
  };
}
