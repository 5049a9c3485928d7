// Nearest neighbours. Distances between projections are lower bounds; exact differences decide.
// In a large set, a query scans only the cells whose centres are nearest to it.
import { i32At, setF32, setI32 } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { candidate, entryAt, indexOf, popSmallest, selectSmallest, setEntry, siftDown } from "./candidates";
import { CELL_POINTS, cellCount, homeCell } from "./cells";
import { countBelow, distanceRow, packPoints, paddedCount } from "./distance-rows";
import { deriveKey } from "./random";
import { realRow, squaredDistance } from "./real-matrix";

const INFINITY_BITS = 0x7f800000;
/** A query picks its cells among this many times as many around its home cell. */
const SHORTLIST_FACTOR = 4;

/** After this many candidates in a row that are too far, the rest hardly ever holds a nearer one. */
const PATIENCE = 20;

// The set that is searched.
let features: usize = 0;
let length: i32 = 0;
let projections: usize = 0;
let axes: i32 = 0;
let members: usize = 0;
let memberCount: i32 = 0;
let centres: usize = 0;
let poles: usize = 0;
let thresholds: usize = 0;

/** Names the set for `nearestNeighbours`. The members and the last three come from `splitIntoCells`. */
export function useMembers(
  theFeatures: usize,
  theLength: i32,
  theProjections: usize,
  theAxes: i32,
  theMembers: usize,
  count: i32,
  theCentres: usize,
  thePoles: usize,
  theThresholds: usize,
): void {
  features = theFeatures;
  length = theLength;
  projections = theProjections;
  axes = theAxes;
  members = theMembers;
  memberCount = count;
  centres = theCentres;
  poles = thePoles;
  thresholds = theThresholds;
}

/**
 * For each listed row of `queryFeatures`, its `wanted` nearest members, nearest first. A row of the members' own table
 * never finds itself. At most `budget` members get an exact distance, out of `probes` cells.
 */
export function nearestNeighbours(
  outIndices: usize,
  outDistances: usize,
  queryFeatures: usize,
  queryProjections: usize,
  queries: usize,
  queryCount: i32,
  wanted: i32,
  budget: i32,
  probes: i32,
  tieKey: u32,
): void {
  const mark = arenaTop();
  const cells = cellCount(memberCount);
  probes = min(probes, cells);
  const shortlistCount = min(SHORTLIST_FACTOR * probes, cells);
  const isOwnTable = queryFeatures == features;
  const labels = isOwnTable ? queries : labelByContent(queryProjections, queries, queryCount);
  const everyCell = allocate(cells * 4);
  for (let cell = 0; cell < cells; cell++) setI32(everyCell, cell, cell);
  const packedMembers = packPoints(projections, axes, members, memberCount);
  const packedCentres = packPoints(centres, axes, everyCell, cells);
  const shortlist = allocate(shortlistCount * 4);
  const probed = allocate(probes * 4);
  const bounds = allocate(probes * CELL_POINTS * 4);
  const heap = allocate((probes * CELL_POINTS + 1) * 8);
  const best = allocate((wanted + 1) * 8);

  // The queries of one home cell are chained, and follow each other so that their members stay in the cache.
  const heads = allocateZeros(cells * 4);
  const links = allocate(queryCount * 4);
  for (let q = 0; q < queryCount; q++) {
    const projection = realRow(queryProjections, i32At(queries, q), axes);
    const home = homeCell(projection, i32At(labels, q), poles, thresholds, cells, axes, tieKey);
    setI32(links, q, i32At(heads, home));
    setI32(heads, home, q + 1);
  }

  for (let home = 0; home < cells; home++) {
    if (i32At(heads, home) == 0) continue;
    const homeMark = arenaTop();
    const homeSalt = deriveKey(tieKey, home);
    pickCells(shortlist, shortlistCount, realRow(centres, home, axes), packedCentres, everyCell, cells, homeSalt);
    const packedShortlist = packPoints(centres, axes, shortlist, shortlistCount);
    for (let q = i32At(heads, home) - 1; q >= 0; q = i32At(links, q) - 1) {
      const query = i32At(queries, q);
      const projection = realRow(queryProjections, query, axes);
      const salt = deriveKey(tieKey, i32At(labels, q));
      pickCells(probed, probes, projection, packedShortlist, shortlist, shortlistCount, salt);
      scanCells(bounds, projection, packedMembers, probed, probes);
      const limit = limitFor(bounds, probes * CELL_POINTS, budget + 1);
      const size = gatherCandidates(heap, bounds, probed, probes, limit, isOwnTable ? query : -1, salt);
      rankExactly(best, wanted, heap, size, budget, realRow(queryFeatures, query, length), salt);
      for (let rank = 0; rank < wanted; rank++) {
        const entry = entryAt(best, rank);
        setI32(outIndices, q * wanted + rank, indexOf(entry, salt));
        setF32(outDistances, q * wanted + rank, Mathf.sqrt(reinterpret<f32>(u32(entry >> 32))));
      }
    }
    releaseTo(homeMark);
  }
  releaseTo(mark);
}

/** A number for each query that owes nothing to its place in the batch. */
function labelByContent(rows: usize, queries: usize, count: i32): usize {
  const labels = allocate(count * 4);
  for (let q = 0; q < count; q++) {
    let label: u32 = 0;
    for (let axis = 0; axis < axes; axis++)
      label = deriveKey(label, i32At(realRow(rows, i32At(queries, q), axes), axis));
    setI32(labels, q, label);
  }
  return labels;
}

/** The `wanted` of the listed cells whose centres are nearest to a point, in no order. */
function pickCells(out: usize, wanted: i32, point: usize, packed: usize, cells: usize, count: i32, salt: u32): void {
  if (wanted == count) {
    memory.copy(out, cells, count * 4);
    return;
  }
  const mark = arenaTop();
  const row = allocate(paddedCount(count) * 4);
  const list = allocate(count * 8);
  distanceRow(row, point, axes, packed, count);
  for (let i = 0; i < count; i++) setEntry(list, i, candidate(i32At(row, i), i32At(cells, i), salt));
  selectSmallest(list, count, wanted);
  for (let i = 0; i < wanted; i++) setI32(out, i, indexOf(entryAt(list, i), salt));
  releaseTo(mark);
}

/** out [count, CELL_POINTS]: the squared distances to the listed cells' members, and infinity past the last member. */
function scanCells(out: usize, point: usize, packed: usize, cells: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const first = i32At(cells, i) * CELL_POINTS;
    const held = min(CELL_POINTS, memberCount - first);
    const row = realRow(out, i, CELL_POINTS);
    distanceRow(row, point, axes, realRow(packed, first, axes), held);
    for (let slot = held; slot < CELL_POINTS; slot++) setI32(row, slot, INFINITY_BITS);
  }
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
function gatherCandidates(heap: usize, row: usize, cells: usize, count: i32, limit: i32, query: i32, salt: u32): i32 {
  const limits = i32x4.splat(limit);
  let size = 0;
  for (let first = 0; first < count * CELL_POINTS; first += 16) {
    const at = row + (usize(first) << 2);
    const front = i16x8.narrow_i32x4_s(i32x4.gt_s(limits, v128.load(at)), i32x4.gt_s(limits, v128.load(at, 16)));
    const back = i16x8.narrow_i32x4_s(i32x4.gt_s(limits, v128.load(at, 32)), i32x4.gt_s(limits, v128.load(at, 48)));
    const place = i32At(cells, first / CELL_POINTS) * CELL_POINTS + (first % CELL_POINTS);
    for (let mask = i8x16.bitmask(i8x16.narrow_i16x8_s(front, back)); mask != 0; mask &= mask - 1) {
      const member = i32At(members, place + ctz(mask));
      setEntry(heap, size, candidate(i32At(row, first + ctz(mask)), member, salt));
      size += i32(member != query);
    }
  }
  setEntry(heap, size, u64.MAX_VALUE);
  for (let parent = (size >> 1) - 1; parent >= 0; parent--) siftDown(heap, size, parent, entryAt(heap, parent));
  return size;
}

/** Takes candidates in the order of their bounds, until no later one can enter the sorted list `best`. */
function rankExactly(best: usize, wanted: i32, heap: usize, size: i32, budget: i32, own: usize, salt: u32): void {
  for (let tried = 0, misses = 0; tried < budget && size > 0 && misses < PATIENCE; tried++) {
    const next = popSmallest(heap, size--);
    if (tried >= wanted && next > entryAt(best, wanted - 1)) return;
    const index = indexOf(next, salt);
    const squared = squaredDistance(own, realRow(features, index, length), length);
    const exact = candidate(reinterpret<i32>(squared), index, salt);
    let slot = min(tried, wanted);
    for (; slot > 0 && entryAt(best, slot - 1) > exact; slot--) setEntry(best, slot, entryAt(best, slot - 1));
    setEntry(best, slot, exact);
    misses = slot < wanted ? 0 : misses + 1;
  }
}
