// Polarisation: complex 2 × 2 matrices between real bases across a ray.
import { product, scaled } from "../complex";
import { take } from "./scratch";
import { slabCoefficients, specularShare, te, tm } from "./slab";
import { cross, dot, norm, reflect, scale, Vector, vector } from "./vector";
import { Material, REFLECTION, TRANSMISSION } from "./world";

@unmanaged
export class Jones {
  a: v128;
  b: v128;
  c: v128;
  d: v128;
}

/** [[a, b], [c, d]] */
export function jones(a: v128, b: v128, c: v128, d: v128): Jones {
  const out = changetype<Jones>(take(64));
  out.a = a;
  out.b = b;
  out.c = c;
  out.d = d;
  return out;
}

export function diagonal(first: v128, second: v128): Jones {
  return jones(first, f64x2(0, 0), f64x2(0, 0), second);
}

function sumOfProducts(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.add(product(a, b), product(c, d));
}

/** left·right */
export function compose(left: Jones, right: Jones): Jones {
  return jones(
    sumOfProducts(left.a, right.a, left.b, right.c),
    sumOfProducts(left.a, right.b, left.b, right.d),
    sumOfProducts(left.c, right.a, left.d, right.c),
    sumOfProducts(left.c, right.b, left.d, right.d),
  );
}

/** p·first + q·second */
export function blend(p: v128, first: Jones, q: v128, second: Jones): Jones {
  return jones(
    sumOfProducts(p, first.a, q, second.a),
    sumOfProducts(p, first.b, q, second.b),
    sumOfProducts(p, first.c, q, second.c),
    sumOfProducts(p, first.d, q, second.d),
  );
}

/**
 * A wave on its way. Its basis is (`axis`, `direction` × `axis`), and `matrix` takes the components that it set out
 * with to those.
 */
@unmanaged
export class Wave {
  direction!: Vector;
  axis!: Vector;
  matrix!: Jones;
}

export function wave(direction: Vector, axis: Vector, matrix: Jones): Wave {
  const out = changetype<Wave>(take(16));
  out.direction = direction;
  out.axis = axis;
  out.matrix = matrix;
  return out;
}

export function launch(direction: Vector, axis: Vector): Wave {
  return wave(direction, axis, diagonal(f64x2(1, 0), f64x2(1, 0)));
}

/** The wave's matrix in the basis that starts with another axis. */
export function turnedTo(own: Wave, axis: Vector): Jones {
  const cosine = dot(axis, own.axis);
  const sine = dot(axis, cross(own.direction, own.axis));
  const m = own.matrix;
  return jones(
    f64x2.add(scaled(m.a, cosine), scaled(m.c, sine)),
    f64x2.add(scaled(m.b, cosine), scaled(m.d, sine)),
    f64x2.sub(scaled(m.c, cosine), scaled(m.a, sine)),
    f64x2.sub(scaled(m.d, cosine), scaled(m.b, sine)),
  );
}

/** θ̂, which points towards the nadir. The second axis is then φ̂. */
export function thetaAxis(direction: Vector): Vector {
  const level = Math.sqrt(direction.x * direction.x + direction.y * direction.y);
  return cross(level > 1e-12 ? vector(-direction.y / level, direction.x / level, 0) : vector(0, 1, 0), direction);
}

/** After a face. Scattering gives the reflected wave, scaled by the share of it that scatters. */
export function meetFace(own: Wave, plane: Vector, material: Material, kind: i32): Wave {
  const across = cross(own.direction, plane);
  // At normal incidence any direction across the ray serves as TE.
  const teAxis = norm(across) > 1e-9 ? scale(across, 1 / norm(across)) : own.axis;
  slabCoefficients(material, abs(dot(own.direction, plane)), kind);
  const share = kind == TRANSMISSION ? 1 : kind == REFLECTION ? specularShare(material) : material.scattering;
  const matrix = compose(diagonal(scaled(te, share), scaled(tm, share)), turnedTo(own, teAxis));
  return wave(kind == TRANSMISSION ? own.direction : reflect(own.direction, plane), teAxis, matrix);
}
