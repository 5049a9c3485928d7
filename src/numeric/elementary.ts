// Math's own versions differ in the last bit between Node releases and browsers, and a chart amplifies that to decimetres.
import { kernels } from "./workspace.js";

export const sin = (x: number): number => kernels().sin(x);
export const cos = (x: number): number => kernels().cos(x);
export const asin = (x: number): number => kernels().asin(x);
export const exp = (x: number): number => kernels().exp(x);
export const log = (x: number): number => kernels().log(x);
export const log1p = (x: number): number => kernels().log1p(x);
export const log10 = (x: number): number => kernels().log10(x);
export const atan2 = (y: number, x: number): number => kernels().atan2(y, x);
/** In place of **, but for squares and powers of 2. */
export const pow = (base: number, exponent: number): number => kernels().pow(base, exponent);

export function hypot(...sides: number[]): number {
  let squares = 0;
  for (const side of sides) squares += side * side;
  return Math.sqrt(squares);
}
