// A curved wave at points of a panel, four at a time. Lengths are in wavelengths, in the panel's frame.
import { addProduct } from "./access";

// A wave is five f64: its source (x, y, z), and its bend b along x and y.
export const WAVE_BYTES = 40;

function addTerm(coefficient: f32, square: v128, rest: v128): v128 {
  return addProduct(f32x4.splat(coefficient), square, rest);
}

/**
 * Stores four real parts, then four imaginary ones, of (d₀/d)·√cos ψ·exp(−j2π(d − d₀ + bend²)). The source lies d₀
 * from the panel's centre and d from the point, and `excess` is d² − d₀². Returns d.
 */
export function storeWave(out: usize, centreDistance: v128, centreCosine: v128, excess: v128, bend: v128): v128 {
  // d − d₀ = (d² − d₀²) / (d + d₀) keeps its digits in single precision.
  const distance = f32x4.sqrt(addProduct(excess, centreDistance, centreDistance));
  const cycles = addProduct(f32x4.div(excess, f32x4.add(distance, centreDistance)), bend, bend);
  const nearness = f32x4.div(centreDistance, distance);
  const amplitude = f32x4.mul(nearness, f32x4.sqrt(f32x4.mul(centreCosine, nearness)));

  // Taylor series at half the angle, then the double-angle formulas.
  const half = f32x4.mul(f32x4.sub(f32x4.nearest(cycles), cycles), f32x4.splat(Mathf.PI));
  const square = f32x4.mul(half, half);
  let sine = addTerm(1.0 / 362880, square, f32x4.splat(-1.0 / 39916800));
  sine = addTerm(-1.0 / 6, square, addTerm(1.0 / 120, square, addTerm(-1.0 / 5040, square, sine)));
  sine = f32x4.mul(half, addTerm(1, square, sine));
  let cosine = addTerm(1.0 / 40320, square, f32x4.splat(-1.0 / 3628800));
  cosine = addTerm(-1.0 / 2, square, addTerm(1.0 / 24, square, addTerm(-1.0 / 720, square, cosine)));
  cosine = addTerm(1, square, cosine);
  const doubled = f32x4.mul(f32x4.add(amplitude, amplitude), sine);
  v128.store(out, f32x4.sub(amplitude, f32x4.mul(doubled, sine)));
  v128.store(out, f32x4.mul(doubled, cosine), 16);
  return distance;
}
