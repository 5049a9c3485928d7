// The t-SNE objective, its gradient and one step down it. Positions are [points, 4], with unused coordinates 0.
import { addProduct, f32At, i32At, setVector, sumLanes, vectorAt } from "./access";
import { repel } from "./repulsion";

/** Eq. (12) for the free points, with the affinities exaggerated. Returns the denominator of Eq. (10). */
export function tsneGradient(
  gradient: usize,
  positions: usize,
  points: i32,
  spatial: bool,
  free: usize,
  freeCount: i32,
  offsets: usize,
  targets: usize,
  weights: usize,
  tree: usize,
  angle: f32,
  exaggeration: f32,
): f64 {
  const normaliser = repel(gradient, tree, positions, points, spatial, angle);
  const pushScale = f32x4.splat(f32(-4 / normaliser));
  const pullScale = f32x4.splat(4 * exaggeration);
  for (let i = 0; i < freeCount; i++) {
    const point = i32At(free, i);
    const pull = attract(positions, point, targets, weights, i32At(offsets, point), i32At(offsets, point + 1));
    setVector(gradient, point, addProduct(f32x4.mul(pushScale, vectorAt(gradient, point)), pullScale, pull));
  }
  return normaliser;
}

/** Σⱼ pᵢⱼ·(zᵢ − zⱼ) / (1 + ‖zᵢ − zⱼ‖²), four edges at a time. */
function attract(positions: usize, point: i32, targets: usize, weights: usize, first: i32, end: i32): v128 {
  const own = vectorAt(positions, point);
  const one = f32x4.splat(1);
  let sumX = f32x4.splat(0);
  let sumY = sumX;
  let sumZ = sumX;
  for (let at = usize(first) << 2; at < usize(end) << 2; at += 16) {
    const a = f32x4.sub(own, vectorAt(positions, load<i32>(targets + at)));
    const b = f32x4.sub(own, vectorAt(positions, load<i32>(targets + at, 4)));
    const c = f32x4.sub(own, vectorAt(positions, load<i32>(targets + at, 8)));
    const d = f32x4.sub(own, vectorAt(positions, load<i32>(targets + at, 12)));
    const front = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const back = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const dx = v128.shuffle<f64>(front, back, 0, 2);
    const dy = v128.shuffle<f64>(front, back, 1, 3);
    const dz = v128.shuffle<f64>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 2);
    const pull = f32x4.div(v128.load(weights + at), addProduct(addProduct(addProduct(one, dx, dx), dy, dy), dz, dz));
    sumX = addProduct(sumX, pull, dx);
    sumY = addProduct(sumY, pull, dy);
    sumZ = addProduct(sumZ, pull, dz);
  }
  return f32x4(sumLanes(sumX), sumLanes(sumY), sumLanes(sumZ), 0);
}

/** The Kullback-Leibler divergence of Eq. (11). */
export function tsneDivergence(
  positions: usize,
  points: i32,
  offsets: usize,
  targets: usize,
  weights: usize,
  normaliser: f64,
): f64 {
  let divergence = 0.0;
  for (let point = 0; point < points; point++) {
    for (let edge = i32At(offsets, point); edge < i32At(offsets, point + 1); edge++) {
      const gap = f32x4.sub(vectorAt(positions, point), vectorAt(positions, i32At(targets, edge)));
      const weight = f64(f32At(weights, edge));
      if (weight > 0) divergence += weight * Math.log(weight * normaliser * (1 + sumLanes(f32x4.mul(gap, gap))));
    }
  }
  return divergence;
}

/** Momentum descent. A coordinate's gain grows by 0.2 while it keeps its course, and shrinks by 0.8 when it turns. */
export function descend(
  positions: usize,
  velocities: usize,
  gains: usize,
  gradient: usize,
  free: usize,
  freeCount: i32,
  learningRate: f32,
  momentum: f32,
): void {
  for (let i = 0; i < freeCount; i++) {
    const point = i32At(free, i);
    const slope = vectorAt(gradient, point);
    const velocity = vectorAt(velocities, point);
    const onCourse = f32x4.lt(f32x4.mul(slope, velocity), f32x4.splat(0));
    const grown = f32x4.add(vectorAt(gains, point), f32x4.splat(0.2));
    const shrunk = f32x4.pmax(f32x4.mul(vectorAt(gains, point), f32x4.splat(0.8)), f32x4.splat(0.01));
    const gain = v128.bitselect(grown, shrunk, onCourse);
    const step = addProduct(
      f32x4.mul(velocity, f32x4.splat(momentum)),
      f32x4.mul(gain, f32x4.splat(-learningRate)),
      slope,
    );
    setVector(gains, point, gain);
    setVector(velocities, point, step);
    setVector(positions, point, f32x4.add(vectorAt(positions, point), step));
  }
}
