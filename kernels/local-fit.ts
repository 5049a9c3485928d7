// Kriging among a point's nearest neighbours: kernel regression with the kernel −‖a − b‖ᵖ and an unknown mean.
// With p = 2 its weights are those that best rebuild the point from its neighbours.
import { addProduct, f32At, i32At, roundUp, setF32, setVector, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { blendRows, multiplyReal, realRow } from "./real-matrix";

// The fit in hand. Rows over the neighbours hold `stride` numbers.
let width = 0;
let stride = 0;
let gaps: usize = 0;
let gapColumns: usize = 0;
let squares: usize = 0;
let variances: usize = 0;
let factor: usize = 0;

function prepare(neighbours: i32, length: i32): void {
  width = neighbours;
  stride = roundUp(neighbours, 8);
  gaps = allocate(usize(width) * usize(length) * 4);
  gapColumns = allocateZeros(usize(stride) * usize(length) * 4);
  squares = allocateZeros(stride * 4);
  variances = allocate(stride * 4);
  factor = allocate(width * stride * 4);
}

/** dᵖ from d², for p = 2 or 1.5. */
function variogram(squared: v128, linear: bool): v128 {
  if (linear) return squared;
  const distance = f32x4.sqrt(f32x4.pmax(squared, f32x4.splat(0)));
  return f32x4.mul(distance, f32x4.sqrt(distance));
}

/** Factorises the covariance of the neighbours' values less the point's own, in units of their mean square distance. */
function factorise(own: usize, members: usize, length: i32, neighbours: usize, linear: bool, nugget: f32): void {
  const step = usize(stride) << 2;
  for (let i = 0; i < width; i++) {
    const member = realRow(members, i32At(neighbours, i), length);
    for (let four = 0, column = gapColumns + (i << 2); four < length >> 2; four++, column += 4 * step) {
      const gap = f32x4.sub(vectorAt(member, four), vectorAt(own, four));
      setVector(realRow(gaps, i, length), four, gap);
      v128.store32_lane(column, gap, 0);
      v128.store32_lane(column + step, gap, 1);
      v128.store32_lane(column + 2 * step, gap, 2);
      v128.store32_lane(column + 3 * step, gap, 3);
    }
  }
  multiplyReal(factor, gaps, gapColumns, width, length, stride);

  let total: f32 = 0;
  for (let i = 0; i < width; i++) total += f32At(factor, i * stride + i);
  // Neighbours that all equal the point count alike.
  const unit: f32 = total > 1e-30 ? f32(width) / total : 0;
  for (let i = 0; i < width; i++) setF32(squares, i, unit * f32At(factor, i * stride + i));
  for (let four = 0; four < stride >> 2; four++) setVector(variances, four, variogram(vectorAt(squares, four), linear));
  for (let i = 0; i < width; i++) {
    const row = realRow(factor, i, stride);
    for (let four = i >> 2; four < stride >> 2; four++) {
      const both = f32x4.add(f32x4.splat(f32At(squares, i)), vectorAt(squares, four));
      const between = variogram(addProduct(both, f32x4.splat(-2 * unit), vectorAt(row, four)), linear);
      const twice = f32x4.sub(f32x4.add(f32x4.splat(f32At(variances, i)), vectorAt(variances, four)), between);
      setVector(row, four, f32x4.mul(twice, f32x4.splat(0.5)));
    }
  }
  eliminate(nugget);
}

/** Leaves D·U in the upper triangle, where the matrix with the nugget on its diagonal is Uᵀ·D·U. */
function eliminate(nugget: f32): void {
  for (let k = 0; k < width; k++) {
    const pivotRow = realRow(factor, k, stride);
    const pivot = max(f32At(pivotRow, k), 0) + nugget;
    for (let i = k + 1; i < width; i++) {
      const row = realRow(factor, i, stride);
      const multiple = f32x4.splat(-f32At(pivotRow, i) / pivot);
      for (let four = i >> 2; four < stride >> 2; four++)
        setVector(row, four, addProduct(vectorAt(row, four), multiple, vectorAt(pivotRow, four)));
    }
    setF32(pivotRow, k, pivot);
  }
}

/** Overwrites `values` [width] with covariance⁻¹·values, and returns their sum. */
function solve(values: usize): f32 {
  for (let k = 0; k < width; k++) {
    const row = realRow(factor, k, stride);
    const multiple = f32At(values, k) / f32At(row, k);
    for (let i = k + 1; i < width; i++) setF32(values, i, f32At(values, i) - multiple * f32At(row, i));
  }
  let sum: f32 = 0;
  for (let k = width - 1; k >= 0; k--) {
    const row = realRow(factor, k, stride);
    let rest = f32At(values, k);
    for (let i = width - 1; i > k; i--) rest -= f32At(row, i) * f32At(values, i);
    setF32(values, k, rest / f32At(row, k));
    sum += f32At(values, k);
  }
  return sum;
}

/** Weights [width] that sum to 1. */
function findWeights(out: usize): void {
  for (let i = 0; i < width; i++) setF32(out, i, 1);
  const sum = solve(out);
  for (let i = 0; i < width; i++) setF32(out, i, f32At(out, i) / sum);
}

/** out [count, neighbourCount]: for the listed rows of `points`, the weights of their neighbours among `members`. */
export function localWeights(
  out: usize,
  points: usize,
  queries: usize,
  count: i32,
  members: usize,
  length: i32,
  neighbours: usize,
  neighbourCount: i32,
  linear: bool,
  nugget: f32,
): void {
  const mark = arenaTop();
  prepare(neighbourCount, length);
  for (let query = 0; query < count; query++) {
    const own = realRow(points, i32At(queries, query), length);
    factorise(own, members, length, realRow(neighbours, query, width), linear, nugget);
    findWeights(realRow(out, query, width));
  }
  releaseTo(mark);
}

/**
 * out [count, dimensions, length]: at the listed points, how the fit to their neighbours' `targets` [points, dimensions]
 * changes with the features. Each point's slopes are right up to one positive factor.
 */
export function localSlopes(
  out: usize,
  points: usize,
  queries: usize,
  count: i32,
  length: i32,
  neighbours: usize,
  neighbourCount: i32,
  targets: usize,
  dimensions: i32,
  nugget: f32,
): void {
  const mark = arenaTop();
  prepare(neighbourCount, length);
  const weights = allocate(stride * 4);
  const shares = allocate(stride * 4);
  memory.fill(out, 0, usize(count * dimensions) * usize(length) * 4);
  for (let query = 0; query < count; query++) {
    const own = realRow(neighbours, query, width);
    factorise(realRow(points, i32At(queries, query), length), points, length, own, false, nugget);
    findWeights(weights);
    for (let axis = 0; axis < dimensions; axis++) {
      let estimate: f32 = 0;
      for (let i = 0; i < width; i++) estimate += f32At(weights, i) * f32At(targets, i32At(own, i) * dimensions + axis);
      for (let i = 0; i < width; i++) setF32(shares, i, f32At(targets, i32At(own, i) * dimensions + axis) - estimate);
      solve(shares);
      for (let i = 0; i < width; i++) {
        const pull = (f32At(shares, i) * f32At(variances, i)) / max<f32>(f32At(squares, i), 1e-6);
        blendRows(realRow(out, query * dimensions + axis, length), 1, realRow(gaps, i, length), pull, length);
      }
    }
  }
  releaseTo(mark);
}
