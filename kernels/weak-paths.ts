// Replaces a point's many weak path vectors by a few with the same Σ v·vᴴ.
import { f64At, setF64, setVector, vectorAt } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { conjugate, narrow, real, scaled, squaredMagnitude, widen } from "./complex";
import { addMultiple, dot, rowOf, rowTimesMatrix } from "./complex-matrix";
import { realRow } from "./real-matrix";

function indexOfLargest(values: usize, count: i32): i32 {
  let largest = 0;
  for (let i = 1; i < count; i++) if (f64At(values, i) > f64At(values, largest)) largest = i;
  return largest;
}

/**
 * Copies the `kept` strongest of the complex f32 `vectors`, then factors the rest by pivoted Gram-Schmidt until less
 * than `negligibleShare` of the whole energy remains. Returns how many vectors it wrote, at most `count`.
 */
export function mergeWeakPaths(
  out: usize,
  vectors: usize,
  count: i32,
  antennas: i32,
  kept: i32,
  negligibleShare: f64,
): i32 {
  const mark = arenaTop();
  const rows = allocate(count * antennas * 16);
  const energies = allocate(max(count, antennas) * 8);
  const weights = allocate(count * 16);
  const merged = allocate(antennas * 16);
  widen(rows, vectors, count * antennas);
  let total = 0.0;
  for (let i = 0; i < count; i++) {
    setF64(energies, i, real(dot(rowOf(rows, i, antennas), rowOf(rows, i, antennas), antennas)));
    total += f64At(energies, i);
  }

  let written = 0;
  let rest = count;
  for (; written < kept; written++) {
    const strongest = indexOfLargest(energies, rest--);
    narrow(realRow(out, written, 2 * antennas), rowOf(rows, strongest, antennas), antennas);
    memory.copy(rowOf(rows, strongest, antennas), rowOf(rows, rest, antennas), antennas * 16);
    setF64(energies, strongest, f64At(energies, rest));
  }

  memory.fill(energies, 0, antennas * 8);
  for (let i = 0; i < rest; i++) {
    for (let n = 0; n < antennas; n++)
      setF64(energies, n, f64At(energies, n) + squaredMagnitude(vectorAt(rows, i * antennas + n)));
  }
  for (; written < min(count, kept + antennas); written++) {
    const pivot = indexOfLargest(energies, antennas);
    if (f64At(energies, pivot) * antennas <= negligibleShare * total) break;
    const scale = 1 / Math.sqrt(f64At(energies, pivot));
    for (let i = 0; i < rest; i++)
      setVector(weights, i, scaled(conjugate(vectorAt(rows, i * antennas + pivot)), scale));
    rowTimesMatrix(merged, weights, rows, rest, antennas, antennas);
    for (let i = 0; i < rest; i++)
      addMultiple(rowOf(rows, i, antennas), f64x2.neg(conjugate(vectorAt(weights, i))), merged, antennas);
    for (let n = 0; n < antennas; n++) setF64(energies, n, f64At(energies, n) - squaredMagnitude(vectorAt(merged, n)));
    narrow(realRow(out, written, 2 * antennas), merged, antennas);
  }
  releaseTo(mark);
  return written;
}
