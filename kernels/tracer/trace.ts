// The tracer's entry points. Paths come back as lists of records (see route.ts), one for each source and target.
import { i32At } from "../access";
import { Beam, childBeam, LitPart, octantBeam, OCTANTS } from "./beam";
import { forItemsWithin } from "./boxes";
import { addGlints, joinAtStretches, joinWithinBounds, prepareGlints } from "./diffracted";
import { litStretches, prepareStretches } from "./lit-wedges";
import { aimAt, legsAreClear, placeStops, recordPath, turnsAreClear, waveThrough } from "./route";
import { scatterFrom } from "./scattered";
import { dropTo, reserveScratch, scratchTop } from "./scratch";
import { squaredGap, vector, vectorIn } from "./vector";
import { edgeOn, litParts, prepareVisibility } from "./visibility";
import { REFLECTION, setWorld, TRANSMISSION, world } from "./world";

let sources: usize = 0;
let sourceCount = 0;
/** [targets, sources] the address of each list's first record, or 0. */
let heads: usize = 0;

/** The source or target whose beams are being walked. */
let current = 0;
let currentBeam = changetype<Beam>(0);

function headOf(target: i32, source: i32): usize {
  return heads + (usize(target * sourceCount + source) << 2);
}

/** Visits the beam and all that come of it, down to `maxDepth`. The deepest get no lit parts. */
function walk(beam: Beam, maxDepth: i32, visit: (beam: Beam, faces: LitPart | null) => void): void {
  const faces = beam.depth < maxDepth ? litParts(beam) : null;
  visit(beam, faces);
  for (let parts = faces; parts; parts = parts!.nextFace) {
    for (let kind = REFLECTION; kind <= (world.transmission ? TRANSMISSION : REFLECTION); kind <<= 2) {
      const mark = scratchTop();
      const child = childBeam(beam, i32At(world.pieceFaces, parts.piece), kind, parts);
      if (child) walk(child, maxDepth, visit);
      dropTo(mark);
    }
  }
}

function walkFrom(points: usize, index: i32, maxDepth: i32, visit: (beam: Beam, faces: LitPart | null) => void): void {
  current = index;
  for (let octant = 0; octant < OCTANTS; octant++) {
    const mark = scratchTop();
    walk(octantBeam(vectorIn(points, index), octant), maxDepth, visit);
    dropTo(mark);
  }
}

/** Finds every path without diffraction or scattering, and which edges the sources light. */
export function traceSources(
  worldAddress: usize,
  wavelengthM: f64,
  scratchBytes: usize,
  sourcePoints: usize,
  count: i32,
  outHeads: usize,
): void {
  setWorld(worldAddress, wavelengthM);
  reserveScratch(scratchBytes);
  prepareVisibility();
  prepareStretches();
  prepareGlints();
  sources = sourcePoints;
  sourceCount = count;
  heads = outHeads;
  for (let source = 0; source < count; source++) walkFrom(sources, source, world.maxDepth, visitSourceBeam);
}

function visitSourceBeam(beam: Beam, faces: LitPart | null): void {
  if (world.wedgeCount > 0 && beam.depth < world.maxDepth) addGlints(current, beam, litStretches(faces, edgeOn));
  currentBeam = beam;
  forItemsWithin(world.targetTree, world.targetTree, beam.packedBounds, trySpecular);
}

function trySpecular(target: i32): void {
  const beam = currentBeam;
  const point = vectorIn(world.targets, target);
  const lengthM = Math.sqrt(squaredGap(point, beam.apex));
  if (lengthM == 0 || !placeStops(beam, point, beam.depth - 1, -1) || !legsAreClear(beam, point, beam.depth - 1, -1))
    return;
  const mark = scratchTop();
  if (turnsAreClear(vectorIn(sources, current), beam.depth, point)) {
    const departure = aimAt(beam, point);
    recordPath(headOf(target, current), beam.depth, lengthM, departure, vector(0, 0, 0), waveThrough(beam, departure));
  }
  dropTo(mark);
}

/** Adds one target's diffracted and scattered paths, from every source. Call after `traceSources`. */
export function traceTarget(target: i32, scattering: bool): void {
  if (world.maxDepth == 0) return;
  if (world.wedgeCount > 0) walkFrom(world.targets, target, world.maxDepth - 1, visitTargetBeam);
  if (scattering) walkFrom(world.targets, target, 0, scatterWithin);
}

function visitTargetBeam(beam: Beam, faces: LitPart | null): void {
  if (beam.depth == world.maxDepth - 1) joinWithinBounds(headOf(current, 0), beam);
  else joinAtStretches(headOf(current, 0), beam, litStretches(faces, edgeOn));
}

function scatterWithin(beam: Beam, _faces: LitPart | null): void {
  const faces = litParts(beam);
  for (let source = 0; source < sourceCount; source++)
    scatterFrom(headOf(current, source), vectorIn(sources, source), beam.apex, faces);
}
