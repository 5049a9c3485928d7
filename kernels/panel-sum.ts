// The sum over a skin's elements in Eq. (4), with curved waves. Lengths are in wavelengths, in the panel's frame:
// x along its width, y up, z out of its face. A sheet is f32 [columns / 4, rows, (re, im), 4].
import { addProduct, f64At, roundUp, setF32, setVector, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { imaginary, narrow, product, real, widen } from "./complex";
import { addMultiple, adjoint, gram, multiply, rowOf } from "./complex-matrix";
import { hermitianEigen } from "./hermitian-eigen";
import { realRow } from "./real-matrix";
import { storeWave, WAVE_BYTES } from "./wave";

let columns = 0;
let rows = 0;
let pitch: f32 = 0;

export function usePanel(panelColumns: i32, panelRows: i32, pitchWavelengths: f32): void {
  columns = panelColumns;
  rows = panelRows;
  pitch = pitchWavelengths;
}

function sheetBytes(): i32 {
  return roundUp(columns, 4) * rows * 8;
}

/** Index of an element's real part in a sheet; its imaginary part lies 4 further. */
function sheetIndex(column: i32, row: i32): i32 {
  return ((column >> 2) * rows + row) * 8 + (column & 3);
}

/** The wave at every element. */
function spread(sheet: usize, wave: usize): void {
  const sourceX = f64At(wave, 0);
  const sourceY = f64At(wave, 1);
  const sourceZ = f64At(wave, 2);
  const bendY = f32(f64At(wave, 4));
  const distance = Math.sqrt(sourceX * sourceX + sourceY * sourceY + sourceZ * sourceZ);
  const centreDistance = f32x4.splat(f32(distance));
  const centreCosine = f32x4.splat(f32(max(sourceZ, 0) / distance));
  for (let column = 0; column < columns; column += 4) {
    const x = f32x4.mul(
      f32x4.add(f32x4.splat(f32(column) - f32(columns - 1) / 2), f32x4(0, 1, 2, 3)),
      f32x4.splat(pitch),
    );
    const xTerm = f32x4.mul(x, f32x4.sub(x, f32x4.splat(f32(2 * sourceX))));
    const xBend = f32x4.mul(x, f32x4.splat(f32(f64At(wave, 3))));
    for (let row = 0; row < rows; row++, sheet += 32) {
      const y = (f32(row) - f32(rows - 1) / 2) * pitch;
      const excess = f32x4.add(xTerm, f32x4.splat(y * (y - f32(2 * sourceY))));
      storeWave(sheet, centreDistance, centreCosine, excess, f32x4.add(xBend, f32x4.splat(y * bendY)));
    }
  }
}

/** Adds a source's wave, times each of two complex `gains`, to the two complex f64 rows [columns, rows] of `out`. */
export function addWave(out: usize, gains: usize, source: usize): void {
  const mark = arenaTop();
  const sheet = allocate(sheetBytes());
  const wave = allocate(columns * rows * 16);
  spread(sheet, source);
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      const at = sheet + (sheetIndex(column, row) << 2);
      setVector(wave, column * rows + row, f64x2(load<f32>(at), load<f32>(at, 16)));
    }
  }
  addMultiple(out, vectorAt(gains, 0), wave, columns * rows);
  addMultiple(rowOf(out, 1, columns * rows), vectorAt(gains, 1), wave, columns * rows);
  releaseTo(mark);
}

/**
 * Factors the skin-to-station matrix [ports, elements] as weightsᵀ·shapes, dropping the modes with less than
 * `negligibleShare` of its energy. Writes weights [modes, ports] and shapes [modes, elements]; returns their number.
 */
export function splitIntoModes(
  outWeights: usize,
  outShapes: usize,
  matrix: usize,
  ports: i32,
  negligibleShare: f64,
): i32 {
  const mark = arenaTop();
  const products = allocate(ports * ports * 16);
  const vectors = allocate(ports * ports * 16);
  const values = allocate(ports * 8);
  gram(products, matrix, ports, columns * rows);
  hermitianEigen(products, ports, values, vectors);
  let energy = 0.0;
  for (let k = 0; k < ports; k++) energy += f64At(values, k);
  let modes = 0;
  for (let k = 0; k < ports; k++) {
    if (f64At(values, k) <= negligibleShare * energy) continue;
    adjoint(rowOf(outWeights, modes, ports), rowOf(vectors, k, ports), 1, ports);
    multiply(rowOf(outShapes, modes++, columns * rows), rowOf(vectors, k, ports), matrix, 1, ports, columns * rows);
  }
  releaseTo(mark);
  return modes;
}

/** Each mode's shape times the meta-atoms' complex weights [columns, rows], as sheets. */
export function weighAtoms(shapes: usize, modes: i32, weights: usize): usize {
  const sheets = allocateZeros(modes * sheetBytes());
  for (let mode = 0; mode < modes; mode++) {
    const sheet = sheets + mode * sheetBytes();
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++) {
        const value = product(
          vectorAt(weights, column * rows + row),
          vectorAt(shapes, (mode * columns + column) * rows + row),
        );
        setF32(sheet, sheetIndex(column, row), f32(real(value)));
        setF32(sheet, sheetIndex(column, row) + 4, f32(imaginary(value)));
      }
    }
  }
  return sheets;
}

/** out [columns, modes] = Σ over the rows of wave·sheet. */
function sumRows(out: usize, wave: usize, sheets: usize, modes: i32): void {
  const zero = f32x4.splat(0);
  for (let mode = 0; mode < modes; mode++) {
    for (let column = 0, at = wave; column < columns; column += 4) {
      // prettier-ignore
      let reRe = zero, imIm = zero, reIm = zero, imRe = zero;
      for (const end = at + rows * 32; at < end; at += 32, sheets += 32) {
        const waveRe = v128.load(at);
        const waveIm = v128.load(at, 16);
        const sheetRe = v128.load(sheets);
        const sheetIm = v128.load(sheets, 16);
        reRe = addProduct(reRe, waveRe, sheetRe);
        imIm = addProduct(imIm, waveIm, sheetIm);
        reIm = addProduct(reIm, waveRe, sheetIm);
        imRe = addProduct(imRe, waveIm, sheetRe);
      }
      const re = f32x4.sub(reRe, imIm);
      const im = f32x4.add(reIm, imRe);
      setVector(out, column * modes + mode, f64x2.promote_low_f32x4(v128.shuffle<f32>(re, im, 0, 4, 0, 4)));
      setVector(out, (column + 1) * modes + mode, f64x2.promote_low_f32x4(v128.shuffle<f32>(re, im, 1, 5, 1, 5)));
      setVector(out, (column + 2) * modes + mode, f64x2.promote_low_f32x4(v128.shuffle<f32>(re, im, 2, 6, 2, 6)));
      setVector(out, (column + 3) * modes + mode, f64x2.promote_low_f32x4(v128.shuffle<f32>(re, im, 3, 7, 3, 7)));
    }
  }
}

/**
 * out [profiles, paths, antennas] (complex f32) for profiles that share `sheets` and differ in `columnPhasors`
 * [profiles, columns]. A path is a wave and two complex gains, one for each polarisation; `weights`
 * is [modes, antennas, polarisation]. With one profile, `known` may give each path the address of its modes' amplitudes
 * (complex f32), or 0.
 */
export function sumOverPanel(
  out: usize,
  sources: usize,
  gains: usize,
  paths: i32,
  weights: usize,
  sheets: usize,
  modes: i32,
  antennas: i32,
  columnPhasors: usize,
  profiles: i32,
  known: usize,
): void {
  const mark = arenaTop();
  const wave = allocate(sheetBytes());
  const columnSums = allocate(roundUp(columns, 4) * modes * 16);
  const amplitudes = allocate(profiles * modes * 16);
  const pathWeights = allocate(modes * antennas * 16);
  const signals = allocate(profiles * antennas * 16);
  for (let path = 0; path < paths; path++) {
    const ready = known ? load<usize>(known + (usize(path) << 2)) : 0;
    if (ready) widen(amplitudes, ready, modes);
    else {
      spread(wave, sources + path * WAVE_BYTES);
      sumRows(columnSums, wave, sheets, modes);
      multiply(amplitudes, columnPhasors, columnSums, profiles, columns, modes);
    }
    mixPolarisations(pathWeights, weights, modes * antennas, vectorAt(gains, 2 * path), vectorAt(gains, 2 * path + 1));
    multiply(signals, amplitudes, pathWeights, profiles, modes, antennas);
    for (let profile = 0; profile < profiles; profile++) {
      narrow(realRow(out, profile * paths + path, 2 * antennas), rowOf(signals, profile, antennas), antennas);
    }
  }
  releaseTo(mark);
}

function mixPolarisations(out: usize, pairs: usize, count: i32, first: v128, second: v128): void {
  for (let i = 0; i < count; i++) {
    setVector(out, i, f64x2.add(product(first, vectorAt(pairs, 2 * i)), product(second, vectorAt(pairs, 2 * i + 1))));
  }
}
