// The functions that each JavaScript engine rounds in its own way.

export function sin(x: f64): f64 {
  return Math.sin(x);
}

export function cos(x: f64): f64 {
  return Math.cos(x);
}

export function asin(x: f64): f64 {
  return Math.asin(x);
}

export function exp(x: f64): f64 {
  return Math.exp(x);
}

export function log(x: f64): f64 {
  return Math.log(x);
}

export function log1p(x: f64): f64 {
  return Math.log1p(x);
}

export function log10(x: f64): f64 {
  return Math.log10(x);
}

export function atan2(y: f64, x: f64): f64 {
  return Math.atan2(y, x);
}

export function pow(base: f64, exponent: f64): f64 {
  return Math.pow(base, exponent);
}
