// Which stretch of which wedge a beam lights.
import { i32At } from "../access";
import { allocateZeros } from "../arena";
import { LitPart } from "./beam";
import { take } from "./scratch";
import { dot, squaredGap, Vector } from "./vector";
import { Wedge, wedgeAt, world } from "./world";

/** Faces that meet within this share an edge. src/propagation/wedges.ts uses the same. */
export const JOINED_M = 1e-3;

/** Distances along the edge; shadows between `fromM` and `toM` are not told apart. */
@unmanaged
export class Stretch {
  fromM: f64;
  toM: f64;
  wedge: i32;
  next: Stretch | null;
}

/** For each wedge, its stretch while stretches are being collected. */
let slots: usize = 0;

export function prepareStretches(): void {
  slots = allocateZeros(world.wedgeCount * 4);
}

export function distanceAlong(wedge: Wedge, point: Vector): f64 {
  return dot(wedge.axis, point) - dot(wedge.axis, wedge.start);
}

export function squaredDistanceAcross(wedge: Wedge, point: Vector, alongM: f64): f64 {
  return max(0, squaredGap(point, wedge.start) - alongM * alongM);
}

/** An edge is lit where the corners of a lit part lie on it. */
export function litStretches(faces: LitPart | null, edgeOn: LitPart | null): Stretch | null {
  let stretches = widenByParts(null, edgeOn);
  for (let face = faces; face; face = face!.nextFace) stretches = widenByParts(stretches, face);
  for (let stretch = stretches; stretch; stretch = stretch!.next) store<usize>(slots + (stretch.wedge << 2), 0);
  return stretches;
}

function widenByParts(stretches: Stretch | null, parts: LitPart | null): Stretch | null {
  for (let part = parts; part; part = part!.next) {
    for (let i = i32At(world.wedgeOffsets, part.piece); i < i32At(world.wedgeOffsets, part.piece + 1); i++) {
      stretches = widen(stretches, i32At(world.pieceWedges, i), part);
    }
  }
  return stretches;
}

function widen(stretches: Stretch | null, index: i32, part: LitPart): Stretch | null {
  const wedge = wedgeAt(index);
  let stretch = changetype<Stretch | null>(load<usize>(slots + (index << 2)));
  for (let i = 0; i < part.polygon.count; i++) {
    const alongM = distanceAlong(wedge, part.polygon.at(i));
    if (squaredDistanceAcross(wedge, part.polygon.at(i), alongM) > 4 * JOINED_M * JOINED_M) continue;
    if (!stretch) {
      stretch = changetype<Stretch>(take(32));
      stretch.fromM = Infinity;
      stretch.toM = -Infinity;
      stretch.wedge = index;
      stretch.next = stretches;
      stretches = stretch;
      store<usize>(slots + (index << 2), changetype<usize>(stretch));
    }
    stretch.fromM = min(stretch.fromM, alongM - JOINED_M);
    stretch.toM = max(stretch.toM, alongM + JOINED_M);
  }
  return stretches;
}
