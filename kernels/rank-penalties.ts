// The sums of Eqs. (14) and (16), without a full sort: distances go into buckets, and a rank is counted within one.
import { i32At, setF64, setI32 } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { countBelow, distanceRows, packPoints, paddedCount, QUERY_BATCH } from "./distance-rows";
import { realRow } from "./real-matrix";

// 32 buckets to an octave of squared distance, over the 16 octaves below the largest.
const BUCKET_SHIFT = 18;
const BUCKETS = 512;

// A ranking is four arrays: where each bucket starts, each point's bucket, and the points and distances by bucket.
const STARTS_BYTES = (BUCKETS + 2) * 4;

function bucketsOf(ranking: usize): usize {
  return ranking + STARTS_BYTES;
}

function sortedPointsOf(ranking: usize, count: i32): usize {
  return bucketsOf(ranking) + (paddedCount(count) << 2);
}

function sortedValuesOf(ranking: usize, count: i32): usize {
  return bucketsOf(ranking) + (paddedCount(count) << 3);
}

/**
 * For each query (a place in `order`): Σ max(0, rank − neighbours) over its nearest in one space,
 * ranked in the other. `outIntrusions` takes the chart's neighbours (trustworthiness), `outExtrusions` the
 * reference's (continuity). Only the `count` points in `order` take part, and equal distances rank in that order.
 */
export function rankPenalties(
  outIntrusions: usize,
  outExtrusions: usize,
  reference: usize,
  referenceDimensions: i32,
  chart: usize,
  chartDimensions: i32,
  order: usize,
  count: i32,
  queries: usize,
  queryCount: i32,
  neighbours: i32,
): void {
  const mark = arenaTop();
  const width = paddedCount(count);
  const packedReference = packPoints(reference, referenceDimensions, order, count);
  const packedChart = packPoints(chart, chartDimensions, order, count);
  const referenceRows = allocate(QUERY_BATCH * width * 4);
  const chartRows = allocate(QUERY_BATCH * width * 4);
  const referenceRanking = allocate(STARTS_BYTES + 12 * width);
  const chartRanking = allocate(STARTS_BYTES + 12 * width);
  const batch = allocate(QUERY_BATCH * 4);
  for (let q = 0; q < queryCount; q++) {
    if (q % QUERY_BATCH == 0) {
      const size = min(QUERY_BATCH, queryCount - q);
      for (let i = 0; i < size; i++) setI32(batch, i, i32At(order, i32At(queries, q + i)));
      distanceRows(referenceRows, reference, referenceDimensions, batch, size, packedReference, count);
      distanceRows(chartRows, chart, chartDimensions, batch, size, packedChart, count);
    }
    const referenceRow = realRow(referenceRows, q % QUERY_BATCH, width);
    const chartRow = realRow(chartRows, q % QUERY_BATCH, width);
    fillRanking(referenceRanking, referenceRow, count, i32At(queries, q));
    fillRanking(chartRanking, chartRow, count, i32At(queries, q));
    setF64(outIntrusions, q, penalty(chartRanking, chartRow, referenceRanking, referenceRow, count, neighbours));
    setF64(outExtrusions, q, penalty(referenceRanking, referenceRow, chartRanking, chartRow, count, neighbours));
  }
  releaseTo(mark);
}

/** A stable counting sort by bucket. The query itself takes rank 0. */
function fillRanking(ranking: usize, row: usize, count: i32, self: i32): void {
  for (let i = count; i < paddedCount(count); i++) setI32(row, i, 0);
  setI32(row, self, -1);
  const rowBytes = usize(paddedCount(count)) << 2;
  let top = i32x4.splat(0);
  for (let at: usize = 0; at < rowBytes; at += 16) top = i32x4.max_s(top, v128.load(row + at));
  top = i32x4.max_s(top, v128.shuffle<i32>(top, top, 2, 3, 0, 1));
  top = i32x4.max_s(top, v128.shuffle<i32>(top, top, 1, 0, 3, 2));
  const floor = i32x4.sub(i32x4.shr_s(top, BUCKET_SHIFT), i32x4.splat(BUCKETS - 1));
  const buckets = bucketsOf(ranking);
  for (let at: usize = 0; at < rowBytes; at += 16) {
    const level = i32x4.max_s(i32x4.shr_s(v128.load(row + at), BUCKET_SHIFT), floor);
    v128.store(buckets + at, i32x4.sub(level, floor));
  }

  // Counts go two slots late; after the scatter each slot holds its bucket's start.
  memory.fill(ranking, 0, STARTS_BYTES);
  for (let i = 0; i < count; i++) {
    const counter = ranking + (usize(i32At(buckets, i)) << 2);
    store<i32>(counter, load<i32>(counter, 8) + 1, 8);
  }
  for (let bucket = 2, total = 0; bucket < BUCKETS + 2; bucket++) {
    total += i32At(ranking, bucket);
    setI32(ranking, bucket, total);
  }
  const points = sortedPointsOf(ranking, count);
  const values = sortedValuesOf(ranking, count);
  for (let i = 0; i < count; i++) {
    const cursor = ranking + (usize(i32At(buckets, i)) << 2);
    const slot = load<i32>(cursor, 4);
    store<i32>(cursor, slot + 1, 4);
    setI32(points, slot, i);
    setI32(values, slot, i32At(row, i));
  }
}

/** The point's rank, or `floor` if that is larger. */
function rankAtLeast(floor: i32, ranking: usize, row: usize, count: i32, point: i32): i32 {
  const bucket = i32At(bucketsOf(ranking), point);
  const start = i32At(ranking, bucket);
  const end = i32At(ranking, bucket + 1);
  if (end - 1 <= floor) return floor;
  const values = sortedValuesOf(ranking, count) + (usize(start) << 2);
  const nearer = countBelow(values, end - start, i32At(row, point));
  let rank = start + nearer;
  if (countBelow(values, end - start, i32At(row, point) + 1) > nearer + 1) {
    const earlier = countBelow(sortedPointsOf(ranking, count) + (usize(start) << 2), end - start, point);
    rank += countBelow(values, earlier, i32At(row, point) + 1) - countBelow(values, earlier, i32At(row, point));
  }
  return max(floor, rank);
}

function penalty(near: usize, nearRow: usize, far: usize, farRow: usize, count: i32, neighbours: i32): i32 {
  const points = sortedPointsOf(near, count);
  const end = i32At(near, i32At(bucketsOf(near), i32At(points, neighbours)) + 1);
  let sum = 0;
  for (let slot = 0; slot < end; slot++) {
    const point = i32At(points, slot);
    if (rankAtLeast(neighbours, near, nearRow, count, point) > neighbours) continue;
    sum += rankAtLeast(neighbours, far, farRow, count, point) - neighbours;
  }
  return sum;
}
