// SplitMix64 streams. A stream is named by a key and an index, so no draw depends on the order of the work.
import { setF64 } from "./access";

let state: u64 = 0;

export function nextBits(): u64 {
  state += 0x9e3779b97f4a7c15;
  let bits = state;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

export function openStream(key: u32, index: u32): void {
  state = (u64(key) << 32) | u64(index);
  state = nextBits();
}

export function deriveKey(key: u32, label: u32): u32 {
  openStream(key, label);
  return u32(nextBits() >> 32);
}

/** Uniform on (0, 1), ends excluded. */
export function nextUniform(): f64 {
  return (f64(i64(nextBits() >> 12)) + 0.5) / 4503599627370496.0;
}

export function nextNormal(): f64 {
  return Math.sqrt(-2 * Math.log(nextUniform())) * Math.cos(2 * Math.PI * nextUniform());
}

/** Gamma(shape, 1) for shape ≥ 1, by Marsaglia and Tsang's rejection method. */
export function nextGamma(shape: f64): f64 {
  const mode = shape - 1.0 / 3.0;
  let cube: f64, normal: f64;
  do {
    normal = nextNormal();
    const root = 1 + normal / Math.sqrt(9 * mode);
    cube = root * root * root;
  } while (cube <= 0 || Math.log(nextUniform()) >= 0.5 * normal * normal + mode * (1 - cube + Math.log(cube)));
  return mode * cube;
}

export function fillUniform(out: usize, count: i32, key: u32): void {
  openStream(key, 0);
  for (let i = 0; i < count; i++) setF64(out, i, nextUniform());
}

export function fillNormal(out: usize, count: i32, key: u32): void {
  openStream(key, 0);
  for (let i = 0; i < count; i++) setF64(out, i, nextNormal());
}
