// Matrix logarithms of covariances, laid out so that Euclidean distance is the Log-Euclidean distance of Eq. (8).
import { f64At, i32At, roundUp, setF32, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { imaginary, real, widen } from "./complex";
import { adjoint, gram, multiply } from "./complex-matrix";
import { hermitianEigen } from "./hermitian-eigen";
import { multiplyReal, realRow } from "./real-matrix";

/**
 * For each point, R = Σ v·vᴴ + diagonal·I over its rows of `vectors` (complex f32). Writes Re F + Im F, whose norm is
 * that of F = log(R / diagonal), as `antennas` rows padded to a multiple of 8. With no diagonal, F = log R.
 */
export function logFeatures(
  out: usize,
  featureLength: i32,
  vectors: usize,
  offsets: usize,
  points: i32,
  antennas: i32,
  diagonal: f64,
): void {
  for (let point = 0; point < points; point++) {
    const first = i32At(offsets, point);
    const rows = realRow(vectors, first, 2 * antennas);
    logOfOne(realRow(out, point, featureLength), rows, i32At(offsets, point + 1) - first, antennas, diagonal);
  }
}

function logOfOne(out: usize, vectors: usize, count: i32, antennas: i32, diagonal: f64): void {
  const mark = arenaTop();
  const rank = min(count, antennas);
  const rows = allocate(count * antennas * 16);
  const spare = allocate(count * antennas * 16);
  const matrix = allocate(rank * rank * 16);
  const values = allocate(rank * 8);
  const basis = allocate(rank * antennas * 16);
  widen(rows, vectors, count * antennas);

  // With few paths, their small Gram matrix has the same non-zero eigenvalues as R.
  const lowRank = count < antennas;
  if (lowRank) {
    gram(matrix, rows, count, antennas);
    hermitianEigen(matrix, rank, values, spare);
    multiply(basis, spare, rows, rank, rank, antennas);
  } else {
    adjoint(spare, rows, count, antennas);
    gram(matrix, spare, antennas, count);
    hermitianEigen(matrix, rank, values, basis);
  }

  // Re F + Im F = Σ weight·((re + im)·reᵀ + (im − re)·imᵀ) over the basis: one real product.
  const width = roundUp(antennas, 8);
  const left = allocate(antennas * 2 * rank * 4);
  const right = allocateZeros(2 * rank * width * 4);
  for (let k = 0; k < rank; k++) {
    const value = max(f64At(values, k), f64.MIN_NORMAL_VALUE / f64.EPSILON);
    const logarithm = diagonal > 0 ? Math.log1p(value / diagonal) : Math.log(value);
    // A low-rank basis vector has the squared norm `value`.
    const weight = lowRank ? logarithm / value : logarithm;
    for (let i = 0; i < antennas; i++) {
      const entry = vectorAt(basis, k * antennas + i);
      setF32(left, 2 * (i * rank + k), f32(weight * (real(entry) + imaginary(entry))));
      setF32(left, 2 * (i * rank + k) + 1, f32(weight * (imaginary(entry) - real(entry))));
      setF32(right, 2 * k * width + i, f32(real(entry)));
      setF32(right, (2 * k + 1) * width + i, f32(imaginary(entry)));
    }
  }
  multiplyReal(out, left, right, antennas, 2 * rank, width);
  releaseTo(mark);
}
