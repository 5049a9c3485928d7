// Nearest neighbours. Distances between projections are lower bounds; exact differences decide.
import { i32At, setF32, setI32 } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { countBelow, distanceRows, packPoints, paddedCount, QUERY_BATCH } from "./distance-rows";
import { deriveKey } from "./random";
import { realRow, squaredDistance } from "./real-matrix";

const INFINITY_BITS = 0x7f800000;

// A candidate is one u64: the bits of its squared distance, then its index scrambled by the query's salt.
// Equal distances thus fall in a different random order for each query.
function candidate(distanceBits: i32, index: i32, salt: u32): u64 {
  let bits = (u32(index) ^ salt) * 0x85ebca6b;
  bits = (bits ^ (bits >> 16)) * 0xc2b2ae35;
  return (u64(distanceBits) << 32) | u64(bits);
}

function indexOf(entry: u64, salt: u32): i32 {
  const bits = u32(entry) * 0x7ed1b41d;
  return i32(((bits ^ (bits >> 16)) * 0xa5cb9243) ^ salt);
}

function entryAt(list: usize, index: i32): u64 {
  return load<u64>(list + (usize(index) << 3));
}

function setEntry(list: usize, index: i32, entry: u64): void {
  store<u64>(list + (usize(index) << 3), entry);
}

/**
 * For each query, its `wanted` nearest among `members`, itself excluded, nearest first. The search is exact unless
 * more than `budget` members have a bound below the farthest of them.
 */
export function nearestNeighbours(
  outIndices: usize,
  outDistances: usize,
  features: usize,
  length: i32,
  projections: usize,
  axes: i32,
  queries: usize,
  queryCount: i32,
  members: usize,
  memberCount: i32,
  wanted: i32,
  budget: i32,
  tieKey: u32,
): void {
  const mark = arenaTop();
  const width = paddedCount(memberCount);
  const packed = packPoints(projections, axes, members, memberCount);
  const bounds = allocate(QUERY_BATCH * width * 4);
  const heap = allocate((width + 1) * 8);
  const best = allocate((wanted + 1) * 8);
  for (let q = 0; q < queryCount; q++) {
    if (q % QUERY_BATCH == 0) {
      distanceRows(bounds, projections, axes, queries + (q << 2), queryCount - q, packed, memberCount);
    }
    const query = i32At(queries, q);
    const salt = deriveKey(tieKey, query);
    const row = realRow(bounds, q % QUERY_BATCH, width);
    const size = gatherCandidates(heap, row, width, members, limitFor(row, width, budget + 1), query, salt);
    rankExactly(best, wanted, heap, size, budget, features, length, query, salt);
    for (let rank = 0; rank < wanted; rank++) {
      const entry = entryAt(best, rank);
      setI32(outIndices, q * wanted + rank, indexOf(entry, salt));
      setF32(outDistances, q * wanted + rank, Mathf.sqrt(reinterpret<f32>(u32(entry >> 32))));
    }
  }
  releaseTo(mark);
}

/** A limit that at least `count` of the row's values lie below, and few more unless they tie. */
function limitFor(row: usize, width: i32, count: i32): i32 {
  let low = 0;
  let high = INFINITY_BITS;
  while (high - low > 1) {
    const middle = low + ((high - low) >> 1);
    const below = countBelow(row, width, middle);
    if (below < count) low = middle;
    else if (below > count + (count >> 1)) high = middle;
    else return middle;
  }
  return high;
}

/** Fills a min-heap with the members whose bounds lie below the limit. */
function gatherCandidates(heap: usize, row: usize, width: i32, members: usize, limit: i32, query: i32, salt: u32): i32 {
  const limits = i32x4.splat(limit);
  let size = 0;
  for (let first = 0; first < width; first += 16) {
    const at = row + (usize(first) << 2);
    const front = i16x8.narrow_i32x4_s(i32x4.gt_s(limits, v128.load(at)), i32x4.gt_s(limits, v128.load(at, 16)));
    const back = i16x8.narrow_i32x4_s(i32x4.gt_s(limits, v128.load(at, 32)), i32x4.gt_s(limits, v128.load(at, 48)));
    for (let mask = i8x16.bitmask(i8x16.narrow_i16x8_s(front, back)); mask != 0; mask &= mask - 1) {
      const member = i32At(members, first + ctz(mask));
      setEntry(heap, size, candidate(i32At(row, first + ctz(mask)), member, salt));
      size += i32(member != query);
    }
  }
  setEntry(heap, size, u64.MAX_VALUE);
  for (let parent = (size >> 1) - 1; parent >= 0; parent--) siftDown(heap, size, parent, entryAt(heap, parent));
  return size;
}

/** The slot after the heap's last must hold the largest u64. */
function siftDown(heap: usize, size: i32, slot: i32, entry: u64): void {
  for (let child = 2 * slot + 1; child < size; child = 2 * slot + 1) {
    child += i32(entryAt(heap, child + 1) < entryAt(heap, child));
    if (entry <= entryAt(heap, child)) break;
    setEntry(heap, slot, entryAt(heap, child));
    slot = child;
  }
  setEntry(heap, slot, entry);
}

/** Takes candidates in the order of their bounds, until no later one can enter the sorted list `best`. */
function rankExactly(
  best: usize,
  wanted: i32,
  heap: usize,
  size: i32,
  budget: i32,
  features: usize,
  length: i32,
  query: i32,
  salt: u32,
): void {
  const own = realRow(features, query, length);
  for (let tried = 0; tried < budget && size > 0; tried++) {
    const next = entryAt(heap, 0);
    if (tried >= wanted && next > entryAt(best, wanted - 1)) return;
    const last = entryAt(heap, --size);
    setEntry(heap, size, u64.MAX_VALUE);
    siftDown(heap, size, 0, last);

    const index = indexOf(next, salt);
    const exact = candidate(
      reinterpret<i32>(squaredDistance(own, realRow(features, index, length), length)),
      index,
      salt,
    );
    let slot = min(tried, wanted);
    for (; slot > 0 && entryAt(best, slot - 1) > exact; slot--) setEntry(best, slot, entryAt(best, slot - 1));
    setEntry(best, slot, exact);
  }
}
