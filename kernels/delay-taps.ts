// A short window of each sample's impulse response, placed on the mean delay of its power.
import { setF64, setVector } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { imaginary, product, real } from "./complex";
import { dot, multiply, rowOf } from "./complex-matrix";
import { complexRows } from "./spectra";

/**
 * From values [points, rows, antennas], which are subcarriers or else taps: outTaps [points, taps, antennas] (complex
 * f64), of which `lead` come before the mean delay, and that delay as a share of the whole span, in outDelays.
 */
export function windowTaps(
  outTaps: usize,
  outDelays: usize,
  values: usize,
  isDouble: bool,
  points: i32,
  rows: i32,
  antennas: i32,
  areSubcarriers: bool,
  taps: i32,
  lead: i32,
): void {
  for (let point = 0; point < points; point++) {
    const mark = arenaTop();
    const own = complexRows(values, isDouble, point * rows * antennas, rows * antennas);
    // The power-weighted mean of e^(j2π·delay) is also the correlation of neighbouring subcarriers.
    const turn = areSubcarriers
      ? dot(own, rowOf(own, 1, antennas), (rows - 1) * antennas)
      : meanTurn(own, rows, antennas);
    const delay = Math.atan2(imaginary(turn), real(turn)) / (2 * Math.PI);
    setF64(outDelays, point, delay);
    const firstTap = delay * rows - lead;
    const window = areSubcarriers ? inverseDft(firstTap, taps, rows) : selection(i32(Math.round(firstTap)), taps, rows);
    multiply(rowOf(outTaps, point, taps * antennas), window, own, taps, rows, antennas);
    releaseTo(mark);
  }
}

function phasor(turns: f64): v128 {
  return f64x2(Math.cos(2 * Math.PI * turns), Math.sin(2 * Math.PI * turns));
}

function meanTurn(response: usize, rows: i32, antennas: i32): v128 {
  let sum = f64x2.splat(0);
  for (let tap = 0; tap < rows; tap++) {
    const row = rowOf(response, tap, antennas);
    sum = f64x2.add(sum, product(dot(row, row, antennas), phasor(f64(tap) / rows)));
  }
  return sum;
}

function inverseDft(firstTap: f64, taps: i32, rows: i32): usize {
  const matrix = allocate(taps * rows * 16);
  for (let tap = 0; tap < taps; tap++) {
    const step = phasor((firstTap + tap) / rows);
    let value = f64x2(1 / f64(rows), 0);
    for (let row = 0; row < rows; row++, value = product(value, step)) setVector(matrix, tap * rows + row, value);
  }
  return matrix;
}

function selection(firstTap: i32, taps: i32, rows: i32): usize {
  const matrix = allocateZeros(taps * rows * 16);
  for (let tap = 0; tap < taps; tap++)
    setVector(matrix, tap * rows + ((firstTap + tap + 2 * rows) % rows), f64x2(1, 0));
  return matrix;
}
