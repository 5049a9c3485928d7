import { plus, power, scaled, times } from "../../src/numeric/complex.js";

export const minus = (a, b) => plus(a, scaled(b, -1));

export const over = (a, b) => scaled(times(a, [b[0], -b[1]]), 1 / power(b));
