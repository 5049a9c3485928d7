import { quickselect } from "d3-array";
import { indicesUpTo } from "../numeric/arrays.js";

/** A bounding volume hierarchy in depth-first order: a node's first child follows it. */
export interface BoxTree {
  /** [nodes, 8] centre (x, y, z, 0) and half-extent (x, y, z, 0), grown to cover single-precision rounding */
  readonly boxes: Float32Array;
  /** [nodes, 2] the node after this one's subtree, and the leaf's item or −1 */
  readonly nodes: Int32Array;
}

/** One leaf for each item, whose lowest and highest corners are rows of `lows` and `highs` [items, 3]. */
export function buildBoxTree(lows: Float64Array, highs: Float64Array, paddingM: number): BoxTree {
  const order = indicesUpTo(lows.length / 3);
  const nodeCount = Math.max(1, 2 * order.length - 1);
  const boxes = new Float32Array(8 * nodeCount);
  const nodes = new Int32Array(2 * nodeCount);

  const build = (node: number, first: number, end: number): void => {
    let widest = { axis: 0, spread: -1 };
    for (let axis = 0; axis < 3; axis++) {
      let [low, high, lowCentre, highCentre] = [Infinity, -Infinity, Infinity, -Infinity];
      for (let i = first; i < end; i++) {
        const at = 3 * order[i] + axis;
        low = Math.min(low, lows[at]);
        high = Math.max(high, highs[at]);
        lowCentre = Math.min(lowCentre, lows[at] + highs[at]);
        highCentre = Math.max(highCentre, lows[at] + highs[at]);
      }
      boxes[8 * node + axis] = (low + high) / 2;
      boxes[8 * node + 4 + axis] = (high - low) / 2 + paddingM;
      if (highCentre - lowCentre > widest.spread) widest = { axis, spread: highCentre - lowCentre };
    }
    nodes[2 * node] = node + 2 * (end - first) - 1;
    nodes[2 * node + 1] = end - first === 1 ? order[first] : -1;
    if (end - first === 1) return;

    const centre = (item: number): number => lows[3 * item + widest.axis] + highs[3 * item + widest.axis];
    const middle = (first + end) >> 1;
    quickselect(order, middle, first, end - 1, (a, b) => centre(a as number) - centre(b as number));
    build(node + 1, first, middle);
    build(node + 2 * (middle - first), middle, end);
  };
  if (order.length > 0) build(0, 0, order.length);
  return { boxes, nodes };
}
