// Exact hidden-surface removal from a point. The directions of a beam are partitioned by planes through its apex,
// and each cell keeps the nearest polygon seen through it.
import { i32At, sumLanes } from "../access";
import { allocateZeros } from "../arena";
import { Beam, LitPart } from "./beam";
import { boxesWithin, centreOf, childOf, extentOf, narrowed, nodeAt, squaredGaps } from "./boxes";
import { back, clip, coneSides, front, split, Vectors, vectorsIn } from "./polygon";
import { dropTo, scratchTop, take } from "./scratch";
import { facing, flip, heightAbove, ON_PLANE_M, Vector, VECTOR_BYTES } from "./vector";
import { facePlane, world } from "./world";

const NO_PIECE = -1;

/** A cell shows `polygon` of `piece` until it is divided in two. */
@unmanaged
class Cell {
  /** `plane`, or the divider, as f32 (nx, ny, nz, −offset). */
  lanes: v128;
  piece: i32;
  /** The polygon's plane, facing the apex, or null for the open sky. In a divided cell, the divider. */
  plane: Vector | null;
  polygon!: Vectors;
  front: Cell | null;
  back: Cell | null;
}

function setPlane(cell: Cell, plane: Vector | null): void {
  cell.plane = plane;
  cell.lanes = plane ? f32x4.replace_lane(narrowed(plane), 3, f32(-plane.w)) : f32x4(0, 0, 0, 1);
}

function copyCell(cell: Cell, polygon: Vectors): Cell {
  const copy = changetype<Cell>(take(48));
  copy.lanes = cell.lanes;
  copy.piece = cell.piece;
  copy.plane = cell.plane;
  copy.polygon = polygon;
  copy.front = null;
  return copy;
}

/** For each face, its first lit part while parts are being collected. */
let firstParts: usize = 0;

export function prepareVisibility(): void {
  firstParts = allocateZeros(world.faceCount * 4);
}

/** From the last `litParts`: whole pieces in a plane with the apex. They show no area, but their edges may be lit. */
export let edgeOn: LitPart | null = null;

/** All that the beam lights, face by face. */
export function litParts(beam: Beam): LitPart | null {
  const root = changetype<Cell>(take(48));
  root.piece = NO_PIECE;
  root.polygon = beam.window;
  root.front = null;
  // A window of several parts starts shut, and each part opens it.
  setPlane(root, beam.openings ? flip(beam.windowPlane) : null);
  for (let part = beam.openings; part; part = part!.next) draw(root, beam.apex, NO_PIECE, null, part.polygon);

  edgeOn = null;
  drawSubtree(root, beam, world.pieceTree);
  const faces = collect(root, null);
  for (let part = faces; part; part = part!.nextFace) store<usize>(firstPartSlot(part.piece), 0);
  return faces;
}

/** Nearer boxes go first, so that what they hold hides the rest. */
function drawSubtree(root: Cell, beam: Beam, node: usize): void {
  const lanes = boxesWithin(node, beam.packedBounds);
  if (lanes == 0) return;
  // A box's key is its distance, with its lane in the lowest bits. One that is outside, or done, has the largest.
  const ranked = v128.bitselect(i32x4(0, 1, 2, 3), squaredGaps(node, beam.apex), i32x4.splat(3));
  let keys = v128.or(ranked, i32x4.eq(v128.and(i32x4.splat(lanes), i32x4(1, 2, 4, 8)), i32x4.splat(0)));
  for (let left = popcnt(lanes); left > 0; left--) {
    let least = i32x4.min_u(keys, v128.shuffle<i32>(keys, keys, 2, 3, 0, 1));
    least = i32x4.min_u(least, v128.shuffle<i32>(least, least, 1, 0, 3, 2));
    keys = v128.or(keys, i32x4.eq(keys, least));
    const lane = i32x4.extract_lane(least, 0) & 3;
    if (isHidden(root, centreOf(node, lane), extentOf(node, lane))) continue;
    const child = childOf(node, lane);
    if (child < 0) drawPiece(root, beam, ~child);
    else drawSubtree(root, beam, nodeAt(world.pieceTree, child));
  }
}

function isHidden(cell: Cell, centre: v128, extent: v128): bool {
  const height = sumLanes(f32x4.mul(cell.lanes, centre));
  const reach = sumLanes(f32x4.mul(f32x4.abs(cell.lanes), extent));
  if (!cell.front) return height < -reach;
  if (!isHidden(changetype<Cell>(height > 0 ? cell.front : cell.back), centre, extent)) return false;
  return abs(height) > reach || isHidden(changetype<Cell>(height > 0 ? cell.back : cell.front), centre, extent);
}

function drawPiece(root: Cell, beam: Beam, piece: i32): void {
  const first = i32At(world.cornerOffsets, piece);
  const corners = vectorsIn(world.corners + first * VECTOR_BYTES, i32At(world.cornerOffsets, piece + 1) - first);
  const plane = facePlane(i32At(world.pieceFaces, piece));
  if (abs(heightAbove(plane, beam.apex)) <= ON_PLANE_M) {
    edgeOn = litPart(piece, corners, edgeOn);
    return;
  }
  const mark = scratchTop();
  const polygon = clip(corners, beam.bounds);
  if (!polygon || !draw(root, beam.apex, piece, facing(plane, beam.apex), polygon)) dropTo(mark);
}

function litPart(piece: i32, polygon: Vectors, next: LitPart | null): LitPart {
  const part = changetype<LitPart>(take(16));
  part.piece = piece;
  part.polygon = polygon;
  part.next = next;
  return part;
}

/**
 * Shows the polygon wherever it is nearer than what the cells show. With no plane, it opens them to the sky.
 * Returns whether any cell changed; if none did, it leaves nothing on the scratch stack.
 */
function draw(cell: Cell, apex: Vector, piece: i32, plane: Vector | null, polygon: Vectors): bool {
  const mark = scratchTop();
  let changed = false;
  if (cell.front) {
    split(polygon, changetype<Vector>(cell.plane));
    const behind = back;
    if (front) changed = draw(changetype<Cell>(cell.front), apex, piece, plane, changetype<Vectors>(front));
    if (behind && draw(changetype<Cell>(cell.back), apex, piece, plane, behind)) changed = true;
  } else if (plane !== null && cell.plane !== null) {
    split(polygon, changetype<Vector>(cell.plane));
    if (front) changed = cover(cell, apex, piece, plane, changetype<Vectors>(front));
  } else {
    changed = cover(cell, apex, piece, plane, polygon);
  }
  if (!changed) dropTo(mark);
  return changed;
}

/** Divides an undivided cell along the polygon's edges, and gives the polygon the cell inside them. */
function cover(cell: Cell, apex: Vector, piece: i32, plane: Vector | null, polygon: Vectors): bool {
  const sides = coneSides(apex, polygon);
  if (!sides) return false;
  for (let i = 0; i < sides.count; i++) {
    split(cell.polygon, sides.at(i));
    const covered = front;
    const spared = back;
    if (!covered) return true;
    if (!spared) continue;
    const inner = copyCell(cell, covered);
    cell.back = copyCell(cell, spared);
    cell.front = inner;
    setPlane(cell, sides.at(i));
    cell = inner;
  }
  cell.piece = piece;
  cell.polygon = polygon;
  setPlane(cell, plane);
  return true;
}

function firstPartSlot(piece: i32): usize {
  return firstParts + (usize(i32At(world.pieceFaces, piece)) << 2);
}

function collect(cell: Cell, faces: LitPart | null): LitPart | null {
  if (cell.front) return collect(changetype<Cell>(cell.back), collect(changetype<Cell>(cell.front), faces));
  if (cell.piece == NO_PIECE) return faces;
  const first = changetype<LitPart | null>(load<usize>(firstPartSlot(cell.piece)));
  if (first) {
    first.next = litPart(cell.piece, cell.polygon, first.next);
    return faces;
  }
  const part = litPart(cell.piece, cell.polygon, null);
  part.nextFace = faces;
  store<usize>(firstPartSlot(cell.piece), changetype<usize>(part));
  return part;
}
