import { cos, sin } from "./elementary.js";

export type Complex = readonly [re: number, im: number];

export function complexAt(values: ArrayLike<number>, index: number): Complex {
  return [values[2 * index], values[2 * index + 1]];
}

export function plus(a: Complex, b: Complex): Complex {
  return [a[0] + b[0], a[1] + b[1]];
}

export function times(a: Complex, b: Complex): Complex {
  return [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
}

export function scaled(a: Complex, factor: number): Complex {
  return [a[0] * factor, a[1] * factor];
}

export function power(a: Complex): number {
  return a[0] * a[0] + a[1] * a[1];
}

/** magnitude·e^{j·phase} */
export function polar(magnitude: number, phaseRad: number): Complex {
  return [magnitude * cos(phaseRad), magnitude * sin(phaseRad)];
}
