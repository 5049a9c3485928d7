// From the kernel's lists of records (see kernels/tracer/route.ts) to a table. A record is its index in `memory`.
import { SPEED_OF_LIGHT_M_PER_S } from "../numeric/units.js";
import type { Vec3 } from "../numeric/vec3.js";
import { emptyTable, INTERACTION, type PathTable } from "./path-table.js";

const [LENGTH, DEPTH, DEPARTURE, ARRIVAL, BEND, GAINS, STOPS] = [1, 2, 3, 6, 9, 12, 20];

const SAME_PATH_M = 1e-6;

/** Shortest first, and each path once: a ray on the seam of two beams or two faces is found from both sides. */
export function distinctRecords(memory: Float64Array, headAddress: number): number[] {
  const records: number[] = [];
  for (let address = headAddress; address !== 0; address = memory[address / 8]) records.push(address / 8);
  records.sort((a, b) => memory[a + LENGTH] - memory[b + LENGTH]);
  const isSame = (a: number, b: number): boolean => {
    for (let i = DEPTH; i < BEND; i++)
      if (Math.abs(memory[a + i] - memory[b + i]) * memory[a + LENGTH] > SAME_PATH_M) return false;
    return kindsIn(memory, a) === kindsIn(memory, b);
  };
  return records.filter((record, i) => {
    for (let j = i - 1; j >= 0 && memory[record + LENGTH] - memory[records[j] + LENGTH] < SAME_PATH_M; j--) {
      if (isSame(record, records[j])) return false;
    }
    return true;
  });
}

/**
 * Keeps every specular path, and of the others those within `range` of the strongest. That is judged for either
 * polarisation, and both with and without the source's power pattern.
 */
export function withinRange(
  memory: Float64Array,
  records: number[],
  range: number,
  pattern: (departure: Vec3) => number,
): number[] {
  const power = (record: number, entry: number): number =>
    memory[record + GAINS + 2 * entry] ** 2 + memory[record + GAINS + 2 * entry + 1] ** 2;
  const weights = records.map((record) =>
    pattern([memory[record + DEPARTURE], memory[record + DEPARTURE + 1], memory[record + DEPARTURE + 2]]),
  );
  const strongest = [0, 0, 0, 0];
  const level = (i: number, view: number): number =>
    (power(records[i], view & 1) + power(records[i], 2 + (view & 1))) * (view & 2 ? weights[i] : 1);
  for (let i = 0; i < records.length; i++)
    for (let view = 0; view < 4; view++) strongest[view] = Math.max(strongest[view], level(i, view));
  return records.filter(
    (record, i) => isSpecular(memory, record) || strongest.some((most, view) => level(i, view) > range * most),
  );
}

/** The bits of the kinds of interaction on a path. */
function kindsIn(memory: Float64Array, record: number): number {
  let kinds = 0;
  for (let stop = 0; stop < memory[record + DEPTH]; stop++) kinds |= memory[record + STOPS + 4 * stop + 3];
  return kinds;
}

function isSpecular(memory: Float64Array, record: number): boolean {
  return (kindsIn(memory, record) & (INTERACTION.diffraction | INTERACTION.scattering)) === 0;
}

/** A table with one list of records for each target. */
export function tabulate(memory: Float64Array, byTarget: readonly number[][], originM: Vec3): PathTable {
  const all = byTarget.flat();
  const table = emptyTable(
    byTarget.length,
    all.length,
    all.reduce((sum, record) => sum + memory[record + DEPTH], 0),
  );
  byTarget.forEach((records, target) => (table.offsets[target + 1] = table.offsets[target] + records.length));
  let vertex = 0;
  all.forEach((record, path) => {
    table.delaysS[path] = memory[record + LENGTH] / SPEED_OF_LIGHT_M_PER_S;
    for (let i = 0; i < 8; i++) table.gains[8 * path + i] = memory[record + GAINS + i];
    for (let axis = 0; axis < 3; axis++) {
      table.departures[3 * path + axis] = memory[record + DEPARTURE + axis];
      table.arrivals[3 * path + axis] = memory[record + ARRIVAL + axis];
      table.bends[3 * path + axis] = memory[record + BEND + axis];
    }
    for (let stop = record + STOPS; stop < record + STOPS + 4 * memory[record + DEPTH]; stop += 4, vertex++) {
      for (let axis = 0; axis < 3; axis++) table.vertices[3 * vertex + axis] = memory[stop + axis] + originM[axis];
      table.kinds[vertex] = memory[stop + 3];
    }
    table.vertexOffsets[path + 1] = vertex;
  });
  return table;
}
