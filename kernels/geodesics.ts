// Shortest paths from landmarks, and a layout that keeps their lengths.
import { addProduct, f32At, i32At, setF32, setVector, sumLanes, vectorAt } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { entryAt, popSmallest, setEntry } from "./candidates";
import { realRow } from "./real-matrix";

/** out [points, landmarkCount] by Dijkstra's method, on a graph whose points `renumberGraph` moved to `places`. */
export function shortestPaths(
  out: usize,
  places: usize,
  points: i32,
  landmarks: usize,
  landmarkCount: i32,
  offsets: usize,
  targets: usize,
  lengths: usize,
): void {
  const mark = arenaTop();
  const reached = allocate(points * 4);
  // An entry holds a distance's bits, then its point. A point that is reached again leaves a stale entry behind.
  const heap = allocate(usize(i32At(offsets, points) + 2) << 3);
  for (let landmark = 0; landmark < landmarkCount; landmark++) {
    for (let point = 0; point < points; point++) setF32(reached, point, f32.POSITIVE_INFINITY);
    const source = i32At(places, i32At(landmarks, landmark));
    setF32(reached, source, 0);
    push(heap, 0, u64(source));
    for (let size = 1; size > 0;) {
      const entry = popSmallest(heap, size--);
      const point = i32(entry);
      const distance = reinterpret<f32>(u32(entry >> 32));
      if (distance > f32At(reached, point)) continue;
      for (let edge = i32At(offsets, point), end = i32At(offsets, point + 1); edge < end; edge++) {
        const target = i32At(targets, edge);
        const through = distance + f32At(lengths, edge);
        if (through < f32At(reached, target)) {
          setF32(reached, target, through);
          push(heap, size++, (u64(reinterpret<u32>(through)) << 32) | u64(target));
        }
      }
    }
    for (let point = 0; point < points; point++)
      setF32(realRow(out, point, landmarkCount), landmark, f32At(reached, i32At(places, point)));
  }
  releaseTo(mark);
}

function push(heap: usize, slot: i32, entry: u64): void {
  for (; slot > 0 && entryAt(heap, (slot - 1) >> 1) > entry; slot = (slot - 1) >> 1) {
    setEntry(heap, slot, entryAt(heap, (slot - 1) >> 1));
  }
  setEntry(heap, slot, entry);
}

/**
 * Majorises Σ (‖zᵢ − zₗ‖ − dᵢₗ)² / (dᵢₗ + softening) over points i and landmarks l, whose count is a multiple of 4.
 * The positions are [points, 4].
 */
export function reduceStress(
  positions: usize,
  points: i32,
  landmarks: usize,
  landmarkCount: i32,
  distances: usize,
  softening: f32,
  rounds: i32,
): void {
  const mark = arenaTop();
  const held = allocate(3 * landmarkCount * 4);
  const groups = landmarkCount >> 2;
  const zero = f32x4.splat(0);
  for (let round = 0; round < rounds; round++) {
    for (let i = 0; i < 3 * landmarkCount; i++) {
      setF32(held, i, f32At(positions, 4 * i32At(landmarks, i % landmarkCount) + i / landmarkCount));
    }
    for (let point = 0; point < points; point++) {
      const own = vectorAt(positions, point);
      const x = f32x4.splat(f32x4.extract_lane(own, 0));
      const y = f32x4.splat(f32x4.extract_lane(own, 1));
      const z = f32x4.splat(f32x4.extract_lane(own, 2));
      // prettier-ignore
      let moveX = zero, moveY = zero, moveZ = zero, total = zero;
      for (let group = 0; group < groups; group++) {
        const dx = f32x4.sub(x, vectorAt(held, group));
        const dy = f32x4.sub(y, vectorAt(held, groups + group));
        const dz = f32x4.sub(z, vectorAt(held, 2 * groups + group));
        const gap = f32x4.sqrt(addProduct(addProduct(addProduct(f32x4.splat(1e-20), dx, dx), dy, dy), dz, dz));
        const wanted = vectorAt(realRow(distances, point, landmarkCount), group);
        const weight = f32x4.div(f32x4.splat(1), f32x4.add(wanted, f32x4.splat(softening)));
        const push = f32x4.mul(weight, f32x4.div(f32x4.sub(wanted, gap), gap));
        moveX = addProduct(moveX, push, dx);
        moveY = addProduct(moveY, push, dy);
        moveZ = addProduct(moveZ, push, dz);
        total = f32x4.add(total, weight);
      }
      // The landmarks move too, so a whole step would overshoot.
      const move = f32x4(sumLanes(moveX), sumLanes(moveY), sumLanes(moveZ), 0);
      setVector(positions, point, addProduct(own, move, f32x4.splat(0.8 / sumLanes(total))));
    }
  }
  releaseTo(mark);
}
