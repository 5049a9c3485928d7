// The image method for one sequence of faces: which targets it truly reaches, and through which points.
// Layouts are those of src/propagation/scene-index.ts and box-tree.ts. A plane is (nx, ny, nz, offset), in metres.
import { f64At, i32At, setF64, setI32 } from "./access";

const ON_FACE_M = 1e-7;
// Beams only preselect targets, so they may be generous.
const BEAM_SLACK_M = 1e-4;

let faceOffsets: usize = 0;
let planeOffsets: usize = 0;
let planes: usize = 0;
let pieceBoxes: usize = 0;
let pieceNodes: usize = 0;
let targets: usize = 0;
let targetBoxes: usize = 0;
let targetNodes: usize = 0;

/** Each convex piece has its face's plane, then one inward plane for each edge. */
export function useScene(
  piecesOfFaces: usize,
  planesOfPieces: usize,
  allPlanes: usize,
  pieceTreeBoxes: usize,
  pieceTreeNodes: usize,
  targetPoints: usize,
  targetTreeBoxes: usize,
  targetTreeNodes: usize,
): void {
  faceOffsets = piecesOfFaces;
  planeOffsets = planesOfPieces;
  planes = allPlanes;
  pieceBoxes = pieceTreeBoxes;
  pieceNodes = pieceTreeNodes;
  targets = targetPoints;
  targetBoxes = targetTreeBoxes;
  targetNodes = targetTreeNodes;
}

/** Signed distance of a point from a plane. */
function heightAbove(plane: usize, point: usize): f64 {
  const terms = f64x2.mul(v128.load(plane), v128.load(point));
  const planar = f64x2.extract_lane(terms, 0) + f64x2.extract_lane(terms, 1);
  return planar + f64At(plane, 2) * f64At(point, 2) - f64At(plane, 3);
}

function planeOf(piece: i32): usize {
  return planes + (usize(i32At(planeOffsets, piece)) << 5);
}

function interpolate(out: usize, from: usize, to: usize, share: f64): void {
  for (let axis = 0; axis < 3; axis++)
    setF64(out, axis, f64At(from, axis) + share * (f64At(to, axis) - f64At(from, axis)));
}

function pieceHolds(piece: i32, point: usize): bool {
  for (let edge = planeOf(piece) + 32; edge < planeOf(piece + 1); edge += 32) {
    if (heightAbove(edge, point) < -ON_FACE_M) return false;
  }
  return true;
}

function faceHolds(face: i32, point: usize): bool {
  for (let piece = i32At(faceOffsets, face); piece < i32At(faceOffsets, face + 1); piece++) {
    if (pieceHolds(piece, point)) return true;
  }
  return false;
}

const CROSSING = memory.data(24, 8);

/** Whether the segment passes through a piece. One that starts or ends on it does not. */
function pieceBlocks(piece: i32, from: usize, to: usize): bool {
  const before = heightAbove(planeOf(piece), from);
  const after = heightAbove(planeOf(piece), to);
  if (before * after >= 0 || abs(before) <= ON_FACE_M || abs(after) <= ON_FACE_M) return false;
  interpolate(CROSSING, from, to, before / (before - after));
  return pieceHolds(piece, CROSSING);
}

function narrowPoint(point: usize): v128 {
  return f32x4(f32(f64At(point, 0)), f32(f64At(point, 1)), f32(f64At(point, 2)), 0);
}

function isBlocked(from: usize, to: usize): bool {
  // Separating axes of a segment and a box: the box's own three, and their cross products with the segment.
  const half = f32x4.mul(f32x4.sub(narrowPoint(to), narrowPoint(from)), f32x4.splat(0.5));
  const middle = f32x4.add(narrowPoint(from), half);
  const reach = f32x4.abs(half);
  const halfTurned = turn(half);
  const reachTurned = turn(reach);
  for (let node = 0, end = i32At(pieceNodes, 0); node < end;) {
    const box = pieceBoxes + (usize(node) << 5);
    const extent = v128.load(box, 16);
    const offset = f32x4.sub(middle, v128.load(box));
    const across = f32x4.abs(f32x4.sub(f32x4.mul(offset, halfTurned), f32x4.mul(turn(offset), half)));
    const acrossLimit = f32x4.add(f32x4.mul(extent, reachTurned), f32x4.mul(turn(extent), reach));
    if (v128.any_true(v128.or(f32x4.gt(f32x4.abs(offset), f32x4.add(extent, reach)), f32x4.gt(across, acrossLimit)))) {
      node = i32At(pieceNodes, 2 * node);
      continue;
    }
    const piece = i32At(pieceNodes, 2 * node++ + 1);
    if (piece >= 0 && pieceBlocks(piece, from, to)) return true;
  }
  return false;
}

/** (x, y, z) → (y, z, x) */
function turn(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

function boxMeetsBeam(box: usize, sides: usize, sideCount: i32): bool {
  for (let plane = sides; plane < sides + (usize(sideCount) << 5); plane += 32) {
    let highest = -f64At(plane, 3);
    for (let axis = 0; axis < 3; axis++) {
      const slope = f64At(plane, axis);
      highest += slope * load<f32>(box + (axis << 2)) + abs(slope) * load<f32>(box + (axis << 2), 16);
    }
    if (highest < -BEAM_SLACK_M) return false;
  }
  return true;
}

/** Works back from the target, writing the reflection points [depth, 3]; false if one misses or a leg is blocked. */
function connect(out: usize, target: usize, faces: usize, images: usize, depth: i32): bool {
  let from = target;
  for (let step = depth - 1; step >= 0; step--) {
    const face = i32At(faces, step);
    const plane = planeOf(i32At(faceOffsets, face));
    const image = images + (step + 1) * 24;
    const behind = heightAbove(plane, image);
    const ahead = heightAbove(plane, from) * -Math.sign(behind);
    // A corner's two reflections may share a point; a target on the face has no reflection of its own.
    if (ahead < (from == target ? ON_FACE_M : -ON_FACE_M)) return false;
    const vertex = out + step * 24;
    interpolate(vertex, from, image, ahead / (ahead + abs(behind)));
    if (!faceHolds(face, vertex) || isBlocked(from, vertex)) return false;
    from = vertex;
  }
  return !isBlocked(from, images);
}

/**
 * Tries the targets inside the beam's `sides`. `images` [depth + 1, 3] is the source, then its image in each of
 * `faces` in turn. Writes the reached targets and their vertices [reached, depth, 3], and returns their number.
 */
export function connectTargets(
  outTargets: usize,
  outVertices: usize,
  faces: usize,
  images: usize,
  depth: i32,
  sides: usize,
  sideCount: i32,
): i32 {
  let reached = 0;
  for (let node = 0, end = i32At(targetNodes, 0); node < end;) {
    if (!boxMeetsBeam(targetBoxes + (usize(node) << 5), sides, sideCount)) {
      node = i32At(targetNodes, 2 * node);
      continue;
    }
    const target = i32At(targetNodes, 2 * node++ + 1);
    if (target >= 0 && connect(outVertices + reached * depth * 24, targets + target * 24, faces, images, depth)) {
      setI32(outTargets, reached++, target);
    }
  }
  return reached;
}
