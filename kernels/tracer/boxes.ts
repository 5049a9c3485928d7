// Box trees as src/propagation/box-tree.ts builds them: four boxes to a node, tested together in single precision.
import { addProduct, f32At, i32At, setF32, setVector, vectorAt } from "../access";
import { Vectors } from "./polygon";
import { take } from "./scratch";
import { Vector } from "./vector";

/** A node is seven vectors: the boxes' centres x, y, z, their half-extents x, y, z, and their children. */
export function nodeAt(tree: usize, index: i32): usize {
  return tree + usize(index) * 112;
}

/** A node's index, or the complement of an item's. */
export function childOf(node: usize, lane: i32): i32 {
  return i32At(node, 24 + lane);
}

/** (x, y, z, 1) */
export function centreOf(node: usize, lane: i32): v128 {
  return f32x4(f32At(node, lane), f32At(node, 4 + lane), f32At(node, 8 + lane), 1);
}

export function extentOf(node: usize, lane: i32): v128 {
  return f32x4(f32At(node, 12 + lane), f32At(node, 16 + lane), f32At(node, 20 + lane), 0);
}

export function narrowed(point: Vector): v128 {
  return f32x4(f32(point.x), f32(point.y), f32(point.z), 0);
}

// Planes only preselect, so they may be generous.
const SLACK_M = 1e-4;

/** A header with the end's address, then for each plane (nx, ny, nz, offset) and (|nx|, |ny|, |nz|, unused). */
export function packPlanes(planes: Vectors): usize {
  const packed = take(16 + 32 * planes.count);
  store<usize>(packed, packed + 16 + 32 * planes.count);
  for (let i = 0; i < planes.count; i++) {
    const lanes = f32x4.replace_lane(narrowed(planes.at(i)), 3, f32(planes.at(i).w - SLACK_M));
    setVector(packed, 1 + 2 * i, lanes);
    setVector(packed, 2 + 2 * i, f32x4.abs(lanes));
  }
  return packed;
}

/** A bit for each of the node's boxes that lies wholly behind none of the packed planes. */
export function boxesWithin(node: usize, packed: usize): i32 {
  const x = vectorAt(node, 0);
  const y = vectorAt(node, 1);
  const z = vectorAt(node, 2);
  const reachX = vectorAt(node, 3);
  const reachY = vectorAt(node, 4);
  const reachZ = vectorAt(node, 5);
  let outside = i32x4.splat(0);
  for (let plane = packed + 16, end = load<usize>(packed); plane < end; plane += 32) {
    let centre = f32x4.mul(x, v128.load32_splat(plane));
    let reach = f32x4.mul(reachX, v128.load32_splat(plane, 16));
    centre = addProduct(addProduct(centre, y, v128.load32_splat(plane, 4)), z, v128.load32_splat(plane, 8));
    reach = addProduct(addProduct(reach, reachY, v128.load32_splat(plane, 20)), reachZ, v128.load32_splat(plane, 24));
    outside = v128.or(outside, f32x4.lt(f32x4.add(centre, reach), v128.load32_splat(plane, 12)));
  }
  return i32x4.bitmask(outside) ^ 15;
}

/** Calls `visit` with each item whose box may reach inside the packed planes. */
export function forItemsWithin(tree: usize, node: usize, packed: usize, visit: (item: i32) => void): void {
  for (let lanes = boxesWithin(node, packed); lanes != 0; lanes &= lanes - 1) {
    const child = childOf(node, ctz(lanes));
    if (child < 0) visit(~child);
    else forItemsWithin(tree, nodeAt(tree, child), packed, visit);
  }
}

/** The start of a segment, then the inverse of its span. */
const SEGMENT = memory.data(32, 16);

/** Whether `test` holds for any item whose box the segment meets. */
export function anyItemAlong(tree: usize, from: Vector, to: Vector, test: (item: i32) => bool): bool {
  v128.store(SEGMENT, narrowed(from));
  setF32(SEGMENT, 4, inverse(to.x - from.x));
  setF32(SEGMENT, 5, inverse(to.y - from.y));
  setF32(SEGMENT, 6, inverse(to.z - from.z));
  return anyItemBelow(tree, tree, test);
}

function inverse(spanM: f64): f32 {
  return f32(1 / (abs(spanM) > 1e-12 ? spanM : 1e-12));
}

function anyItemBelow(tree: usize, node: usize, test: (item: i32) => bool): bool {
  let enter = f32x4.splat(0);
  let leave = f32x4.splat(1);
  for (let axis = 0; axis < 3; axis++) {
    const rate = v128.load32_splat(SEGMENT + 16 + 4 * axis);
    const middle = f32x4.mul(f32x4.sub(vectorAt(node, axis), v128.load32_splat(SEGMENT + 4 * axis)), rate);
    const reach = f32x4.mul(vectorAt(node, 3 + axis), f32x4.abs(rate));
    enter = f32x4.pmax(enter, f32x4.sub(middle, reach));
    leave = f32x4.pmin(leave, f32x4.add(middle, reach));
  }
  for (let lanes = i32x4.bitmask(f32x4.le(enter, leave)); lanes != 0; lanes &= lanes - 1) {
    const child = childOf(node, ctz(lanes));
    if (child < 0 ? test(~child) : anyItemBelow(tree, nodeAt(tree, child), test)) return true;
  }
  return false;
}

/** The squared distance from a point to each of the node's boxes. */
export function squaredGaps(node: usize, point: Vector): v128 {
  let sum = f32x4.splat(0);
  for (let axis = 0; axis < 3; axis++) {
    const offset = f32x4.abs(
      f32x4.sub(vectorAt(node, axis), f32x4.splat(f32(load<f64>(changetype<usize>(point) + 8 * axis)))),
    );
    const gap = f32x4.pmax(f32x4.sub(offset, vectorAt(node, 3 + axis)), f32x4.splat(0));
    sum = addProduct(sum, gap, gap);
  }
  return sum;
}
