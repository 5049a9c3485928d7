// The harmonic solution on a graph: each free point at the weighted mean of its neighbours, with anchors held.
import { addProduct, f32At, i32At, ratio, setF32, setVector, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";

// A faint pull towards the first guess settles the parts of the graph that hold no anchor.
const GUESS_PULL: f32 = 1e-3;
const RESIDUAL_DROP: f32 = 1e-7;
const MAX_STEPS = 300;

/** Improves the guess in `positions` [points, 4] by conjugate gradients, one coordinate in each lane. */
export function solveHarmonic(
  positions: usize,
  points: i32,
  free: usize,
  freeCount: i32,
  offsets: usize,
  targets: usize,
  weights: usize,
): void {
  const mark = arenaTop();
  const degrees = allocate(freeCount * 4);
  const residuals = allocate(freeCount * 16);
  const images = allocate(freeCount * 16);
  const directions = allocateZeros(points * 16);
  const zero = f32x4.splat(0);

  let energy = zero;
  for (let i = 0; i < freeCount; i++) {
    const point = i32At(free, i);
    let degree: f32 = 0;
    for (let edge = i32At(offsets, point); edge < i32At(offsets, point + 1); edge++) degree += f32At(weights, edge);
    setF32(degrees, i, degree);
    const residual = f32x4.neg(laplacian(positions, point, offsets, targets, weights));
    const direction = f32x4.div(residual, f32x4.splat(degree));
    setVector(residuals, i, residual);
    setVector(directions, point, direction);
    energy = addProduct(energy, residual, direction);
  }

  const goal = f32x4.mul(energy, f32x4.splat(RESIDUAL_DROP));
  for (let step = 0; step < MAX_STEPS && v128.any_true(f32x4.gt(energy, goal)); step++) {
    let curvature = zero;
    for (let i = 0; i < freeCount; i++) {
      const point = i32At(free, i);
      const direction = vectorAt(directions, point);
      const pull = f32x4.splat(GUESS_PULL * f32At(degrees, i));
      const image = addProduct(laplacian(directions, point, offsets, targets, weights), pull, direction);
      setVector(images, i, image);
      curvature = addProduct(curvature, direction, image);
    }
    const stride = ratio(energy, curvature);
    let nextEnergy = zero;
    for (let i = 0; i < freeCount; i++) {
      const point = i32At(free, i);
      setVector(positions, point, addProduct(vectorAt(positions, point), stride, vectorAt(directions, point)));
      const residual = addProduct(vectorAt(residuals, i), f32x4.neg(stride), vectorAt(images, i));
      setVector(residuals, i, residual);
      nextEnergy = addProduct(nextEnergy, residual, f32x4.div(residual, f32x4.splat(f32At(degrees, i))));
    }
    const carry = ratio(nextEnergy, energy);
    for (let i = 0; i < freeCount; i++) {
      const point = i32At(free, i);
      const fresh = f32x4.div(vectorAt(residuals, i), f32x4.splat(f32At(degrees, i)));
      setVector(directions, point, addProduct(fresh, carry, vectorAt(directions, point)));
    }
    energy = nextEnergy;
  }
  releaseTo(mark);
}

/** Σⱼ wᵢⱼ·(xᵢ − xⱼ) */
function laplacian(values: usize, point: i32, offsets: usize, targets: usize, weights: usize): v128 {
  const own = vectorAt(values, point);
  let even = f32x4.splat(0);
  let odd = even;
  for (let at = usize(i32At(offsets, point)) << 2, end = usize(i32At(offsets, point + 1)) << 2; at < end; at += 8) {
    even = addProduct(even, v128.load32_splat(weights + at), f32x4.sub(own, vectorAt(values, load<i32>(targets + at))));
    const other = vectorAt(values, load<i32>(targets + at, 4));
    odd = addProduct(odd, v128.load32_splat(weights + at, 4), f32x4.sub(own, other));
  }
  return f32x4.add(even, odd);
}
