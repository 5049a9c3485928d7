// Eigendecompositions of covariances, and matrix functions from them. R = Σ value·e·eᴴ, with values falling.
import { f32At, f64At, i32At, roundUp, setF32, setF64, setI32, setVector, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { conjugate, narrow, scaled, widen } from "./complex";
import { adjoint, gram, multiply, rowOf, scaleRow } from "./complex-matrix";
import { hermitianEigen } from "./hermitian-eigen";
import { multiplyReal, realRow } from "./real-matrix";

/** `count` complex numbers from number `first` on, as f64. Doubles are read where they lie. */
export function complexRows(values: usize, isDouble: bool, first: i32, count: i32): usize {
  if (isDouble) return values + (usize(first) << 4);
  const rows = allocate(usize(count) << 4);
  widen(rows, values + (usize(first) << 3), count);
  return rows;
}

/**
 * For each point, min(rows, antennas) eigenvalues (f64) and unit eigenvectors (complex f32), one point after another.
 * A point's rows are those of R if `isMatrix`, and else vectors with R = Σ v·vᴴ.
 */
export function decompose(
  outValues: usize,
  outVectors: usize,
  values: usize,
  isDouble: bool,
  offsets: usize,
  points: i32,
  antennas: i32,
  isMatrix: bool,
): void {
  for (let point = 0, filled = 0; point < points; point++) {
    const mark = arenaTop();
    const first = i32At(offsets, point);
    const count = i32At(offsets, point + 1) - first;
    const rank = min(count, antennas);
    const rows = complexRows(values, isDouble, first * antennas, count * antennas);
    const eigenvalues = allocate(rank * 8);
    const basis = allocate(rank * antennas * 16);
    if (count < antennas) decomposeFew(eigenvalues, basis, rows, count, antennas);
    else
      hermitianEigen(isMatrix ? transposed(rows, antennas) : scatter(rows, count, antennas), rank, eigenvalues, basis);

    const order = fallingOrder(eigenvalues, rank);
    for (let k = 0; k < rank; k++, filled++) {
      setF64(outValues, filled, max(0, f64At(eigenvalues, i32At(order, k))));
      narrow(realRow(outVectors, filled, 2 * antennas), rowOf(basis, i32At(order, k), antennas), antennas);
    }
    releaseTo(mark);
  }
}

/** With few vectors, their small Gram matrix has the same non-zero eigenvalues as R. */
function decomposeFew(values: usize, basis: usize, rows: usize, count: i32, antennas: i32): void {
  const matrix = allocate(count * count * 16);
  const mixes = allocate(count * count * 16);
  gram(matrix, rows, count, antennas);
  hermitianEigen(matrix, count, values, mixes);
  multiply(basis, mixes, rows, count, count, antennas);
  for (let k = 0; k < count; k++) {
    const value = f64At(values, k);
    scaleRow(rowOf(basis, k, antennas), value > 0 ? 1 / Math.sqrt(value) : 0, antennas);
  }
}

/** Rᵀ, whose row eigenvectors are R's columns, from its rows. Rounding that broke the symmetry is averaged out. */
function transposed(rows: usize, size: i32): usize {
  const matrix = allocate(size * size * 16);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) {
      const twice = f64x2.add(vectorAt(rows, j * size + i), conjugate(vectorAt(rows, i * size + j)));
      setVector(matrix, i * size + j, scaled(twice, 0.5));
    }
  }
  return matrix;
}

/** Rᵀ, from vectors. */
function scatter(rows: usize, count: i32, antennas: i32): usize {
  const matrix = allocate(antennas * antennas * 16);
  const columns = allocate(count * antennas * 16);
  adjoint(columns, rows, count, antennas);
  gram(matrix, columns, antennas, count);
  return matrix;
}

function fallingOrder(values: usize, count: i32): usize {
  const order = allocate(count * 4);
  for (let k = 0; k < count; k++) {
    let slot = k;
    for (; slot > 0 && f64At(values, i32At(order, slot - 1)) < f64At(values, k); slot--)
      setI32(order, slot, i32At(order, slot - 1));
    setI32(order, slot, k);
  }
  return order;
}

/**
 * For each point, F = Σ weight·e·eᴴ over its vectors, written as Re F + Im F, which has F's norm. That takes
 * `antennas` rows, each padded to a multiple of 8; a point's features lie `stride` numbers after the last one's.
 */
export function sumProjectors(
  out: usize,
  stride: i32,
  weights: usize,
  vectors: usize,
  offsets: usize,
  points: i32,
  antennas: i32,
): void {
  const width = roundUp(antennas, 8);
  for (let point = 0; point < points; point++) {
    const mark = arenaTop();
    const first = i32At(offsets, point);
    let rank = i32At(offsets, point + 1) - first;
    while (rank > 0 && f64At(weights, first + rank - 1) == 0) rank--;

    // Re F + Im F = Σ weight·((re + im)·reᵀ + (im − re)·imᵀ): one real product.
    const left = allocate(antennas * 2 * rank * 4);
    const right = allocateZeros(2 * rank * width * 4);
    for (let k = 0; k < rank; k++) {
      const weight = f32(f64At(weights, first + k));
      const vector = realRow(vectors, first + k, 2 * antennas);
      for (let i = 0; i < antennas; i++) {
        const re = f32At(vector, 2 * i);
        const im = f32At(vector, 2 * i + 1);
        setF32(left, 2 * (i * rank + k), weight * (re + im));
        setF32(left, 2 * (i * rank + k) + 1, weight * (im - re));
        setF32(right, 2 * k * width + i, re);
        setF32(right, (2 * k + 1) * width + i, im);
      }
    }
    multiplyReal(realRow(out, point, stride), left, right, antennas, 2 * rank, width);
    releaseTo(mark);
  }
}
