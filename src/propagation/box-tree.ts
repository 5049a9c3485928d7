import { maxIndex } from "d3-array";
import { indicesUpTo } from "../numeric/arrays.js";

/**
 * A bounding volume hierarchy, root first, with 28 numbers for each node: its four boxes' centres x, y and z, their
 * half-extents x, y and z, and as 32-bit integers their children. A child is a node's index, or the complement of an
 * item's. An unused box has a hugely negative extent.
 */
export type BoxTree = Float32Array;

const NODE_LENGTH = 28;
const UNUSED = -1e9;
const BINS = 8;
// Deeper than this, splits go to the middle, which bounds the depth.
const BINNED_LEVELS = 24;

/** A box is six numbers: its lowest corner, then its highest. */
function emptyBox(boxes: Float64Array, box: number): void {
  for (let axis = 0; axis < 3; axis++) {
    boxes[6 * box + axis] = Infinity;
    boxes[6 * box + 3 + axis] = -Infinity;
  }
}

function growBox(boxes: Float64Array, box: number, others: Float64Array, other: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (others[6 * other + axis] < boxes[6 * box + axis]) boxes[6 * box + axis] = others[6 * other + axis];
    if (others[6 * other + 3 + axis] > boxes[6 * box + 3 + axis])
      boxes[6 * box + 3 + axis] = others[6 * other + 3 + axis];
  }
}

function surface(boxes: Float64Array, box: number = 0): number {
  const x = boxes[6 * box + 3] - boxes[6 * box];
  const y = boxes[6 * box + 4] - boxes[6 * box + 1];
  const z = boxes[6 * box + 5] - boxes[6 * box + 2];
  return x * y + y * z + z * x;
}

/** Some of the items, and the box around them. */
interface Range {
  readonly first: number;
  readonly end: number;
  readonly box: Float64Array;
}

/** One leaf for each of the boxes `items` [items, 6], split by the surface area heuristic. */
export function buildBoxTree(items: Float64Array, paddingM: number): BoxTree {
  const order = indicesUpTo(items.length / 6);
  const tree = new Float32Array(NODE_LENGTH * Math.max(1, order.length));
  const children = new Int32Array(tree.buffer);
  let nodeCount = 0;
  const [running, bins] = [1, BINS].map((count) => new Float64Array(6 * count));
  const [counts, costs] = [new Int32Array(BINS), new Float64Array(BINS)];

  /** Reorders the items, and gives where the second child's begin. */
  const divide = (first: number, end: number, own: Float64Array): number => {
    const lows = [Infinity, Infinity, Infinity];
    const highs = [-Infinity, -Infinity, -Infinity];
    const centre = (item: number, axis: number): number => items[6 * item + axis] + items[6 * item + 3 + axis];
    for (let i = first; i < end; i++) {
      const item = order[i];
      // An item that fills the node, as the ground does, would blow up every box that holds it.
      if (surface(items, item) > 0.8 * surface(own)) {
        order[i] = order[first];
        order[first] = item;
        return first + 1;
      }
      for (let axis = 0; axis < 3; axis++) {
        lows[axis] = Math.min(lows[axis], centre(item, axis));
        highs[axis] = Math.max(highs[axis], centre(item, axis));
      }
    }
    const axis = maxIndex(lows, (low, i) => highs[i] - low);
    const binsPerM = (0.999 * BINS) / (highs[axis] - lows[axis] || 1);
    const binOf = (item: number): number => ((centre(item, axis) - lows[axis]) * binsPerM) | 0;
    counts.fill(0);
    for (let bin = 0; bin < BINS; bin++) emptyBox(bins, bin);
    for (let i = first; i < end; i++) {
      counts[binOf(order[i])]++;
      growBox(bins, binOf(order[i]), items, order[i]);
    }
    emptyBox(running, 0);
    for (let bin = 0, count = 0; bin < BINS - 1; bin++) {
      growBox(running, 0, bins, bin);
      count += counts[bin];
      costs[bin] = count > 0 && count < end - first ? count * surface(running) : Infinity;
    }
    emptyBox(running, 0);
    let last = -1;
    for (let bin = BINS - 2, count = 0, least = Infinity; bin >= 0; bin--) {
      growBox(running, 0, bins, bin + 1);
      count += counts[bin + 1];
      const cost = costs[bin] + count * surface(running);
      if (cost < least) [least, last] = [cost, bin];
    }
    if (last < 0) return (first + end) >> 1;
    let middle = first;
    for (let i = first; i < end; i++) {
      const item = order[i];
      if (binOf(item) > last) continue;
      order[i] = order[middle];
      order[middle++] = item;
    }
    return middle;
  };

  const rangeOf = (first: number, end: number): Range => {
    const box = new Float64Array(6);
    emptyBox(box, 0);
    for (let i = first; i < end; i++) growBox(box, 0, items, order[i]);
    return { first, end, box };
  };

  /** Splits the widest range until there are four, and gives the new node's index. */
  const build = (whole: Range, level: number): number => {
    const ranges = whole.end > whole.first ? [whole] : [];
    while (ranges.length < 4 && ranges.some(({ first, end }) => end - first > 1)) {
      const [{ first, end, box }] = ranges.splice(
        maxIndex(ranges, (own) => (own.end - own.first > 1 ? surface(own.box) : -1)),
        1,
      );
      const middle = end - first > 2 && level < BINNED_LEVELS ? divide(first, end, box) : (first + end) >> 1;
      ranges.push(rangeOf(first, middle), rangeOf(middle, end));
    }
    const at = NODE_LENGTH * nodeCount++;
    tree.fill(UNUSED, at + 12, at + 24);
    ranges.forEach((range, lane) => {
      for (let axis = 0; axis < 3; axis++) {
        tree[at + 4 * axis + lane] = (range.box[axis] + range.box[3 + axis]) / 2;
        tree[at + 12 + 4 * axis + lane] = (range.box[3 + axis] - range.box[axis]) / 2 + paddingM;
      }
      children[at + 24 + lane] = range.end - range.first === 1 ? ~order[range.first] : build(range, level + 1);
    });
    return at / NODE_LENGTH;
  };
  build(rangeOf(0, order.length), 0);
  return new Float32Array(tree.buffer.slice(0, 4 * NODE_LENGTH * nodeCount));
}

/** The box around each group of points [points, width], for groups that `offsets` delimits. */
export function boxesAround(points: Float64Array, width: number, offsets: ArrayLike<number>): Float64Array {
  const boxes = new Float64Array(6 * (offsets.length - 1));
  for (let group = 0; group < offsets.length - 1; group++) {
    emptyBox(boxes, group);
    for (let point = offsets[group]; point < offsets[group + 1]; point++) {
      for (let axis = 0; axis < 3; axis++) {
        boxes[6 * group + axis] = Math.min(boxes[6 * group + axis], points[width * point + axis]);
        boxes[6 * group + 3 + axis] = Math.max(boxes[6 * group + 3 + axis], points[width * point + axis]);
      }
    }
  }
  return boxes;
}

/** Gives a search for the items whose boxes come within `slackM` of the box around a segment. */
export function segmentSearch(
  tree: BoxTree,
  slackM: number,
): (from: readonly number[], to: readonly number[]) => number[] {
  const children = new Int32Array(tree.buffer);
  return (from, to) => {
    const found: number[] = [];
    for (const pending = [0]; pending.length > 0;) {
      const node = NODE_LENGTH * pending.pop()!;
      for (let at = node; at < node + 4; at++) {
        let apart = false;
        for (let axis = 0; axis < 3 && !apart; axis++) {
          const reachM = tree[at + 12 + 4 * axis] + Math.abs(to[axis] - from[axis]) / 2 + slackM;
          apart = Math.abs((from[axis] + to[axis]) / 2 - tree[at + 4 * axis]) > reachM;
        }
        if (!apart && children[at + 24] < 0) found.push(~children[at + 24]);
        else if (!apart) pending.push(children[at + 24]);
      }
    }
    return found;
  };
}
