// Positions that best meet many sparse linear rules, with anchors held. One coordinate lies in each lane.
import { addProduct, f32At, i32At, ratio, setF32, setVector, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";

const RESIDUAL_DROP: f32 = 1e-6;
const MAX_STEPS = 300;

/**
 * Minimises ‖A·x‖² + pull·‖x − guess‖² over the free points by conjugate gradients, where `positions` [points, 4]
 * holds the guess and A is in compressed rows.
 */
export function fitSparseRules(
  positions: usize,
  points: i32,
  free: usize,
  freeCount: i32,
  offsets: usize,
  targets: usize,
  weights: usize,
  rules: i32,
  pull: f32,
): void {
  const mark = arenaTop();
  const diagonal = allocateZeros(points * 4);
  const residuals = allocate(freeCount * 16);
  const images = allocate(points * 16);
  const directions = allocateZeros(points * 16);
  const pulls = f32x4.splat(pull);
  const zero = f32x4.splat(0);
  for (let entry = 0; entry < i32At(offsets, rules); entry++) {
    const point = i32At(targets, entry);
    setF32(diagonal, point, f32At(diagonal, point) + f32At(weights, entry) * f32At(weights, entry));
  }
  applyNormal(images, positions, points, offsets, targets, weights, rules);
  for (let i = 0; i < freeCount; i++) setVector(residuals, i, f32x4.neg(vectorAt(images, i32At(free, i))));

  let lastEnergy = zero;
  let goal = zero;
  for (let step = 0; step < MAX_STEPS; step++) {
    let energy = zero;
    for (let i = 0; i < freeCount; i++) {
      const point = i32At(free, i);
      const eased = f32x4.div(vectorAt(residuals, i), f32x4.splat(f32At(diagonal, point) + pull));
      setVector(images, point, eased);
      energy = addProduct(energy, vectorAt(residuals, i), eased);
    }
    if (step == 0) goal = f32x4.mul(energy, f32x4.splat(RESIDUAL_DROP));
    if (!v128.any_true(f32x4.gt(energy, goal))) break;
    const carry = ratio(energy, lastEnergy);
    lastEnergy = energy;
    for (let i = 0; i < freeCount; i++) {
      const point = i32At(free, i);
      setVector(directions, point, addProduct(vectorAt(images, point), carry, vectorAt(directions, point)));
    }

    applyNormal(images, directions, points, offsets, targets, weights, rules);
    let curvature = zero;
    for (let i = 0; i < freeCount; i++) {
      const point = i32At(free, i);
      setVector(images, point, addProduct(vectorAt(images, point), pulls, vectorAt(directions, point)));
      curvature = addProduct(curvature, vectorAt(directions, point), vectorAt(images, point));
    }
    const stride = ratio(energy, curvature);
    for (let i = 0; i < freeCount; i++) {
      const point = i32At(free, i);
      setVector(positions, point, addProduct(vectorAt(positions, point), stride, vectorAt(directions, point)));
      setVector(residuals, i, addProduct(vectorAt(residuals, i), f32x4.neg(stride), vectorAt(images, point)));
    }
  }
  releaseTo(mark);
}

/** out = Aᵀ·A·values */
function applyNormal(
  out: usize,
  values: usize,
  points: i32,
  offsets: usize,
  targets: usize,
  weights: usize,
  rules: i32,
): void {
  memory.fill(out, 0, usize(points) << 4);
  for (let rule = 0; rule < rules; rule++) {
    const first = usize(i32At(offsets, rule)) << 2;
    const end = usize(i32At(offsets, rule + 1)) << 2;
    let breach = f32x4.splat(0);
    for (let at = first; at < end; at += 4)
      breach = addProduct(breach, v128.load32_splat(weights + at), vectorAt(values, load<i32>(targets + at)));
    for (let at = first; at < end; at += 4) {
      const point = load<i32>(targets + at);
      setVector(out, point, addProduct(vectorAt(out, point), v128.load32_splat(weights + at), breach));
    }
  }
}
