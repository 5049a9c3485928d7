// What a receiver estimates from finitely many fades and noisy samples. Powers are in units of the noise power.
import { i32At, setVector, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { narrow, scaled, widen } from "./complex";
import { addMultiple, adjoint, cholesky, gram, multiply, rowOf, scaleRow } from "./complex-matrix";
import { nextBits, nextGamma, nextNormal, nextUniform, openStream } from "./random";
import { realRow } from "./real-matrix";

// Evenly spaced phases match a uniform phase in every moment below their number.
const PHASE_BITS = 10;
const PHASE_COUNT = 1 << PHASE_BITS;
const PHASORS = memory.data(PHASE_COUNT * 16, 16);
for (let i = 0; i < PHASE_COUNT; i++) {
  const angle = (2 * Math.PI * i) / PHASE_COUNT;
  setVector(PHASORS, i, f64x2(Math.cos(angle), Math.sin(angle)));
}

function nextPhasor(): v128 {
  return vectorAt(PHASORS, i32(nextBits() >> (64 - PHASE_BITS)));
}

/**
 * Writes `antennas` vectors for each point, whose Σ v·vᴴ is the sample covariance. With `fades` 0 the paths' phases
 * average out exactly. `powerKey` is shared by all stations, since they hear the same handset.
 */
export function sampleCovariances(
  out: usize,
  vectors: usize,
  offsets: usize,
  points: i32,
  antennas: i32,
  snapshots: f64,
  fades: i32,
  powerErrorDb: f64,
  powerKey: u32,
  noiseKey: u32,
): void {
  for (let point = 0; point < points; point++) {
    const mark = arenaTop();
    openStream(powerKey, point);
    const power = Math.pow(10, (powerErrorDb * nextNormal()) / 10);
    // Noise is drawn before the fades, so configurations with different paths meet the same noise.
    openStream(noiseKey, point);
    const noise = bartlettFactor(antennas, snapshots);
    const first = i32At(offsets, point);
    const paths = i32At(offsets, point + 1) - first;
    const root = signalCovariance(realRow(vectors, first, 2 * antennas), paths, antennas, fades, power);
    for (let i = 0; i < antennas; i++) {
      setVector(root, i * antennas + i, f64x2.add(vectorAt(root, i * antennas + i), f64x2(1, 0)));
    }
    cholesky(root, antennas);
    narrow(realRow(out, point * antennas, 2 * antennas), multiplyUpper(noise, root, antennas), antennas * antennas);
    releaseTo(mark);
  }
}

/** Upper triangular T, where Tᴴ·T is distributed as the sample covariance of white noise. */
function bartlettFactor(size: i32, snapshots: f64): usize {
  const factor = allocate(size * size * 16);
  for (let row = 0; row < size; row++) {
    setVector(factor, row * size + row, f64x2(Math.sqrt(nextGamma(snapshots - row) / snapshots), 0));
    for (let column = row + 1; column < size; column++) {
      setVector(factor, row * size + column, scaled(nextPhasor(), Math.sqrt(-Math.log(nextUniform()) / snapshots)));
    }
  }
  return factor;
}

/** power · the mean of hᴴ·h over the fades, where the row h is the sum of the paths under random phases. */
function signalCovariance(vectors: usize, paths: i32, antennas: i32, fades: i32, power: f64): usize {
  const covariance = allocateZeros(antennas * antennas * 16);
  if (paths == 0) return covariance;
  let rows = allocate(paths * antennas * 16);
  let count = paths;
  widen(rows, vectors, paths * antennas);
  if (fades > 0) {
    const phases = allocate(fades * paths * 16);
    for (let path = 0; path < paths; path++) {
      for (let fade = 0; fade < fades; fade++) setVector(phases, fade * paths + path, nextPhasor());
    }
    const channels = allocate(fades * antennas * 16);
    multiply(channels, phases, rows, fades, paths, antennas);
    rows = channels;
    count = fades;
  }
  const columns = allocate(count * antennas * 16);
  adjoint(columns, rows, count, antennas);
  gram(covariance, columns, antennas, count);
  scaleRow(covariance, power / max(fades, 1), antennas * antennas);
  return covariance;
}

function multiplyUpper(a: usize, b: usize, size: i32): usize {
  const out = allocateZeros(size * size * 16);
  for (let row = 0; row < size; row++) {
    for (let k = row; k < size; k++) {
      const skip = usize(k) << 4;
      addMultiple(rowOf(out, row, size) + skip, vectorAt(a, row * size + k), rowOf(b, k, size) + skip, size - k);
    }
  }
  return out;
}
