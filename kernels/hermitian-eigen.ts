// Eigenvalues and eigenvectors of a Hermitian matrix: Householder reduction, then implicit QL.
import { f64At, setF64, setVector, vectorAt } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { addLanes, conjugate, imaginary, product, real, scaled, squaredMagnitude, swapParts } from "./complex";
import { addMultiple, dot, rowOf, rowTimesMatrix, scaleRow } from "./complex-matrix";

const RELATIVE_TOLERANCE = 1e-15;
const MAX_SWEEPS = 60;

/**
 * Finds A = Σ values[k]·eₖᴴ·eₖ, where eₖ is row k of `vectors`. The values come in no order, and A is destroyed.
 */
export function hermitianEigen(a: usize, size: i32, values: usize, vectors: usize): void {
  const mark = arenaTop();
  const subdiagonal = allocate(size * 16);
  const couplings = allocate(size * 8);
  tridiagonalise(a, size, subdiagonal, allocate(size * 16));
  multiplyReflectors(a, size, vectors);

  // A phase on each row makes the tridiagonal matrix real.
  let phase = f64x2(1, 0);
  for (let k = 0; k < size; k++) {
    setF64(values, k, real(vectorAt(a, k * size + k)));
    if (k == 0) continue;
    const below = vectorAt(subdiagonal, k);
    const magnitude = Math.sqrt(squaredMagnitude(below));
    setF64(couplings, k - 1, magnitude);
    if (magnitude > 0) phase = product(phase, scaled(conjugate(below), 1 / magnitude));
    const row = rowOf(vectors, k, size);
    for (let i = 0; i < size; i++) setVector(row, i, product(phase, vectorAt(row, i)));
  }
  diagonalise(values, couplings, size, vectors);
  releaseTo(mark);
}

/** Leaves in each row k, left of the diagonal, the u of its reflector I − uᴴ·u. */
function tridiagonalise(a: usize, size: i32, subdiagonal: usize, update: usize): void {
  for (let k = size - 1; k > 0; k--) {
    const u = rowOf(a, k, size);
    const norm = Math.sqrt(real(dot(u, u, k)));
    const last = vectorAt(u, k - 1);
    const lastMagnitude = Math.sqrt(squaredMagnitude(last));
    const shift = lastMagnitude > 0 ? scaled(last, norm / lastMagnitude) : f64x2(norm, 0);
    setVector(subdiagonal, k, f64x2.neg(shift));
    if (norm == 0) continue;
    setVector(u, k - 1, f64x2.add(last, shift));
    scaleRow(u, 1 / (Math.sqrt(norm) * Math.sqrt(norm + lastMagnitude)), k);

    rowTimesMatrix(update, u, a, k, k, size);
    addMultiple(update, f64x2(-0.5 * real(dot(update, u, k)), 0), u, k);
    subtractRankTwo(a, size, u, update, k);
  }
}

/** A −= uᴴ·q + qᴴ·u on the leading block. */
function subtractRankTwo(a: usize, size: i32, u: usize, q: usize, block: i32): void {
  for (let i = 0; i < block; i++) {
    const row = rowOf(a, i, size);
    const ui = vectorAt(u, i);
    const qi = vectorAt(q, i);
    const uRe = f64x2.splat(real(ui));
    const qRe = f64x2.splat(real(qi));
    const uIm = f64x2(imaginary(ui), -imaginary(ui));
    const qIm = f64x2(imaginary(qi), -imaginary(qi));
    let mirrored = a + (usize(i) << 4);
    for (let at: usize = 0; at <= usize(i) << 4; at += 16, mirrored += usize(size) << 4) {
      const uj = v128.load(u + at);
      const qj = v128.load(q + at);
      const change = addLanes(addLanes(addLanes(f64x2.mul(uRe, qj), uIm, swapParts(qj)), qRe, uj), qIm, swapParts(uj));
      const value = f64x2.sub(v128.load(row + at), change);
      v128.store(mirrored, conjugate(value));
      v128.store(row + at, value);
    }
  }
}

function multiplyReflectors(a: usize, size: i32, out: usize): void {
  memory.fill(out, 0, usize(size * size) << 4);
  for (let k = 0; k < size; k++) {
    const u = rowOf(a, k, size);
    for (let i = 0; i < k; i++) {
      const row = rowOf(out, i, size);
      addMultiple(row, f64x2.neg(dot(row, u, k)), u, k);
    }
    setVector(out, k * size + k, f64x2(1, 0));
  }
}

function rotateRows(upper: usize, length: i32, cosine: f64, sine: f64): void {
  const bytes = usize(length) << 4;
  const c = f64x2.splat(cosine);
  const s = f64x2.splat(sine);
  for (let at = upper; at < upper + bytes; at += 16) {
    const x = v128.load(at);
    const y = v128.load(at + bytes);
    v128.store(at, f64x2.sub(f64x2.mul(c, x), f64x2.mul(s, y)));
    v128.store(at + bytes, f64x2.add(f64x2.mul(s, x), f64x2.mul(c, y)));
  }
}

/** Drives the couplings of a real tridiagonal matrix to zero, turning the rows of `vectors` along. */
function diagonalise(diagonal: usize, couplings: usize, size: i32, vectors: usize): void {
  let norm = 0.0;
  for (let k = 0; k < size; k++) norm = max(norm, abs(f64At(diagonal, k)) + (k > 0 ? f64At(couplings, k - 1) : 0));
  const negligible = RELATIVE_TOLERANCE * norm;
  for (let first = 0; first < size; first++) {
    for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
      let last = first;
      while (last < size - 1 && abs(f64At(couplings, last)) > negligible) last++;
      if (last == first) break;
      chaseBulge(diagonal, couplings, first, last, vectors, size);
    }
  }
}

/** One QL sweep over rows `first` to `last`, with Wilkinson's shift. */
function chaseBulge(diagonal: usize, couplings: usize, first: i32, last: i32, vectors: usize, size: i32): void {
  const lead = f64At(couplings, first);
  const ratio = (f64At(diagonal, first + 1) - f64At(diagonal, first)) / (2 * lead);
  const shift = f64At(diagonal, first) - lead / (ratio + copysign(Math.sqrt(ratio * ratio + 1), ratio));
  let pivot = f64At(diagonal, last) - shift;
  let sine = 1.0;
  let cosine = 1.0;
  let moved = 0.0;
  for (let k = last - 1; k >= first; k--) {
    const bulge = sine * f64At(couplings, k);
    const kept = cosine * f64At(couplings, k);
    const radius = Math.sqrt(bulge * bulge + pivot * pivot);
    setF64(couplings, k + 1, radius);
    sine = radius > 0 ? bulge / radius : 0;
    cosine = radius > 0 ? pivot / radius : 1;
    const below = f64At(diagonal, k + 1) - moved;
    const turned = (f64At(diagonal, k) - below) * sine + 2 * cosine * kept;
    moved = sine * turned;
    setF64(diagonal, k + 1, below + moved);
    pivot = cosine * turned - kept;
    rotateRows(rowOf(vectors, k, size), size, cosine, sine);
  }
  setF64(diagonal, first, f64At(diagonal, first) - moved);
  setF64(couplings, first, pivot);
  setF64(couplings, last, 0);
}
