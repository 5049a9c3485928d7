// Reflection and transmission of a slab, after ITU-R P.2040: the face's own Fresnel term and the echoes from its back.
import { conjugate, imaginary, product, real, scaled, squaredMagnitude } from "../complex";
import { Material, TRANSMISSION, wavelengthM } from "./world";

/** From the last `slabCoefficients`: for the field across the plane of incidence, and within it. */
export let te: v128 = f64x2(0, 0);
export let tm: v128 = f64x2(0, 0);

function quotient(a: v128, b: v128): v128 {
  return scaled(product(a, conjugate(b)), 1 / squaredMagnitude(b));
}

export function polar(magnitude: f64, phaseRad: f64): v128 {
  NativeMath.sincos(phaseRad);
  return f64x2(magnitude * NativeMath.sincos_cos, magnitude * NativeMath.sincos_sin);
}

/** `kind` is TRANSMISSION, or anything else for the whole reflection, before any of it scatters. */
export function slabCoefficients(material: Material, cosIncidence: f64, kind: i32): void {
  const permittivity = f64x2(material.permittivityRe, material.permittivityIm);
  const radicand = f64x2.sub(permittivity, f64x2(1 - cosIncidence * cosIncidence, 0));
  const rootRe = Math.sqrt(max(1e-30, (Math.sqrt(squaredMagnitude(radicand)) + real(radicand)) / 2));
  const root = f64x2(rootRe, imaginary(radicand) / (2 * rootRe));
  const depth = scaled(root, (2 * Math.PI * material.thicknessM) / wavelengthM);
  const crossing = imaginary(depth) > -40 ? polar(Math.exp(imaginary(depth)), -real(depth)) : f64x2(0, 0);
  te = withEchoes(f64x2(cosIncidence, 0), root, crossing, kind);
  tm = withEchoes(scaled(permittivity, cosIncidence), root, crossing, kind);
}

function withEchoes(term: v128, root: v128, crossing: v128, kind: i32): v128 {
  const one = f64x2(1, 0);
  const face = quotient(f64x2.sub(term, root), f64x2.add(term, root));
  const faceSquared = product(face, face);
  const roundTrip = product(crossing, crossing);
  const first =
    kind == TRANSMISSION ? product(f64x2.sub(one, faceSquared), crossing) : product(face, f64x2.sub(one, roundTrip));
  return quotient(first, f64x2.sub(one, product(faceSquared, roundTrip)));
}

/** The share of a reflection's amplitude that stays specular. */
export function specularShare(material: Material): f64 {
  return Math.sqrt(1 - material.scattering * material.scattering);
}
