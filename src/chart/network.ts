// A multilayer perceptron with rectified hidden layers, trained by Adam.
import { pairs, sum } from "d3-array";
import { normalDraws } from "../numeric/random.js";
import { KernelArray, kernels } from "../numeric/workspace.js";

/** The kernels take rows of a multiple of 8 values. */
export function paddedWidth(width: number): number {
  return 8 * Math.ceil(width / 8);
}

/** It lives in the kernels' memory, so make and use it inside one `inWorkspace`. */
export class Network {
  /** Layer after layer: weights [inputs, outputs], then biases. */
  readonly parameters: KernelArray<Float32Array>;
  readonly gradient: KernelArray<Float32Array>;
  private readonly moments: KernelArray<Float32Array>;
  /** What enters each layer, and what leaves the last. Going backward overwrites them with the loss's slopes. */
  private readonly signals: KernelArray<Float32Array>[];
  private readonly layers: { inputs: number; outputs: number; first: number }[];
  private steps = 0;

  /** `widths` runs from the input to the output, all multiples of 8. Every pass takes a batch of `rows`. */
  constructor(
    widths: readonly number[],
    readonly rows: number,
    key: number,
  ) {
    const sizes = pairs(widths, (inputs, outputs) => (inputs + 1) * outputs);
    this.layers = pairs(widths).map(([inputs, outputs], i) => ({ inputs, outputs, first: sum(sizes.slice(0, i)) }));
    const start = new Float32Array(normalDraws(sum(sizes), key));
    this.layers.forEach(({ inputs, outputs, first }, layer) => {
      // He's scale keeps the signal's size through rectifiers. The output starts small.
      const scale = Math.sqrt((layer < sizes.length - 1 ? 2 : 0.1) / inputs);
      for (let i = 0; i < sizes[layer]; i++) start[first + i] *= i < inputs * outputs ? scale : 0.1 * scale;
    });
    this.parameters = KernelArray.of(start);
    this.gradient = new KernelArray(Float32Array, start.length);
    this.moments = KernelArray.of(new Float32Array(2 * start.length));
    this.signals = widths.map((width) => new KernelArray(Float32Array, rows * width));
  }

  /** [rows, inputs] to [rows, outputs]. */
  forward(batch: Float32Array): Float32Array {
    this.signals[0].view().set(batch);
    this.layers.forEach(({ inputs, outputs, first }, layer) => {
      const [from, to] = [this.signals[layer].address, this.signals[layer + 1].address];
      const rectified = layer < this.layers.length - 1;
      kernels().layerForward(to, from, this.parameters.addressOf(first), this.rows, inputs, outputs, rectified);
    });
    return this.signals.at(-1)!.copy();
  }

  /** Sets the gradient from the loss's slopes along the last pass's outputs. */
  backward(slopes: Float32Array): void {
    this.signals.at(-1)!.view().set(slopes);
    for (let layer = this.layers.length - 1; layer >= 0; layer--) {
      const { inputs, outputs, first } = this.layers[layer];
      const [from, to] = [this.signals[layer].address, this.signals[layer + 1].address];
      kernels().layerGradient(this.gradient.addressOf(first), from, to, this.rows, inputs, outputs);
      if (layer > 0) this.passBack(layer);
    }
  }

  /** After `backward`, the loss's slopes along the inputs. */
  inputSlopes(): Float32Array {
    this.passBack(0);
    return this.signals[0].copy();
  }

  descend(rate: number): void {
    const { parameters, gradient, moments } = this;
    kernels().adamStep(parameters.address, gradient.address, moments.address, parameters.length, rate, ++this.steps);
  }

  private passBack(layer: number): void {
    const { inputs, outputs, first } = this.layers[layer];
    const [from, to] = [this.signals[layer].address, this.signals[layer + 1].address];
    kernels().layerBackward(from, to, this.parameters.addressOf(first), this.rows, inputs, outputs, layer > 0);
  }
}
