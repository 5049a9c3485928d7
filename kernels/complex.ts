// A complex number is one f64x2 vector: (re, im).

export function real(z: v128): f64 {
  return f64x2.extract_lane(z, 0);
}

export function imaginary(z: v128): f64 {
  return f64x2.extract_lane(z, 1);
}

export function swapParts(z: v128): v128 {
  return v128.shuffle<f64>(z, z, 1, 0);
}

export function conjugate(z: v128): v128 {
  return f64x2.mul(z, f64x2(1, -1));
}

export function timesJ(z: v128): v128 {
  return f64x2.mul(swapParts(z), f64x2(-1, 1));
}

export function scaled(z: v128, factor: f64): v128 {
  return f64x2.mul(z, f64x2.splat(factor));
}

export function product(a: v128, b: v128): v128 {
  return f64x2.add(scaled(b, real(a)), scaled(timesJ(b), imaginary(a)));
}

export function squaredMagnitude(z: v128): f64 {
  const squares = f64x2.mul(z, z);
  return real(squares) + imaginary(squares);
}

/** sum + a·b, lane by lane. */
export function addLanes(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** Σ x·conj(y), from the lane sums of x·y and of swap(x)·y. */
export function finishDot(straight: v128, crossed: v128): v128 {
  return f64x2(real(straight) + imaginary(straight), real(crossed) - imaginary(crossed));
}

/** Copies `count` complex numbers from f32 pairs to f64 pairs. */
export function widen(out: usize, source: usize, count: i32): void {
  for (let i: usize = 0; i < usize(count); i++) {
    v128.store(out + (i << 4), f64x2.promote_low_f32x4(v128.load64_zero(source + (i << 3))));
  }
}

/** Copies `count` complex numbers from f64 pairs to f32 pairs. */
export function narrow(out: usize, source: usize, count: i32): void {
  for (let i: usize = 0; i < usize(count); i++) {
    v128.store64_lane(out + (i << 3), f32x4.demote_f64x2_zero(v128.load(source + (i << 4))), 0);
  }
}
