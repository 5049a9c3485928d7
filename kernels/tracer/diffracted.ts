// Paths with one diffraction. The beams of the sources and those of a target meet at the edges that both light.
import { i32At, setI32 } from "../access";
import { allocate, allocateZeros } from "../arena";
import { Beam, BEAM_BYTES } from "./beam";
import { forItemsWithin } from "./boxes";
import { meetFace } from "./jones";
import { distanceAlong, JOINED_M, squaredDistanceAcross, Stretch } from "./lit-wedges";
import { materialAt } from "./occlusion";
import {
  aimAt,
  legsAreClear,
  originOf,
  placeStops,
  recordPath,
  stopAt,
  turnsAreClear,
  unmirrored,
  waveThrough,
} from "./route";
import { dropTo, scratchTop } from "./scratch";
import { angleAbout, diffract } from "./utd";
import {
  addScaled,
  copyVector,
  cross,
  heightAbove,
  norm,
  normalise,
  ON_PLANE_M,
  scale,
  subtract,
  Vector,
  VECTOR_BYTES,
  vectorIn,
} from "./vector";
import { DIFFRACTION, facePlane, Wedge, wedgeAt, world } from "./world";

/** A stretch of a wedge that a source lights through one beam, with the apex's place about the edge. */
@unmanaged
class Glint {
  fromM: f64;
  toM: f64;
  alongM: f64;
  acrossM: f64;
  source: i32;
  beam!: Beam;
  next: Glint | null;
}

/** [wedges, maxDepth] the first glint through a beam of that depth. */
let glints: usize = 0;
/** The wedges that a source lights directly, and a box tree over their lit stretches. */
let litWedges: usize = 0;
let litTree: usize = 0;

export function prepareGlints(): void {
  glints = allocateZeros(world.wedgeCount * world.maxDepth * 4);
}

function glintSlot(wedge: i32, depth: i32): usize {
  return glints + (usize(wedge * world.maxDepth + depth) << 2);
}

function firstGlint(wedge: i32, depth: i32): Glint | null {
  return changetype<Glint | null>(load<usize>(glintSlot(wedge, depth)));
}

/** The beam's history, in the arena. */
function kept(beam: Beam): Beam {
  if (beam.kept) return changetype<Beam>(beam.kept);
  const copy = changetype<Beam>(allocate(BEAM_BYTES + VECTOR_BYTES));
  memory.copy(changetype<usize>(copy), changetype<usize>(beam), BEAM_BYTES);
  copy.apex = changetype<Vector>(changetype<usize>(copy) + BEAM_BYTES);
  copyVector(copy.apex, beam.apex);
  if (beam.depth > 0) copy.parent = kept(changetype<Beam>(beam.parent));
  beam.kept = copy;
  return copy;
}

// A ray that runs along a face grazes that face's other rim, which blocks it as it would a direct ray.
const GRAZING_RAD = 1e-9;

/** Whether a point sees the wedge from the air, and from off its edge. */
function isOutsideWedge(wedge: Wedge, point: Vector, acrossM: f64): bool {
  const angle = angleAbout(wedge, subtract(point, wedge.start));
  return acrossM > JOINED_M && angle > GRAZING_RAD && angle < wedge.axis.w - GRAZING_RAD;
}

export function addGlints(source: i32, beam: Beam, stretches: Stretch | null): void {
  for (let stretch = stretches; stretch; stretch = stretch!.next) {
    const wedge = wedgeAt(stretch.wedge);
    const alongM = distanceAlong(wedge, beam.apex);
    const acrossM = Math.sqrt(squaredDistanceAcross(wedge, beam.apex, alongM));
    if (stretch.toM < 0 || stretch.fromM > wedge.start.w || !isOutsideWedge(wedge, beam.apex, acrossM)) continue;
    const glint = changetype<Glint>(allocate(offsetof<Glint>()));
    glint.fromM = max(stretch.fromM, -ON_PLANE_M);
    glint.toM = min(stretch.toM, wedge.start.w + ON_PLANE_M);
    glint.alongM = alongM;
    glint.acrossM = acrossM;
    glint.source = source;
    glint.beam = kept(beam);
    glint.next = firstGlint(stretch.wedge, beam.depth);
    store<usize>(glintSlot(stretch.wedge, beam.depth), changetype<usize>(glint));
  }
}

/** Once every source has added its glints: the directly lit wedges, and both ends of each one's lit stretch. */
export function listLitWedges(outWedges: usize, outEnds: usize): i32 {
  let count = 0;
  for (let index = 0; index < world.wedgeCount && world.maxDepth > 0; index++) {
    let fromM = Infinity;
    let toM = -Infinity;
    for (let glint = firstGlint(index, 0); glint; glint = glint!.next) {
      fromM = min(fromM, glint.fromM);
      toM = max(toM, glint.toM);
    }
    if (fromM > toM) continue;
    const mark = scratchTop();
    copyVector(vectorIn(outEnds, 2 * count), addScaled(wedgeAt(index).start, fromM, wedgeAt(index).axis));
    copyVector(vectorIn(outEnds, 2 * count + 1), addScaled(wedgeAt(index).start, toM, wedgeAt(index).axis));
    dropTo(mark);
    setI32(outWedges, count++, index);
  }
  return count;
}

export function useLitTree(wedges: usize, tree: usize): void {
  litWedges = wedges;
  litTree = tree;
}

/** Joins a target's beam to the sources, at the stretches that it lights. `heads` holds a path list for each source. */
export function joinAtStretches(heads: usize, beam: Beam, stretches: Stretch | null): void {
  for (let stretch = stretches; stretch; stretch = stretch!.next)
    joinAtWedge(heads, beam, stretch.wedge, stretch.fromM, stretch.toM);
}

// What `joinWithinBounds` is at, since a callback cannot capture it.
let joiningHeads: usize = 0;
let joiningBeam = changetype<Beam>(0);

/** For the deepest beams, whose shadows are not worked out: tries every directly lit wedge within their bounds. */
export function joinWithinBounds(heads: usize, beam: Beam): void {
  joiningHeads = heads;
  joiningBeam = beam;
  forItemsWithin(litTree, litTree, beam.packedBounds, (item) =>
    joinAtWedge(joiningHeads, joiningBeam, i32At(litWedges, item), -Infinity, Infinity),
  );
}

function isWithinBounds(beam: Beam, point: Vector): bool {
  for (let i = 0; i < beam.bounds.count; i++) if (heightAbove(beam.bounds.at(i), point) < -JOINED_M) return false;
  return true;
}

function joinAtWedge(heads: usize, beam: Beam, index: i32, fromM: f64, toM: f64): void {
  const wedge = wedgeAt(index);
  const alongM = distanceAlong(wedge, beam.apex);
  const acrossM = Math.sqrt(squaredDistanceAcross(wedge, beam.apex, alongM));
  for (let depth = 0; depth + beam.depth < world.maxDepth; depth++) {
    for (let glint = firstGlint(index, depth); glint; glint = glint!.next) {
      // Keller's law: unrolled about the edge, the path is straight.
      const atM = (glint.alongM * acrossM + alongM * glint.acrossM) / (acrossM + glint.acrossM);
      if (atM < max(fromM, glint.fromM) || atM > min(toM, glint.toM)) continue;
      const mark = scratchTop();
      const point = addScaled(wedge.start, atM, wedge.axis);
      if (isWithinBounds(beam, point) && isOutsideWedge(wedge, beam.apex, acrossM))
        tryPath(heads + (glint.source << 2), glint.beam, wedge, point, beam);
      dropTo(mark);
    }
  }
}

// Legs are checked from this far off the edge, where faces that only nearly meet cannot block them.
const CLEARANCE_M = 1e-4;

function tryPath(head: usize, before: Beam, wedge: Wedge, point: Vector, after: Beam): void {
  const middle = before.depth;
  if (!placeStops(after, point, middle + 1, 1) || !placeStops(before, point, middle - 1, -1)) return;
  const half = wedge.axis.w / 2;
  const clear = addScaled(
    addScaled(point, CLEARANCE_M * Math.cos(half), wedge.tangent),
    CLEARANCE_M * Math.sin(half),
    wedge.normal,
  );
  if (!legsAreClear(after, clear, middle + 1, 1) || !legsAreClear(before, clear, middle - 1, -1)) return;
  copyVector(stopAt(middle), point);
  stopAt(middle).w = DIFFRACTION;
  const depth = middle + 1 + after.depth;
  if (!turnsAreClear(originOf(before), depth, originOf(after))) return;

  const incoming = subtract(point, before.apex);
  const outgoing = subtract(after.apex, point);
  const lengthM = norm(incoming) + norm(outgoing);
  const departure = aimAt(before, point);
  let own = diffract(waveThrough(before, departure), wedge, normalise(outgoing), norm(incoming), norm(outgoing));
  for (let beam = after; beam.depth > 0; beam = changetype<Beam>(beam.parent)) {
    own = meetFace(own, facePlane(beam.face), materialAt(beam.face, stopAt(depth - beam.depth)), beam.kind);
  }
  // Across the edge, the wave that returns to the source is curved as if it came from the edge itself.
  const acrossEdge = unmirrored(before, normalise(cross(wedge.axis, incoming)));
  const bend = scale(acrossEdge, Math.sqrt((1 / norm(incoming) - 1 / lengthM) / 2));
  recordPath(head, depth, lengthM, departure, bend, own);
}
