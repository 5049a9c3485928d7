// Eq. (4) for legs that are given as matrices: Hᵒ·diag(φ)·Hⁱ. All numbers are complex f64 unless stated.
import { setVector, vectorAt } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { narrow, product } from "./complex";
import { multiply, rowOf, rowTimesMatrix } from "./complex-matrix";
import { realRow } from "./real-matrix";

/**
 * out [profiles, vectors, antennas] (complex f32) from `incoming` [vectors, columns, rows] and `outgoing`
 * [columns, rows, antennas], for profiles that share `rowPhasors` and differ in `columnPhasors` [profiles, columns].
 */
export function cascadeMatrices(
  out: usize,
  incoming: usize,
  outgoing: usize,
  vectors: i32,
  columns: i32,
  rows: i32,
  antennas: i32,
  rowPhasors: usize,
  columnPhasors: usize,
  profiles: i32,
): void {
  const mark = arenaTop();
  const weighed = allocate(rows * 16);
  const columnSums = allocate(vectors * columns * antennas * 16);
  const signals = allocate(profiles * antennas * 16);
  // One column's block of Hᵒ stays in the cache while every vector passes it.
  for (let column = 0; column < columns; column++) {
    const block = rowOf(outgoing, column * rows, antennas);
    for (let vector = 0; vector < vectors; vector++) {
      const own = rowOf(incoming, vector * columns + column, rows);
      for (let row = 0; row < rows; row++)
        setVector(weighed, row, product(vectorAt(rowPhasors, row), vectorAt(own, row)));
      rowTimesMatrix(rowOf(columnSums, vector * columns + column, antennas), weighed, block, rows, antennas, antennas);
    }
  }
  for (let vector = 0; vector < vectors; vector++) {
    multiply(signals, columnPhasors, rowOf(columnSums, vector * columns, antennas), profiles, columns, antennas);
    for (let profile = 0; profile < profiles; profile++)
      narrow(realRow(out, profile * vectors + vector, 2 * antennas), rowOf(signals, profile, antennas), antennas);
  }
  releaseTo(mark);
}
