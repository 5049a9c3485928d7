// Array access on raw addresses. The optimiser inlines all of these.

export function i32At(array: usize, index: i32): i32 {
  return load<i32>(array + (usize(index) << 2));
}

export function setI32(array: usize, index: i32, value: i32): void {
  store<i32>(array + (usize(index) << 2), value);
}

export function f32At(array: usize, index: i32): f32 {
  return load<f32>(array + (usize(index) << 2));
}

export function setF32(array: usize, index: i32, value: f32): void {
  store<f32>(array + (usize(index) << 2), value);
}

export function f64At(array: usize, index: i32): f64 {
  return load<f64>(array + (usize(index) << 3));
}

export function setF64(array: usize, index: i32, value: f64): void {
  store<f64>(array + (usize(index) << 3), value);
}

export function vectorAt(array: usize, index: i32): v128 {
  return v128.load(array + (usize(index) << 4));
}

export function setVector(array: usize, index: i32, value: v128): void {
  v128.store(array + (usize(index) << 4), value);
}

export function roundUp(value: i32, powerOfTwo: i32): i32 {
  return (value + powerOfTwo - 1) & -powerOfTwo;
}

/** sum + a·b in four f32 lanes. */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** sum + (a − b)² in four f32 lanes. */
export function addSquaredGap(sum: v128, a: v128, b: v128): v128 {
  const gap = f32x4.sub(a, b);
  return f32x4.add(sum, f32x4.mul(gap, gap));
}

export function sumLanes(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** a / b, and 0 in the lanes that have nothing left to solve. */
export function ratio(a: v128, b: v128): v128 {
  return v128.and(f32x4.div(a, b), f32x4.gt(b, f32x4.splat(1e-30)));
}
