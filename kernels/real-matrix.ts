// Dense f32 matrices, row-major. Row lengths that are read as vectors are multiples of 8.
import { addProduct, addSquaredGap, f32At, setF32, sumLanes } from "./access";

export function realRow(matrix: usize, row: i32, columns: i32): usize {
  return matrix + ((usize(row) * usize(columns)) << 2);
}

/** out [rows, columns] = a [rows, inner] · b [inner, columns], in tiles of 4 × 8. */
export function multiplyReal(out: usize, a: usize, b: usize, rows: i32, inner: i32, columns: i32): void {
  for (let row = 0; row < rows; row += 4) {
    // Past the last row, the tile repeats that row.
    const spare = min(3, rows - 1 - row);
    for (let column = 0; column < columns; column += 8) {
      const skip = usize(column) << 2;
      multiplyTile(realRow(out, row, columns) + skip, realRow(a, row, inner), b + skip, spare, inner, columns);
    }
  }
}

function multiplyTile(out: usize, a: usize, b: usize, spare: i32, inner: i32, columns: i32): void {
  const a1 = realRow(a, min(1, spare), inner);
  const a2 = realRow(a, min(2, spare), inner);
  const a3 = realRow(a, spare, inner);
  const zero = f32x4.splat(0);
  // prettier-ignore
  let low0 = zero, low1 = zero, low2 = zero, low3 = zero, high0 = zero, high1 = zero, high2 = zero, high3 = zero;
  for (let at: usize = 0; at < usize(inner) << 2; at += 4, b += usize(columns) << 2) {
    const low = v128.load(b);
    const high = v128.load(b, 16);
    let factor = v128.load32_splat(a + at);
    low0 = addProduct(low0, factor, low);
    high0 = addProduct(high0, factor, high);
    factor = v128.load32_splat(a1 + at);
    low1 = addProduct(low1, factor, low);
    high1 = addProduct(high1, factor, high);
    factor = v128.load32_splat(a2 + at);
    low2 = addProduct(low2, factor, low);
    high2 = addProduct(high2, factor, high);
    factor = v128.load32_splat(a3 + at);
    low3 = addProduct(low3, factor, low);
    high3 = addProduct(high3, factor, high);
  }
  storeEight(out, low0, high0);
  storeEight(realRow(out, min(1, spare), columns), low1, high1);
  storeEight(realRow(out, min(2, spare), columns), low2, high2);
  storeEight(realRow(out, spare, columns), low3, high3);
}

export function storeEight(out: usize, low: v128, high: v128): void {
  v128.store(out, low);
  v128.store(out, high, 16);
}

export function transposeReal(out: usize, x: usize, rows: i32, columns: i32): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) setF32(out, column * rows + row, f32At(x, row * columns + column));
  }
}

export function dotReal(x: usize, y: usize, length: i32): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at: usize = 0; at < usize(length) << 2; at += 32) {
    low = addProduct(low, v128.load(x + at), v128.load(y + at));
    high = addProduct(high, v128.load(x + at, 16), v128.load(y + at, 16));
  }
  return sumLanes(f32x4.add(low, high));
}

/** y = keep·y + factor·x */
export function blendRows(y: usize, keep: f32, x: usize, factor: f32, length: i32): void {
  const kept = f32x4.splat(keep);
  const added = f32x4.splat(factor);
  for (let at: usize = 0; at < usize(length) << 2; at += 16) {
    v128.store(y + at, addProduct(f32x4.mul(kept, v128.load(y + at)), added, v128.load(x + at)));
  }
}

/** ‖x − y‖² from exact differences: ‖x‖² + ‖y‖² − 2·x·y would cancel for near neighbours. */
export function squaredDistance(x: usize, y: usize, length: i32): f32 {
  const zero = f32x4.splat(0);
  // prettier-ignore
  let sum0 = zero, sum1 = zero, sum2 = zero, sum3 = zero;
  const end = x + (usize(length) << 2);
  for (; x + 64 <= end; x += 64, y += 64) {
    sum0 = addSquaredGap(sum0, v128.load(x), v128.load(y));
    sum1 = addSquaredGap(sum1, v128.load(x, 16), v128.load(y, 16));
    sum2 = addSquaredGap(sum2, v128.load(x, 32), v128.load(y, 32));
    sum3 = addSquaredGap(sum3, v128.load(x, 48), v128.load(y, 48));
  }
  for (; x < end; x += 4, y += 4) sum0 = addSquaredGap(sum0, v128.load32_zero(x), v128.load32_zero(y));
  return sumLanes(f32x4.add(f32x4.add(sum0, sum1), f32x4.add(sum2, sum3)));
}
