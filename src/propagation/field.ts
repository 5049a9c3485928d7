// Carries both polarisations along a path.
import { type Complex, plus, scaled, times } from "../numeric/complex.js";
import { cross, dot, norm, reflect, scale, sphericalBasis, type Vec3 } from "../numeric/vec3.js";
import type { Material } from "../scene/materials.js";
import { slabReflection } from "./fresnel.js";

/** A 2 × 2 matrix, row by row. */
export type Jones = readonly [Complex, Complex, Complex, Complex];

/** A wave's travel so far: `jones` takes the source's (θ̂, φ̂) components to those along `basis`. */
export interface Wave {
  readonly direction: Vec3;
  readonly basis: readonly [Vec3, Vec3];
  readonly jones: Jones;
}

export function launch(direction: Vec3): Wave {
  // prettier-ignore
  return { direction, basis: sphericalBasis(direction), jones: [[1, 0], [0, 0], [0, 0], [1, 0]] };
}

/** The wave's matrix in another basis across its direction. */
function inBasis({ basis, jones }: Wave, target: readonly [Vec3, Vec3]): Jones {
  const entry = (row: number, column: number): Complex =>
    plus(scaled(jones[column], dot(target[row], basis[0])), scaled(jones[2 + column], dot(target[row], basis[1])));
  return [entry(0, 0), entry(0, 1), entry(1, 0), entry(1, 1)];
}

export function reflectWave(wave: Wave, normal: Vec3, material: Material, wavelengthM: number): Wave {
  const across = cross(wave.direction, normal);
  // At normal incidence any direction across the ray serves as TE.
  const teAxis = norm(across) > 1e-9 ? scale(across, 1 / norm(across)) : wave.basis[0];
  const incident = inBasis(wave, [teAxis, cross(teAxis, wave.direction)]);
  const { te, tm } = slabReflection(material, Math.abs(dot(wave.direction, normal)), wavelengthM);
  const direction = reflect(wave.direction, normal);
  return {
    direction,
    basis: [teAxis, cross(teAxis, direction)],
    jones: [times(te, incident[0]), times(te, incident[1]), times(tm, incident[2]), times(tm, incident[3])],
  };
}

/** The matrix in the (θ̂, φ̂) of the direction in which the receiver looks. */
export function receive(wave: Wave): Jones {
  return inBasis(wave, sphericalBasis(scale(wave.direction, -1)));
}
