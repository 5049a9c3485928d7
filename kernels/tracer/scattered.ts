// Diffuse paths, source → face → target, with a Lambertian pattern. What the target sees is cut into patches that
// look small from both ends, and each patch is one path.
import { i32At } from "../access";
import { LitPart } from "./beam";
import { compose, diagonal, launch, meetFace, thetaAxis, turnedTo, wave } from "./jones";
import { isBlocked, materialAt } from "./occlusion";
import { recordPath, stopAt } from "./route";
import { dropTo, scratchTop } from "./scratch";
import {
  copyVector,
  cross,
  dot,
  heightAbove,
  interpolate,
  norm,
  normalise,
  squaredGap,
  subtract,
  Vector,
  vector,
} from "./vector";
import { facePlane, materialOf, SCATTERING, world } from "./world";

const PATCH_ANGLE_RAD = 0.35;
const SMALLEST_PATCH_M = 0.01;

export function scatterFrom(head: usize, source: Vector, target: Vector, faces: LitPart | null): void {
  for (let first = faces; first; first = first!.nextFace) {
    const face = i32At(world.pieceFaces, first.piece);
    if (
      materialOf(face).scattering == 0 ||
      heightAbove(facePlane(face), source) * heightAbove(facePlane(face), target) <= 0
    )
      continue;
    for (let part: LitPart | null = first; part; part = part.next) {
      const polygon = part.polygon;
      for (let i = 2; i < polygon.count; i++)
        divide(head, source, target, face, polygon.at(0), polygon.at(i - 1), polygon.at(i));
    }
  }
}

function between(a: Vector, b: Vector, share: f64): Vector {
  return interpolate(vector(0, 0, 0), a, b, share);
}

/** Halves the triangle's longest side until it is small enough. */
function divide(head: usize, source: Vector, target: Vector, face: i32, a: Vector, b: Vector, c: Vector): void {
  const longest = squaredGap(a, b);
  if (longest < max(squaredGap(b, c), squaredGap(c, a))) {
    divide(head, source, target, face, b, c, a);
    return;
  }
  const mark = scratchTop();
  const middle = between(a, b, 0.5);
  const centre = between(middle, c, 1.0 / 3);
  const allowed = PATCH_ANGLE_RAD * PATCH_ANGLE_RAD * min(squaredGap(centre, source), squaredGap(centre, target));
  if (longest > max(allowed, SMALLEST_PATCH_M * SMALLEST_PATCH_M)) {
    divide(head, source, target, face, a, middle, c);
    divide(head, source, target, face, middle, b, c);
  } else if (!isBlocked(centre, source)) {
    recordPatch(head, source, target, face, centre, norm(cross(subtract(b, a), subtract(c, a))) / 2);
  }
  dropTo(mark);
}

function recordPatch(head: usize, source: Vector, target: Vector, face: i32, centre: Vector, areaM2: f64): void {
  const plane = facePlane(face);
  const departure = normalise(subtract(centre, source));
  const outgoing = normalise(subtract(target, centre));
  const beforeM = Math.sqrt(squaredGap(centre, source));
  const afterM = Math.sqrt(squaredGap(centre, target));
  const pattern = abs(dot(departure, plane) * dot(outgoing, plane)) / Math.PI;
  const spreading = f64x2((Math.sqrt(pattern * areaM2) * (beforeM + afterM)) / (beforeM * afterM), 0);
  // The scattered wave keeps the θ̂ and φ̂ components of the reflected one.
  const mirrored = meetFace(launch(departure, thetaAxis(departure)), plane, materialAt(face, centre), SCATTERING);
  const matrix = compose(diagonal(spreading, spreading), turnedTo(mirrored, thetaAxis(mirrored.direction)));
  copyVector(stopAt(0), centre);
  stopAt(0).w = SCATTERING;
  recordPath(head, 1, beforeM + afterM, departure, vector(0, 0, 0), wave(outgoing, thetaAxis(outgoing), matrix));
}
