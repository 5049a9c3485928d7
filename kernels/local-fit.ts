// Kriging among a point's nearest neighbours: kernel regression with the kernel −‖a − b‖ᵖ and an unknown mean.
// With p = 2 its weights are those that best rebuild the point from its neighbours.
import { f32At, i32At, roundUp, setF32 } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { blendRows, dotReal, realRow } from "./real-matrix";

// The fit in hand. Rows of `factor` hold `stride` numbers.
let width = 0;
let stride = 0;
let gaps: usize = 0;
let squares: usize = 0;
let factor: usize = 0;
let spare: usize = 0;

function prepare(neighbours: i32, length: i32): void {
  width = neighbours;
  stride = roundUp(neighbours, 8);
  gaps = allocate(usize(width) * usize(length) * 4);
  squares = allocate(stride * 4);
  factor = allocate(width * stride * 4);
  spare = allocate(stride * 4);
}

/** dᵖ from d², for p = 2 or 1.5. */
function variogram(squared: f32, linear: bool): f32 {
  if (linear) return squared;
  const distance = Mathf.sqrt(max(squared, 0));
  return distance * Mathf.sqrt(distance);
}

/** Factorises the covariance of the neighbours' values less the point's own, in units of their mean square distance. */
function factorise(own: usize, members: usize, length: i32, neighbours: usize, linear: bool, nugget: f32): void {
  let total: f32 = 0;
  for (let i = 0; i < width; i++) {
    const gap = realRow(gaps, i, length);
    memory.copy(gap, realRow(members, i32At(neighbours, i), length), length * 4);
    blendRows(gap, 1, own, -1, length);
    setF32(squares, i, dotReal(gap, gap, length));
    total += f32At(squares, i);
  }
  // Neighbours that all equal the point count alike.
  const unit: f32 = total > 1e-30 ? f32(width) / total : 0;
  for (let i = 0; i < width; i++) setF32(squares, i, unit * f32At(squares, i));

  memory.fill(factor, 0, width * stride * 4);
  for (let i = 0; i < width; i++) {
    const row = realRow(factor, i, stride);
    const near = f32At(squares, i);
    for (let j = 0; j <= i; j++) {
      const far = f32At(squares, j);
      const between = near + far - 2 * unit * dotReal(realRow(gaps, i, length), realRow(gaps, j, length), length);
      const shared = variogram(near, linear) + variogram(far, linear) - (j < i ? variogram(between, linear) : 0);
      const other = realRow(factor, j, stride);
      const rest = shared / 2 - dotReal(row, other, roundUp(j, 8));
      setF32(row, j, j < i ? rest / f32At(other, j) : Mathf.sqrt(max(rest, 0) + nugget));
    }
  }
}

/** Overwrites `values` [stride] with covariance⁻¹·values, and returns their sum. */
function solve(values: usize): f32 {
  memory.fill(spare, 0, stride * 4);
  for (let i = 0; i < width; i++) {
    const row = realRow(factor, i, stride);
    setF32(spare, i, (f32At(values, i) - dotReal(row, spare, roundUp(i, 8))) / f32At(row, i));
  }
  let sum: f32 = 0;
  for (let i = width - 1; i >= 0; i--) {
    const row = realRow(factor, i, stride);
    const value = f32At(spare, i) / f32At(row, i);
    blendRows(spare, 1, row, -value, roundUp(i, 4));
    setF32(values, i, value);
    sum += value;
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
  const shares = allocateZeros(stride * 4);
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
        const square = max<f32>(f32At(squares, i), 1e-6);
        const pull = (f32At(shares, i) * variogram(square, false)) / square;
        blendRows(realRow(out, query * dimensions + axis, length), 1, realRow(gaps, i, length), pull, length);
      }
    }
  }
  releaseTo(mark);
}
