// A dense layer and Adam. A layer's parameters are its weights [inputs, outputs], then its biases [outputs].
// Inputs and outputs are multiples of 8.
import { addProduct, setVector, vectorAt } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { blendRows, multiplyReal, realRow, transposeReal } from "./real-matrix";

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;

/** out [rows, outputs] = x [rows, inputs] · weights + biases, with negative values cut to 0 if `rectified`. */
export function layerForward(
  out: usize,
  x: usize,
  parameters: usize,
  rows: i32,
  inputs: i32,
  outputs: i32,
  rectified: bool,
): void {
  multiplyReal(out, x, parameters, rows, inputs, outputs);
  const biases = realRow(parameters, inputs, outputs);
  const floor = f32x4.splat(rectified ? 0 : f32.NEGATIVE_INFINITY);
  for (let row = 0; row < rows; row++) {
    const own = realRow(out, row, outputs);
    for (let i = 0; i < outputs >> 2; i++) {
      setVector(own, i, f32x4.pmax(f32x4.add(vectorAt(own, i), vectorAt(biases, i)), floor));
    }
  }
}

/** The gradient of a layer's parameters, from the loss's `slopes` [rows, outputs] before any cut. */
export function layerGradient(gradient: usize, x: usize, slopes: usize, rows: i32, inputs: i32, outputs: i32): void {
  const mark = arenaTop();
  const transposed = allocate(rows * inputs * 4);
  transposeReal(transposed, x, rows, inputs);
  multiplyReal(gradient, transposed, slopes, inputs, rows, outputs);
  const biases = realRow(gradient, inputs, outputs);
  memory.fill(biases, 0, outputs * 4);
  for (let row = 0; row < rows; row++) blendRows(biases, 1, realRow(slopes, row, outputs), 1, outputs);
  releaseTo(mark);
}

/** Replaces a layer's inputs x by the loss's slopes along them. `rectified` says that the layer before cut them. */
export function layerBackward(
  x: usize,
  slopes: usize,
  parameters: usize,
  rows: i32,
  inputs: i32,
  outputs: i32,
  rectified: bool,
): void {
  const mark = arenaTop();
  const transposed = allocate(inputs * outputs * 4);
  const passed = allocate(rows * inputs * 4);
  transposeReal(transposed, parameters, inputs, outputs);
  multiplyReal(passed, slopes, transposed, rows, outputs, inputs);
  const floor = f32x4.splat(rectified ? 0 : f32.NEGATIVE_INFINITY);
  for (let i = 0; i < (rows * inputs) >> 2; i++) {
    setVector(x, i, v128.and(vectorAt(passed, i), f32x4.gt(vectorAt(x, i), floor)));
  }
  releaseTo(mark);
}

/** Step number `step`, from 1. `moments` is [count / 4, 2, 4], and starts as zeros. */
export function adamStep(parameters: usize, gradient: usize, moments: usize, count: i32, rate: f32, step: i32): void {
  const correction = Mathf.sqrt(1 - Mathf.pow(SECOND_DECAY, f32(step))) / (1 - Mathf.pow(FIRST_DECAY, f32(step)));
  const stride = f32x4.splat(-rate * correction);
  for (let i = 0; i < count >> 2; i++) {
    // The offset keeps the moments of idle units from decaying into subnormal numbers, which are slow.
    const slope = f32x4.add(vectorAt(gradient, i), f32x4.splat(1e-15));
    const first = decayed(vectorAt(moments, 2 * i), slope, FIRST_DECAY);
    const second = decayed(vectorAt(moments, 2 * i + 1), f32x4.mul(slope, slope), SECOND_DECAY);
    setVector(moments, 2 * i, first);
    setVector(moments, 2 * i + 1, second);
    const direction = f32x4.div(first, f32x4.add(f32x4.sqrt(second), f32x4.splat(1e-8)));
    setVector(parameters, i, addProduct(vectorAt(parameters, i), stride, direction));
  }
}

function decayed(mean: v128, fresh: v128, decay: f32): v128 {
  return addProduct(mean, f32x4.splat(1 - decay), f32x4.sub(fresh, mean));
}
