// Orthonormal directions that features mostly take.
import { allocate, arenaTop, releaseTo } from "./arena";
import { blendRows, dotReal, multiplyReal, realRow, transposeReal } from "./real-matrix";

const POWER_ITERATIONS = 2;

/** basisColumns [length, axes] by subspace iteration over samples [count, length], which are rescaled in place. */
export function findMainAxes(basisColumns: usize, samples: usize, count: i32, length: i32, axes: i32): void {
  // Each sample counts alike, or points that only hear a faint skin would get no axis.
  for (let i = 0; i < count; i++) {
    const sample = realRow(samples, i, length);
    blendRows(sample, inverseNorm(sample, length), sample, 0, length);
  }
  findSubspace(basisColumns, samples, count, length, axes);
}

/** out [length, axes]: orthonormal columns that span most of the rows [count, length], by subspace iteration. */
export function findSubspace(out: usize, rows: usize, count: i32, length: i32, axes: i32): void {
  const mark = arenaTop();
  const basis = allocate(axes * length * 4);
  const scores = allocate(count * axes * 4);
  const weights = allocate(count * axes * 4);
  for (let i = 0; i < axes * count; i++) store<f32>(weights + (i << 2), f32((i64(i) * i) % 10007) / 5003 - 1);

  for (let iteration = 0; ; iteration++) {
    multiplyReal(basis, weights, rows, axes, count, length);
    orthonormalise(basis, axes, length);
    transposeReal(out, basis, axes, length);
    if (iteration == POWER_ITERATIONS) break;
    multiplyReal(scores, rows, out, count, length, axes);
    transposeReal(weights, scores, count, axes);
  }
  releaseTo(mark);
}

function inverseNorm(row: usize, length: i32): f32 {
  const squared = dotReal(row, row, length);
  return squared > 1e-30 ? 1 / Mathf.sqrt(squared) : 0;
}

/** Gram-Schmidt, twice over. A row that the second pass still shortens lay in the others' span, and becomes zero. */
function orthonormalise(rows: usize, count: i32, length: i32): void {
  for (let i = 0; i < count; i++) {
    const row = realRow(rows, i, length);
    for (let pass = 0; pass < 2; pass++) {
      for (let j = 0; j < i; j++) {
        const earlier = realRow(rows, j, length);
        blendRows(row, 1, earlier, -dotReal(row, earlier, length), length);
      }
      const scale = inverseNorm(row, length);
      blendRows(row, pass == 1 && scale > 2 ? 0 : scale, row, 0, length);
    }
  }
}
