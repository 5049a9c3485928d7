// An orthogonal projection on the directions that features mostly take. It can only shorten distances.
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { blendRows, dotReal, multiplyReal, realRow, transposeReal } from "./real-matrix";

const SAMPLES = 256;
const POWER_ITERATIONS = 2;

/** out [points, axes] = features [points, length] on axes found by subspace iteration over a sample. */
export function projectOnMainAxes(out: usize, features: usize, points: i32, length: i32, axes: i32): void {
  const mark = arenaTop();
  // Each sample counts alike, or points that only hear a faint skin would get no axis.
  const samples = allocateZeros(SAMPLES * length * 4);
  for (let i = 0; i < SAMPLES; i++) {
    const feature = realRow(features, i32((i64(i) * points) / SAMPLES), length);
    blendRows(realRow(samples, i, length), 0, feature, inverseNorm(feature, length), length);
  }
  const basis = allocate(axes * length * 4);
  const basisColumns = allocate(axes * length * 4);
  const scores = allocate(SAMPLES * axes * 4);
  const weights = allocate(SAMPLES * axes * 4);
  for (let i = 0; i < axes * SAMPLES; i++) store<f32>(weights + (i << 2), Mathf.sin(f32((i * i) % 10007)));

  for (let iteration = 0; ; iteration++) {
    multiplyReal(basis, weights, samples, axes, SAMPLES, length);
    orthonormalise(basis, axes, length);
    transposeReal(basisColumns, basis, axes, length);
    if (iteration == POWER_ITERATIONS) break;
    multiplyReal(scores, samples, basisColumns, SAMPLES, length, axes);
    transposeReal(weights, scores, SAMPLES, axes);
  }
  multiplyReal(out, features, basisColumns, points, length, axes);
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
