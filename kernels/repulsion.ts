// The repulsive half of the t-SNE gradient, by Barnes-Hut on a k-d tree that is walked once for each group
// of nearby points.
import { addProduct, f32At, i32At, roundUp, setI32, setVector, sumLanes, vectorAt } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";

const LEAF_POINTS = 4;
const GROUP_POINTS = 16;

// Nodes lie in depth-first order. Byte offsets within one:
const CENTRE = 0; // x, y, z and the number of points
const LOW = 16;
const HIGH = 32;
const FIRST = 48; // its points' range in the sorted order
const END = 52;
const NEXT = 56; // address of the node after its subtree
const SQUARED_SIZE = 60;
const NODE_BYTES = 64;

function nodeBytes(points: i32): usize {
  return (2 * (roundUp(points, LEAF_POINTS) / LEAF_POINTS) - 1) * NODE_BYTES;
}

/** A tree is its nodes, followed by the order of the points. Sort it before use. */
export function createTree(points: i32): usize {
  const tree = allocate(nodeBytes(points) + points * 4);
  for (let i = 0; i < points; i++) setI32(tree + nodeBytes(points), i, i);
  return tree;
}

/** Regroups the points. Forces stay right when this lags behind the positions; they only cost more. */
export function sortTree(tree: usize, positions: usize, points: i32): void {
  split(tree, tree + nodeBytes(points), positions, 0, points);
}

function split(node: usize, order: usize, positions: usize, first: i32, end: i32): usize {
  let next = node + NODE_BYTES;
  if (end - first > LEAF_POINTS) {
    let low = vectorAt(positions, i32At(order, first));
    let high = low;
    for (let i = first + 1; i < end; i++) {
      low = f32x4.pmin(low, vectorAt(positions, i32At(order, i)));
      high = f32x4.pmax(high, vectorAt(positions, i32At(order, i)));
    }
    v128.store(node, f32x4.sub(high, low));
    let axis = i32(f32At(node, 1) > f32At(node, 0));
    if (f32At(node, 2) > f32At(node, axis)) axis = 2;
    const middle = first + roundUp((end - first) >> 1, end - first > GROUP_POINTS ? GROUP_POINTS : LEAF_POINTS);
    partition(order, positions + (axis << 2), first, end - 1, middle);
    next = split(split(next, order, positions, first, middle), order, positions, middle, end);
  }
  store<i32>(node, first, FIRST);
  store<i32>(node, end, END);
  store<usize>(node, next, NEXT);
  return next;
}

/** Quickselect: afterwards no point before `middle` has a larger coordinate than one from `middle` on. */
function partition(order: usize, coordinates: usize, left: i32, right: i32, middle: i32): void {
  while (left < right) {
    const pivot = f32At(coordinates, 4 * i32At(order, middle));
    let i = left;
    let j = right;
    while (i <= j) {
      while (f32At(coordinates, 4 * i32At(order, i)) < pivot) i++;
      while (f32At(coordinates, 4 * i32At(order, j)) > pivot) j--;
      if (i > j) break;
      const held = i32At(order, i);
      setI32(order, i++, i32At(order, j));
      setI32(order, j--, held);
    }
    if (j < middle) left = i;
    if (middle < i) right = j;
  }
}

function isLeaf(node: usize): bool {
  return load<usize>(node, NEXT) == node + NODE_BYTES;
}

/** Updates every node's box and centre of mass, children first. */
function refit(tree: usize, treeEnd: usize, sorted: usize): void {
  for (let node = treeEnd - NODE_BYTES; node >= tree; node -= NODE_BYTES) {
    let low: v128, high: v128, sum: v128;
    if (isLeaf(node)) {
      low = high = sum = vectorAt(sorted, load<i32>(node, FIRST));
      for (let i = load<i32>(node, FIRST) + 1; i < load<i32>(node, END); i++) {
        low = f32x4.pmin(low, vectorAt(sorted, i));
        high = f32x4.pmax(high, vectorAt(sorted, i));
        sum = f32x4.add(sum, vectorAt(sorted, i));
      }
    } else {
      const left = node + NODE_BYTES;
      const right = load<usize>(left, NEXT);
      low = f32x4.pmin(v128.load(left, LOW), v128.load(right, LOW));
      high = f32x4.pmax(v128.load(left, HIGH), v128.load(right, HIGH));
      sum = f32x4.mul(v128.load(left, CENTRE), v128.load32_splat(left, CENTRE + 12));
      sum = addProduct(sum, v128.load(right, CENTRE), v128.load32_splat(right, CENTRE + 12));
    }
    const mass = f32(load<i32>(node, END) - load<i32>(node, FIRST));
    const size = f32x4.sub(high, low);
    v128.store(node, f32x4.replace_lane(f32x4.div(sum, f32x4.splat(mass)), 3, mass), CENTRE);
    v128.store(node, low, LOW);
    v128.store(node, high, HIGH);
    store<f32>(node, sumLanes(f32x4.mul(size, size)), SQUARED_SIZE);
  }
}

/** Lists what a group feels, as (x, y, z, mass): far nodes as one mass, near points one by one. Returns the list's end. */
function listSources(list: usize, group: usize, tree: usize, treeEnd: usize, sorted: usize, squaredAngle: f32): usize {
  const low = v128.load(group, LOW);
  const high = v128.load(group, HIGH);
  for (let node = tree; node < treeEnd;) {
    const centre = v128.load(node, CENTRE);
    // The last lane becomes the kernel's own width, within which it is smooth.
    const gap = f32x4.replace_lane(f32x4.sub(centre, f32x4.pmin(f32x4.pmax(centre, low), high)), 3, 0.5);
    if (load<f32>(node, SQUARED_SIZE) < squaredAngle * sumLanes(f32x4.mul(gap, gap))) {
      v128.store(list, centre);
      list += 16;
      node = load<usize>(node, NEXT);
      continue;
    }
    if (isLeaf(node)) {
      // All four are copied, though the last leaf may hold fewer.
      const first = sorted + (usize(load<i32>(node, FIRST)) << 4);
      v128.store(list, v128.load(first));
      v128.store(list, v128.load(first, 16), 16);
      v128.store(list, v128.load(first, 32), 32);
      v128.store(list, v128.load(first, 48), 48);
      list += usize(load<i32>(node, END) - load<i32>(node, FIRST)) << 4;
    }
    node += NODE_BYTES;
  }
  return list;
}

/** out [4, 4]: the x, y and z forces on four points, and their sums of the kernel. */
function pushFour(out: usize, four: usize, list: usize, listEnd: usize, spatial: bool): void {
  const x = f32x4(f32At(four, 0), f32At(four, 4), f32At(four, 8), f32At(four, 12));
  const y = f32x4(f32At(four, 1), f32At(four, 5), f32At(four, 9), f32At(four, 13));
  const z = f32x4(f32At(four, 2), f32At(four, 6), f32At(four, 10), f32At(four, 14));
  const one = f32x4.splat(1);
  const zero = f32x4.splat(0);
  // prettier-ignore
  let forceX = zero, forceY = zero, forceZ = zero, total = zero, dz = zero;
  for (; list < listEnd; list += 16) {
    const dx = f32x4.sub(x, v128.load32_splat(list));
    const dy = f32x4.sub(y, v128.load32_splat(list, 4));
    let spread = addProduct(addProduct(one, dx, dx), dy, dy);
    if (spatial) {
      dz = f32x4.sub(z, v128.load32_splat(list, 8));
      spread = addProduct(spread, dz, dz);
    }
    const kernel = f32x4.div(one, spread);
    const weighted = f32x4.mul(kernel, v128.load32_splat(list, 12));
    const push = f32x4.mul(weighted, kernel);
    total = f32x4.add(total, weighted);
    forceX = addProduct(forceX, push, dx);
    forceY = addProduct(forceY, push, dy);
    if (spatial) forceZ = addProduct(forceZ, push, dz);
  }
  setVector(out, 0, forceX);
  setVector(out, 1, forceY);
  setVector(out, 2, forceZ);
  setVector(out, 3, total);
}

/**
 * forces [points, 4] = Σⱼ wᵢⱼ²·(zᵢ − zⱼ) with w = 1 / (1 + ‖zᵢ − zⱼ‖²). Returns Σ w over distinct pairs, the
 * denominator of Eq. (10). A node counts as one mass when it looks smaller than `angle`; 0 is exact.
 */
export function repel(forces: usize, tree: usize, positions: usize, points: i32, spatial: bool, angle: f32): f64 {
  const mark = arenaTop();
  const treeEnd = tree + nodeBytes(points);
  const order = treeEnd;
  const sorted = allocate((points + 3) * 16);
  const list = allocate((points + 3) * 16);
  const lanes = allocate(64);
  for (let i = 0; i < points + 3; i++) {
    setVector(sorted, i, f32x4.replace_lane(vectorAt(positions, i32At(order, min(i, points - 1))), 3, 1));
  }
  refit(tree, treeEnd, sorted);

  let total: f64 = -points;
  for (let group = tree; group < treeEnd; group = load<usize>(group, NEXT)) {
    while (load<i32>(group, END) - load<i32>(group, FIRST) > GROUP_POINTS) group += NODE_BYTES;
    const listEnd = listSources(list, group, tree, treeEnd, sorted, angle * angle);
    for (let i = load<i32>(group, FIRST); i < load<i32>(group, END); i++) {
      const lane = i & 3;
      if (lane == 0) pushFour(lanes, sorted + (usize(i) << 4), list, listEnd, spatial);
      setVector(forces, i32At(order, i), f32x4(f32At(lanes, lane), f32At(lanes, 4 + lane), f32At(lanes, 8 + lane), 0));
      total += f32At(lanes, 12 + lane);
    }
  }
  releaseTo(mark);
  return total;
}
