// Squared distances from one query point, or from four at once, to every point of a set.
import { addSquaredGap, f32At, i32At, roundUp, setF32 } from "./access";
import { allocate } from "./arena";
import { realRow, storeEight } from "./real-matrix";

export const QUERY_BATCH = 4;

/** The length of one row of distances. Entries past the set's end are infinite. */
export function paddedCount(count: i32): i32 {
  return roundUp(count, 16);
}

/** The listed rows of `points`, regrouped as [count / 8, dimensions, 8]. */
export function packPoints(points: usize, dimensions: i32, members: usize, count: i32): usize {
  const packed = allocate(usize(paddedCount(count)) * usize(dimensions) * 4);
  for (let i = 0; i < paddedCount(count); i++) {
    const block = realRow(packed, i & ~7, dimensions);
    for (let axis = 0; axis < dimensions; axis++) {
      const value = i < count ? f32At(realRow(points, i32At(members, i), dimensions), axis) : f32.POSITIVE_INFINITY;
      setF32(block, 8 * axis + (i & 7), value);
    }
  }
  return packed;
}

/** out [paddedCount] for one point. */
export function distanceRow(out: usize, point: usize, dimensions: i32, packed: usize, count: i32): void {
  const blockBytes = usize(dimensions) << 5;
  const zero = f32x4.splat(0);
  for (const end = out + (usize(paddedCount(count)) << 2); out < end; out += 64, packed += blockBytes) {
    // prettier-ignore
    let sum0 = zero, sum1 = zero, sum2 = zero, sum3 = zero;
    for (let at = point, last = realRow(point, 1, dimensions); at < last; at += 4, packed += 32) {
      const value = v128.load32_splat(at);
      sum0 = addSquaredGap(sum0, v128.load(packed), value);
      sum1 = addSquaredGap(sum1, v128.load(packed, 16), value);
      sum2 = addSquaredGap(sum2, v128.load(packed + blockBytes), value);
      sum3 = addSquaredGap(sum3, v128.load(packed + blockBytes, 16), value);
    }
    storeEight(out, sum0, sum1);
    storeEight(out + 32, sum2, sum3);
  }
}

/** out [4, paddedCount] for the next four of the `remaining` rows of `points` that `queries` lists. */
export function distanceRows(
  out: usize,
  points: usize,
  dimensions: i32,
  queries: usize,
  remaining: i32,
  packed: usize,
  count: i32,
): void {
  const query0 = realRow(points, i32At(queries, 0), dimensions);
  const query1 = realRow(points, i32At(queries, min(1, remaining - 1)), dimensions);
  const query2 = realRow(points, i32At(queries, min(2, remaining - 1)), dimensions);
  const query3 = realRow(points, i32At(queries, min(3, remaining - 1)), dimensions);
  const rowBytes = usize(paddedCount(count)) << 2;
  const zero = f32x4.splat(0);
  for (const end = out + rowBytes; out < end; out += 32) {
    // prettier-ignore
    let low0 = zero, low1 = zero, low2 = zero, low3 = zero, high0 = zero, high1 = zero, high2 = zero, high3 = zero;
    for (let at: usize = 0; at < usize(dimensions) << 2; at += 4, packed += 32) {
      const low = v128.load(packed);
      const high = v128.load(packed, 16);
      let value = v128.load32_splat(query0 + at);
      low0 = addSquaredGap(low0, value, low);
      high0 = addSquaredGap(high0, value, high);
      value = v128.load32_splat(query1 + at);
      low1 = addSquaredGap(low1, value, low);
      high1 = addSquaredGap(high1, value, high);
      value = v128.load32_splat(query2 + at);
      low2 = addSquaredGap(low2, value, low);
      high2 = addSquaredGap(high2, value, high);
      value = v128.load32_splat(query3 + at);
      low3 = addSquaredGap(low3, value, low);
      high3 = addSquaredGap(high3, value, high);
    }
    storeEight(out, low0, high0);
    storeEight(out + rowBytes, low1, high1);
    storeEight(out + 2 * rowBytes, low2, high2);
    storeEight(out + 3 * rowBytes, low3, high3);
  }
}

/** How many of `count` non-negative floats lie below a limit. Such floats order as their bits do. */
export function countBelow(values: usize, count: i32, limitBits: i32): i32 {
  const limit = i32x4.splat(limitBits);
  const end = values + (usize(count) << 2);
  let lanes = i32x4.splat(0);
  for (; values + 64 <= end; values += 64) {
    const front = i32x4.add(i32x4.gt_s(limit, v128.load(values)), i32x4.gt_s(limit, v128.load(values, 16)));
    const back = i32x4.add(i32x4.gt_s(limit, v128.load(values, 32)), i32x4.gt_s(limit, v128.load(values, 48)));
    lanes = i32x4.sub(lanes, i32x4.add(front, back));
  }
  for (; values + 16 <= end; values += 16) lanes = i32x4.sub(lanes, i32x4.gt_s(limit, v128.load(values)));
  lanes = i32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  let below = i32x4.extract_lane(lanes, 0) + i32x4.extract_lane(lanes, 1);
  for (; values < end; values += 4) below += i32(load<i32>(values) < limitBits);
  return below;
}
