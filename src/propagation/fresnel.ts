import { type Complex, minus, over, plus, polar, scaled, squareRoot, times } from "../numeric/complex.js";
import type { Material } from "../scene/materials.js";

/** For the field across the plane of incidence (TE), and within it (TM). */
export interface Coefficients {
  readonly te: Complex;
  readonly tm: Complex;
}

const ONE: Complex = [1, 0];

/** Reflection off a slab, after ITU-R P.2040: the face's own Fresnel term and the echoes from its back. */
export function slabReflection(material: Material, cosIncidence: number, wavelengthM: number): Coefficients {
  const root = squareRoot(minus(material.permittivity, [1 - cosIncidence ** 2, 0]));
  const [phaseRad, loss] = scaled(root, (4 * Math.PI * material.thicknessM) / wavelengthM);
  const roundTrip = polar(Math.exp(loss), -phaseRad);
  const reflection = (term: Complex): Complex => {
    const face = over(minus(term, root), plus(term, root));
    return over(times(face, minus(ONE, roundTrip)), minus(ONE, times(times(face, face), roundTrip)));
  };
  return { te: reflection([cosIncidence, 0]), tm: reflection(scaled(material.permittivity, cosIncidence)) };
}
