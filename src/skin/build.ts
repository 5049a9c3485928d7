// What becomes of a phase pattern when it is printed.
import { fromDb } from "../numeric/units.js";
import { type PhaseMap, wrappedRad } from "./profile.js";

/** A meta-atom that can be made. */
export interface UnitCell {
  readonly phaseRad: number;
  /** Of the reflected field, at most 1. */
  readonly amplitude: number;
  /** The sides of its rectangular patch, where a table gives them. */
  readonly patchM?: readonly [width: number, height: number];
}

export interface Process {
  /** Undefined if any phase can be made. */
  readonly cells?: readonly UnitCell[];
  /** On top of the cells' own. */
  readonly lossDb: number;
}

/** For each meta-atom, in the order of a `PhaseMap`. */
export interface Print {
  readonly phasesRad: PhaseMap;
  readonly amplitudes: Float32Array;
  /** Indices into the process's cells, if it has any. */
  readonly cells?: Uint16Array;
}

/** 2^bits lossless cells, evenly spaced from the phase 0. */
export function cellsOfBits(bits: number): UnitCell[] {
  return Array.from({ length: 2 ** bits }, (_, level) => ({
    phaseRad: wrappedRad((2 * Math.PI * level) / 2 ** bits),
    amplitude: 1,
  }));
}

/** Each meta-atom takes the cell whose phase is nearest, so a printed map prints as itself. */
export function printed(wanted: PhaseMap, { cells, lossDb }: Process): Print {
  const kept = fromDb(-lossDb / 2);
  if (!cells) return { phasesRad: wanted, amplitudes: new Float32Array(wanted.length).fill(kept) };
  const chosen = new Uint16Array(wanted.length).map((_, atom) => {
    let [best, least] = [0, Infinity];
    for (let cell = 0; cell < cells.length; cell++) {
      const gapRad = Math.abs(wrappedRad(cells[cell].phaseRad - wanted[atom]));
      if (gapRad < least) [best, least] = [cell, gapRad];
    }
    return best;
  });
  return {
    phasesRad: wanted.map((_, atom) => cells[chosen[atom]].phaseRad),
    amplitudes: wanted.map((_, atom) => kept * cells[chosen[atom]].amplitude),
    cells: chosen,
  };
}
