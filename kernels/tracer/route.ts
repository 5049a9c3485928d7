// One path at a time: its exact points by the image method, its check against the scene, and its record.
import { setF64 } from "../access";
import { allocate } from "../arena";
import { scaled } from "../complex";
import { Beam } from "./beam";
import { launch, meetFace, thetaAxis, turnedTo, Wave } from "./jones";
import { faceHolds, isBlocked, materialAt } from "./occlusion";
import {
  heightAbove,
  interpolate,
  normalise,
  ON_PLANE_M,
  reflect,
  scale,
  squaredGap,
  vector,
  subtract,
  Vector,
  VECTOR_BYTES,
  vectorIn,
} from "./vector";
import { facePlane, REFLECTION, wavelengthM } from "./world";

const MOST_STOPS = 16;
const STOPS = memory.data(MOST_STOPS * VECTOR_BYTES, 16);

/** The current path's interactions, from the source on; w is the kind. */
export function stopAt(index: i32): Vector {
  return vectorIn(STOPS, index);
}

/**
 * Follows the ray from a point back to the beam's origin, and sets the stops `first`, `first + step`, … on the way.
 * False if it misses a face.
 */
export function placeStops(beam: Beam, point: Vector, first: i32, step: i32): bool {
  let from = point;
  for (let index = first; beam.depth > 0; beam = changetype<Beam>(beam.parent), index += step) {
    const plane = facePlane(beam.face);
    const behind = heightAbove(plane, beam.apex);
    const ahead = heightAbove(plane, from) * -Math.sign(behind);
    // A corner's two reflections may share a point, but an end that lies on a face has no reflection in it.
    if (ahead < (index == first ? 10 * ON_PLANE_M : -ON_PLANE_M)) return false;
    from = interpolate(stopAt(index), from, beam.apex, ahead / (ahead + abs(behind)));
    from.w = beam.kind;
    if (!faceHolds(beam.face, from)) return false;
  }
  return true;
}

/** Whether nothing blocks the legs that `placeStops` laid out. */
export function legsAreClear(beam: Beam, point: Vector, first: i32, step: i32): bool {
  for (let index = first; beam.depth > 0; beam = changetype<Beam>(beam.parent), index += step) {
    if (isBlocked(point, stopAt(index))) return false;
    point = stopAt(index);
  }
  return !isBlocked(point, beam.apex);
}

export function originOf(beam: Beam): Vector {
  return beam.depth > 0 ? originOf(changetype<Beam>(beam.parent)) : beam.apex;
}

const SAME_STOP_M = 1e-6;
const TURN_CUT_M = 1e-4;

/** A point a little way from a stop, towards the next one that lies elsewhere, or the path's `end`. */
function beside(index: i32, step: i32, depth: i32, end: Vector): Vector {
  const stop = stopAt(index);
  do index += step;
  while (index >= 0 && index < depth && squaredGap(stopAt(index), stop) < SAME_STOP_M * SAME_STOP_M);
  const next = index >= 0 && index < depth ? stopAt(index) : end;
  return interpolate(vector(0, 0, 0), stop, next, min(0.5, TURN_CUT_M / Math.sqrt(squaredGap(stop, next))));
}

/** A reflection on the very foot of a wall has both legs end on that wall, so only a cut across the turn meets it. */
export function turnsAreClear(source: Vector, depth: i32, target: Vector): bool {
  for (let index = 0; index < depth; index++) {
    if (stopAt(index).w == REFLECTION && isBlocked(beside(index, -1, depth, source), beside(index, 1, depth, target)))
      return false;
  }
  return true;
}

/** A direction within the beam, as it was before any of the beam's mirrors. */
export function unmirrored(beam: Beam, direction: Vector): Vector {
  for (; beam.depth > 0; beam = changetype<Beam>(beam.parent)) {
    if (beam.kind == REFLECTION) direction = reflect(direction, facePlane(beam.face));
  }
  return direction;
}

/** Where the origin aims to reach a point through the beam. Legs give no directions, since one may have no length. */
export function aimAt(beam: Beam, point: Vector): Vector {
  return unmirrored(beam, normalise(subtract(point, beam.apex)));
}

/** The source's (θ̂, φ̂) wave, after the faces of its beam. */
export function waveThrough(beam: Beam, departure: Vector): Wave {
  if (beam.depth == 0) return launch(departure, thetaAxis(departure));
  return meetFace(
    waveThrough(changetype<Beam>(beam.parent), departure),
    facePlane(beam.face),
    materialAt(beam.face, stopAt(beam.depth - 1)),
    beam.kind,
  );
}

function setVector3(record: usize, index: i32, value: Vector): void {
  setF64(record, index, value.x);
  setF64(record, index + 1, value.y);
  setF64(record, index + 2, value.z);
}

/**
 * Puts the current path at the head of a list. A record is f64: the next record's address, the length, the depth,
 * departure, arrival and bend [3 each], the gains [2, 2, (re, im)], and the stops [depth, (x, y, z, kind)].
 */
export function recordPath(
  head: usize,
  depth: i32,
  lengthM: f64,
  departure: Vector,
  bend: Vector,
  arriving: Wave,
): void {
  const record = allocate(8 * 20 + depth * VECTOR_BYTES);
  const arrival = scale(arriving.direction, -1);
  setF64(record, 0, load<usize>(head));
  setF64(record, 1, lengthM);
  setF64(record, 2, depth);
  setVector3(record, 3, departure);
  setVector3(record, 6, arrival);
  setVector3(record, 9, bend);
  // The target looks against the wave, so its φ̂ is the opposite of the wave's second axis.
  const gains = turnedTo(arriving, thetaAxis(arrival));
  const spreading = wavelengthM / (4 * Math.PI * lengthM);
  v128.store(record, scaled(gains.a, spreading), 96);
  v128.store(record, scaled(gains.b, spreading), 112);
  v128.store(record, scaled(gains.c, -spreading), 128);
  v128.store(record, scaled(gains.d, -spreading), 144);
  memory.copy(record + 160, STOPS, depth * VECTOR_BYTES);
  store<usize>(head, record);
}
