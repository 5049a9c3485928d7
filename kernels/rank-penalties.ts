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

/** The distances among the `count` rows of `points` that `order` lists, ranked a row at a time. */
@unmanaged
class Ranker {
  points: usize;
  dimensions: i32;
  order: usize;
  count: i32;
  packed: usize;
  rows: usize;
  batch: usize;
  ranking: usize;

  static create(points: usize, dimensions: i32, order: usize, count: i32): Ranker {
    const ranker = changetype<Ranker>(allocate(offsetof<Ranker>()));
    ranker.points = points;
    ranker.dimensions = dimensions;
    ranker.order = order;
    ranker.count = count;
    ranker.packed = packPoints(points, dimensions, order, count);
    ranker.rows = allocate(QUERY_BATCH * paddedCount(count) * 4);
    ranker.batch = allocate(QUERY_BATCH * 4);
    ranker.ranking = allocate(STARTS_BYTES + 12 * paddedCount(count));
    return ranker;
  }

  /** Fills `ranking` for query q, a place in `order`, and gives its distances. Take the queries in turn. */
  rank(queries: usize, q: i32, queryCount: i32): usize {
    if (q % QUERY_BATCH == 0) {
      const size = min(QUERY_BATCH, queryCount - q);
      for (let i = 0; i < size; i++) setI32(this.batch, i, i32At(this.order, i32At(queries, q + i)));
      distanceRows(this.rows, this.points, this.dimensions, this.batch, size, this.packed, this.count);
    }
    const row = realRow(this.rows, q % QUERY_BATCH, paddedCount(this.count));
    fillRanking(this.ranking, row, this.count, i32At(queries, q));
    return row;
  }
}

function tableRow(table: usize, place: i32, count: i32): usize {
  return table + ((usize(place) * usize(paddedCount(count))) << 1);
}

/** out u16 [count, paddedCount]: the rank of each place in `order` from each other. Equal distances rank in that order. */
export function rankTable(out: usize, points: usize, dimensions: i32, order: usize, count: i32): void {
  const mark = arenaTop();
  const ranker = Ranker.create(points, dimensions, order, count);
  const places = allocate(count * 4);
  for (let place = 0; place < count; place++) setI32(places, place, place);
  memory.fill(out, 0xff, tableRow(0, count, count));
  for (let place = 0; place < count; place++) {
    const row = ranker.rank(places, place, count);
    const ranks = tableRow(out, place, count);
    for (let other = 0; other < count; other++)
      store<u16>(ranks + 2 * other, rankAtLeast(0, ranker.ranking, row, count, other));
  }
  releaseTo(mark);
}

/**
 * For each query: Σ max(0, rank − neighbours) over its nearest in one space, ranked in the other. `outIntrusions` takes
 * the chart's neighbours (trustworthiness), `outExtrusions` those of the reference's `table` (continuity).
 */
export function rankPenalties(
  outIntrusions: usize,
  outExtrusions: usize,
  table: usize,
  chart: usize,
  dimensions: i32,
  order: usize,
  count: i32,
  queries: usize,
  queryCount: i32,
  neighbours: i32,
): void {
  const mark = arenaTop();
  const ranker = Ranker.create(chart, dimensions, order, count);
  for (let q = 0; q < queryCount; q++) {
    const row = ranker.rank(queries, q, queryCount);
    const trueRanks = tableRow(table, i32At(queries, q), count);
    setF64(outIntrusions, q, intrusions(ranker.ranking, row, trueRanks, count, neighbours));
    setF64(outExtrusions, q, extrusions(ranker.ranking, row, trueRanks, count, neighbours));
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

function intrusions(ranking: usize, row: usize, trueRanks: usize, count: i32, neighbours: i32): i32 {
  const points = sortedPointsOf(ranking, count);
  const lastBucket = i32At(bucketsOf(ranking), i32At(points, neighbours));
  let sum = 0;
  for (let slot = 0; slot < i32At(ranking, lastBucket + 1); slot++) {
    const point = i32At(points, slot);
    if (slot >= i32At(ranking, lastBucket) && rankAtLeast(neighbours, ranking, row, count, point) > neighbours)
      continue;
    sum += max(0, i32(load<u16>(trueRanks + 2 * point)) - neighbours);
  }
  return sum;
}

function extrusions(ranking: usize, row: usize, trueRanks: usize, count: i32, neighbours: i32): i32 {
  const limit = i16x8.splat(i16(neighbours));
  let sum = 0;
  for (let first = 0; first < count; first += 16) {
    const at = trueRanks + 2 * first;
    const near = i8x16.narrow_i16x8_s(i16x8.le_u(v128.load(at), limit), i16x8.le_u(v128.load(at, 16), limit));
    for (let mask = i8x16.bitmask(near); mask != 0; mask &= mask - 1) {
      sum += rankAtLeast(neighbours, ranking, row, count, first + ctz(mask)) - neighbours;
    }
  }
  return sum;
}
