// Cells of 64 nearby points, made by halving a set again and again between two poles.
// The split that starts cell c has the poles 2c and 2c + 1, and the threshold c.
import { f32At, i32At, setF32, setI32 } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { candidate, entryAt, indexOf, selectSmallest, setEntry } from "./candidates";
import { realRow, squaredDistance } from "./real-matrix";

export const CELL_POINTS = 64;
const POLE_SAMPLES = 64;
const POLE_ROUNDS = 3;

export function cellCount(points: i32): i32 {
  return (points + CELL_POINTS - 1) / CELL_POINTS;
}

/** Reorders `members` cell by cell. Writes centres [cells, axes], poles [cells, 2, axes] and thresholds u64 [cells]. */
export function splitIntoCells(
  centres: usize,
  poles: usize,
  thresholds: usize,
  members: usize,
  count: i32,
  points: usize,
  axes: i32,
  salt: u32,
): void {
  if (count <= CELL_POINTS) {
    meanOf(centres, members, count, points, axes);
    return;
  }
  const cells = cellCount(count) >> 1;
  const half = cells * CELL_POINTS;
  const pair = realRow(poles, 2 * cells, axes);
  findPoles(pair, members, count, points, axes, salt);
  setEntry(thresholds, cells, divide(members, count, half, pair, points, axes, salt));
  splitIntoCells(centres, poles, thresholds, members, half, points, axes, salt);
  const rest = members + (usize(half) << 2);
  splitIntoCells(
    realRow(centres, cells, axes),
    pair,
    thresholds + (cells << 3),
    rest,
    count - half,
    points,
    axes,
    salt,
  );
}

/** The cell that a point falls in. `label` decides among cells of identical points. */
export function homeCell(
  point: usize,
  label: i32,
  poles: usize,
  thresholds: usize,
  cells: i32,
  axes: i32,
  salt: u32,
): i32 {
  let first = 0;
  for (let end = cells; end - first > 1;) {
    const middle = (first + end) >> 1;
    const side = candidate(leaning(point, realRow(poles, 2 * middle, axes), axes), label, salt);
    if (side < entryAt(thresholds, middle)) end = middle;
    else first = middle;
  }
  return first;
}

/** Bits that rise, as unsigned, from the first pole's side to the second's. */
function leaning(point: usize, pair: usize, axes: i32): i32 {
  const bits = reinterpret<i32>(
    squaredDistance(point, pair, axes) - squaredDistance(point, realRow(pair, 1, axes), axes),
  );
  return bits ^ ((bits >> 31) | i32.MIN_VALUE);
}

/** Puts the `half` members that lean most to the first pole before the others, and gives the threshold. */
function divide(members: usize, count: i32, half: i32, pair: usize, points: usize, axes: i32, salt: u32): u64 {
  const mark = arenaTop();
  const list = allocate(count * 8);
  for (let i = 0; i < count; i++) {
    const member = i32At(members, i);
    setEntry(list, i, candidate(leaning(realRow(points, member, axes), pair, axes), member, salt));
  }
  selectSmallest(list, count, half);
  for (let i = 0; i < count; i++) setI32(members, i, indexOf(entryAt(list, i), salt));
  const threshold = entryAt(list, half);
  releaseTo(mark);
  return threshold;
}

/** Two-means on a sample, with halves of equal size. */
function findPoles(pair: usize, members: usize, count: i32, points: usize, axes: i32, salt: u32): void {
  const mark = arenaTop();
  const sample = allocate(POLE_SAMPLES * 4);
  for (let i = 0; i < POLE_SAMPLES; i++) setI32(sample, i, i32At(members, i32((i64(i) * count) / POLE_SAMPLES)));
  const half = POLE_SAMPLES / 2;
  for (let round = 0; ; round++) {
    meanOf(pair, sample, half, points, axes);
    meanOf(realRow(pair, 1, axes), sample + half * 4, half, points, axes);
    if (round == POLE_ROUNDS) break;
    divide(sample, POLE_SAMPLES, half, pair, points, axes, salt);
  }
  releaseTo(mark);
}

/** Summed as differences from the first, so that identical points have exactly their own mean. */
function meanOf(out: usize, members: usize, count: i32, points: usize, axes: i32): void {
  const first = realRow(points, i32At(members, 0), axes);
  memory.fill(out, 0, axes * 4);
  for (let i = 1; i < count; i++) {
    const point = realRow(points, i32At(members, i), axes);
    for (let axis = 0; axis < axes; axis++)
      setF32(out, axis, f32At(out, axis) + (f32At(point, axis) - f32At(first, axis)));
  }
  for (let axis = 0; axis < axes; axis++) setF32(out, axis, f32At(first, axis) + f32At(out, axis) / f32(count));
}
