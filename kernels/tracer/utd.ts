// Diffraction by a wedge: Kouyoumjian and Pathak's four terms, weighted for lossy faces. docs/model.md has the formula.
import { scaled, squaredMagnitude, timesJ } from "../complex";
import { blend, compose, diagonal, Jones, jones, launch, meetFace, turnedTo, Wave, wave } from "./jones";
import { polar } from "./slab";
import { addScaled, cross, dot, norm, normalise, scale, Vector } from "./vector";
import { materialOf, REFLECTION, wavelengthM, Wedge, world } from "./world";

/** F(x) = 2j√x·e^{jx}·∫ e^{−jt²} dt from √x on. Both of its series hold seven digits where they meet. */
function transition(x: f64): v128 {
  let term = f64x2(1, 0);
  let sum = term;
  if (x > 16) {
    for (let n = 1; n < 16 && squaredMagnitude(term) > 1e-16; n++) {
      term = scaled(timesJ(term), f64(2 * n - 1) / (2 * x));
      sum = f64x2.add(sum, term);
    }
    return sum;
  }
  for (let n = 1; squaredMagnitude(term) > 1e-22; n++) {
    term = scaled(timesJ(term), (2 * x) / f64(2 * n + 1));
    sum = f64x2.add(sum, term);
  }
  return f64x2.sub(polar(Math.sqrt(Math.PI * x), Math.PI / 4 + x), scaled(timesJ(sum), 2 * x));
}

// On a boundary itself the tracer blocks the direct ray and keeps the reflected one; each term must agree.
const ON_BOUNDARY_RAD = 1e-9;
const IN_SHADOW = -ON_BOUNDARY_RAD;
const IN_LIGHT = ON_BOUNDARY_RAD;

/** cot(angle / 2n)·F(2kL·sin²(ε/2)), where ε is how far the angle lies from the term's boundary. */
function boundaryTerm(angleRad: f64, openingRad: f64, kL: f64, onBoundary: f64): v128 {
  let offset = angleRad - 2 * openingRad * nearest(angleRad / (2 * openingRad));
  if (abs(offset) < ON_BOUNDARY_RAD) offset = onBoundary;
  const sine = Math.sin(offset / 2);
  return scaled(transition(2 * kL * sine * sine), 1 / Math.tan((offset * Math.PI) / (2 * openingRad)));
}

/** The angle of a direction about the edge, from face 0. Beyond the wedge's opening it points into the solid. */
export function angleAbout(wedge: Wedge, direction: Vector): f64 {
  const angle = Math.atan2(dot(direction, wedge.normal), dot(direction, wedge.tangent));
  return angle < 0 ? angle + 2 * Math.PI : angle;
}

function edgeAxis(wedge: Wedge, direction: Vector): Vector {
  return normalise(cross(wedge.axis, direction));
}

/** A face's reflection of a ray, between the edge-fixed bases of that ray and of its mirror image. */
function faceReflection(wedge: Wedge, direction: Vector, atFaceN: bool): Jones {
  const opening = wedge.axis.w;
  const normal = atFaceN
    ? addScaled(scale(wedge.normal, Math.cos(opening)), -Math.sin(opening), wedge.tangent)
    : wedge.normal;
  const material = materialOf(i32(atFaceN ? wedge.normal.w : wedge.tangent.w));
  const reflected = meetFace(launch(direction, edgeAxis(wedge, direction)), normal, material, REFLECTION);
  return turnedTo(reflected, edgeAxis(wedge, reflected.direction));
}

/** The same for the outgoing ray, run backwards. */
function reversedReflection(wedge: Wedge, outgoing: Vector, atFaceN: bool): Jones {
  const m = faceReflection(wedge, scale(outgoing, -1), atFaceN);
  return jones(m.a, f64x2.neg(m.c), f64x2.neg(m.b), m.d);
}

/** The four terms in the edge-fixed bases, without their common factor. */
function weighTerms(wedge: Wedge, incoming: Vector, outgoing: Vector, kL: f64): Jones {
  const opening = wedge.axis.w;
  const from = angleAbout(wedge, scale(incoming, -1));
  const to = angleAbout(wedge, outgoing);
  const d1 = boundaryTerm(Math.PI + (to - from), opening, kL, IN_SHADOW);
  const d2 = boundaryTerm(Math.PI - (to - from), opening, kL, IN_SHADOW);
  const d3 = boundaryTerm(Math.PI + (to + from), opening, kL, IN_LIGHT);
  const d4 = boundaryTerm(Math.PI - (to + from), opening, kL, IN_LIGHT);
  const one = f64x2(1, 0);
  if (world.sionnaWedges) {
    const identity = diagonal(one, one);
    const litZero = from <= Math.PI ? faceReflection(wedge, incoming, false) : identity;
    const litN = opening - from <= Math.PI ? faceReflection(wedge, incoming, true) : identity;
    return blend(f64x2.sub(d1, d4), litZero, f64x2.sub(d2, d3), litN);
  }
  // Luebbers: each face reflects as it would the ray that lies nearer to it, which keeps the link reciprocal.
  const atZero = from <= to ? faceReflection(wedge, incoming, false) : reversedReflection(wedge, outgoing, false);
  const atN = from <= to ? reversedReflection(wedge, outgoing, true) : faceReflection(wedge, incoming, true);
  // In a hollow corner, the first two terms end the rays that meet both faces.
  const straight =
    opening > Math.PI
      ? diagonal(f64x2.add(d1, d2), f64x2.add(d1, d2))
      : blend(d1, compose(atZero, atN), d2, compose(atN, atZero));
  return blend(one, straight, one, blend(d4, atZero, d3, atN));
}

/** The wave that leaves the edge, with all its spreading from the source on but the common 1 / (s′ + s). */
export function diffract(own: Wave, wedge: Wedge, outgoing: Vector, beforeM: f64, afterM: f64): Wave {
  const wavenumber = (2 * Math.PI) / wavelengthM;
  const sine = norm(cross(own.direction, wedge.axis));
  const reducedM = (beforeM * afterM) / (beforeM + afterM);
  const factor = polar(
    -Math.PI / (2 * wedge.axis.w * sine * Math.sqrt(2 * Math.PI * wavenumber * reducedM)),
    -Math.PI / 4,
  );

  const terms = weighTerms(wedge, own.direction, outgoing, wavenumber * reducedM * sine * sine);
  const matrix = compose(diagonal(factor, factor), compose(terms, turnedTo(own, edgeAxis(wedge, own.direction))));
  return wave(outgoing, edgeAxis(wedge, outgoing), matrix);
}
