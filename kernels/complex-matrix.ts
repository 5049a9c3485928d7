// Dense complex f64 matrices, row-major.
import { setVector, vectorAt } from "./access";
import { addLanes, conjugate, finishDot, imaginary, real, scaled, swapParts, timesJ } from "./complex";

export function rowOf(matrix: usize, row: i32, columns: i32): usize {
  return matrix + (usize(row * columns) << 4);
}

/** y += factor·x */
export function addMultiple(y: usize, factor: v128, x: usize, length: i32): void {
  const re = f64x2.splat(real(factor));
  const im = f64x2(-imaginary(factor), imaginary(factor));
  for (let at: usize = 0; at < usize(length) << 4; at += 16) {
    const value = v128.load(x + at);
    v128.store(y + at, addLanes(addLanes(v128.load(y + at), re, value), im, swapParts(value)));
  }
}

export function scaleRow(x: usize, factor: f64, length: i32): void {
  for (let i = 0; i < length; i++) setVector(x, i, scaled(vectorAt(x, i), factor));
}

/** Σ x·conj(y) */
export function dot(x: usize, y: usize, length: i32): v128 {
  let straight = f64x2.splat(0);
  let crossed = straight;
  for (let at: usize = 0; at < usize(length) << 4; at += 16) {
    const left = v128.load(x + at);
    const right = v128.load(y + at);
    straight = addLanes(straight, left, right);
    crossed = addLanes(crossed, swapParts(left), right);
  }
  return finishDot(straight, crossed);
}

/** out = x·B, for the leading `inner` × `columns` block of a matrix B whose rows hold `stride` numbers. */
export function rowTimesMatrix(out: usize, x: usize, b: usize, inner: i32, columns: i32, stride: i32): void {
  const end = x + (usize(inner) << 4);
  const step = usize(stride) << 4;
  const zero = f64x2.splat(0);
  let column = 0;
  for (; column + 4 <= columns; column += 4) {
    // prettier-ignore
    let re0 = zero, re1 = zero, re2 = zero, re3 = zero, im0 = zero, im1 = zero, im2 = zero, im3 = zero;
    for (let left = x, right = b + (usize(column) << 4); left < end; left += 16, right += step) {
      const re = v128.load64_splat(left);
      const im = v128.load64_splat(left, 8);
      let value = v128.load(right);
      re0 = addLanes(re0, re, value);
      im0 = addLanes(im0, im, value);
      value = v128.load(right, 16);
      re1 = addLanes(re1, re, value);
      im1 = addLanes(im1, im, value);
      value = v128.load(right, 32);
      re2 = addLanes(re2, re, value);
      im2 = addLanes(im2, im, value);
      value = v128.load(right, 48);
      re3 = addLanes(re3, re, value);
      im3 = addLanes(im3, im, value);
    }
    setVector(out, column, f64x2.add(re0, timesJ(im0)));
    setVector(out, column + 1, f64x2.add(re1, timesJ(im1)));
    setVector(out, column + 2, f64x2.add(re2, timesJ(im2)));
    setVector(out, column + 3, f64x2.add(re3, timesJ(im3)));
  }
  for (; column < columns; column++) {
    let re = zero;
    let im = zero;
    for (let left = x, right = b + (usize(column) << 4); left < end; left += 16, right += step) {
      re = addLanes(re, v128.load64_splat(left), v128.load(right));
      im = addLanes(im, v128.load64_splat(left, 8), v128.load(right));
    }
    setVector(out, column, f64x2.add(re, timesJ(im)));
  }
}

/** out [rows, columns] = a [rows, inner] · b [inner, columns] */
export function multiply(out: usize, a: usize, b: usize, rows: i32, inner: i32, columns: i32): void {
  for (let row = 0; row < rows; row++) {
    rowTimesMatrix(rowOf(out, row, columns), rowOf(a, row, inner), b, inner, columns, columns);
  }
}

/** out [columns, rows] = xᴴ */
export function adjoint(out: usize, x: usize, rows: i32, columns: i32): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      setVector(out, column * rows + row, conjugate(vectorAt(x, row * columns + column)));
    }
  }
}

function setHermitian(matrix: usize, size: i32, row: i32, column: i32, value: v128): void {
  setVector(matrix, column * size + row, conjugate(value));
  setVector(matrix, row * size + column, value);
}

/** out [rows, rows] = x·xᴴ, two rows against two at a time. */
export function gram(out: usize, x: usize, rows: i32, columns: i32): void {
  const zero = f64x2.splat(0);
  for (let i0 = 0; i0 < rows; i0 += 2) {
    const i1 = min(i0 + 1, rows - 1);
    const left0 = rowOf(x, i0, columns);
    const left1 = rowOf(x, i1, columns);
    for (let j0 = 0; j0 <= i0; j0 += 2) {
      const j1 = min(j0 + 1, rows - 1);
      const right0 = rowOf(x, j0, columns);
      const right1 = rowOf(x, j1, columns);
      // prettier-ignore
      let s00 = zero, s01 = zero, s10 = zero, s11 = zero, c00 = zero, c01 = zero, c10 = zero, c11 = zero;
      for (let at: usize = 0; at < usize(columns) << 4; at += 16) {
        const y0 = v128.load(right0 + at);
        const y1 = v128.load(right1 + at);
        let value = v128.load(left0 + at);
        s00 = addLanes(s00, value, y0);
        s01 = addLanes(s01, value, y1);
        value = swapParts(value);
        c00 = addLanes(c00, value, y0);
        c01 = addLanes(c01, value, y1);
        value = v128.load(left1 + at);
        s10 = addLanes(s10, value, y0);
        s11 = addLanes(s11, value, y1);
        value = swapParts(value);
        c10 = addLanes(c10, value, y0);
        c11 = addLanes(c11, value, y1);
      }
      setHermitian(out, rows, i0, j0, finishDot(s00, c00));
      setHermitian(out, rows, i0, j1, finishDot(s01, c01));
      setHermitian(out, rows, i1, j0, finishDot(s10, c10));
      setHermitian(out, rows, i1, j1, finishDot(s11, c11));
    }
  }
}

/** Overwrites a positive definite A with the upper triangular U for which A = Uᴴ·U. */
export function cholesky(a: usize, size: i32): void {
  for (let k = 0; k < size; k++) {
    const pivotRow = rowOf(a, k, size);
    memory.fill(pivotRow, 0, usize(k) << 4);
    scaleRow(pivotRow + (usize(k) << 4), 1 / Math.sqrt(real(vectorAt(pivotRow, k))), size - k);
    for (let row = k + 1; row < size; row++) {
      const skip = usize(row) << 4;
      addMultiple(
        rowOf(a, row, size) + skip,
        f64x2.neg(conjugate(vectorAt(pivotRow, row))),
        pivotRow + skip,
        size - row,
      );
    }
  }
}
