// Points and segments against the scene's pieces.
import { f64At, i32At } from "../access";
import { anyItemAlong } from "./boxes";
import { dot, heightAbove, interpolate, ON_PLANE_M, Vector, VECTOR_BYTES, vectorIn } from "./vector";
import { facePlane, Material, materialOf, world } from "./world";

// What is being asked, since a callback cannot capture it.
let askedFace = 0;
let askedFrom = changetype<Vector>(0);
let askedTo = changetype<Vector>(0);

function pieceHolds(piece: i32, point: Vector): bool {
  for (let edge = i32At(world.cornerOffsets, piece); edge < i32At(world.cornerOffsets, piece + 1); edge++) {
    if (heightAbove(vectorIn(world.edgePlanes, edge), point) < -ON_PLANE_M) return false;
  }
  return true;
}

// Past this many pieces, the tree finds the right one sooner than a scan.
const FEW_PIECES = 16;

/** For a point in the face's plane. */
export function faceHolds(face: i32, point: Vector): bool {
  const first = i32At(world.pieceOffsets, face);
  const end = i32At(world.pieceOffsets, face + 1);
  if (end - first <= FEW_PIECES) {
    for (let piece = first; piece < end; piece++) if (pieceHolds(piece, point)) return true;
    return false;
  }
  askedFace = face;
  askedFrom = point;
  return anyItemAlong(
    world.pieceTree,
    point,
    point,
    (piece) => i32At(world.pieceFaces, piece) == askedFace && pieceHolds(piece, askedFrom),
  );
}

/** Where faces coincide, the smallest counts, as a window does in its wall. */
export function materialAt(face: i32, point: Vector): Material {
  askedFace = face;
  askedFrom = point;
  if (world.materialCount > 1) anyItemAlong(world.pieceTree, point, point, preferSmaller);
  return materialOf(askedFace);
}

function preferSmaller(piece: i32): bool {
  const face = i32At(world.pieceFaces, piece);
  const surplus = f64At(world.faceAreas, face) - f64At(world.faceAreas, askedFace);
  if (surplus > 0 || (surplus == 0 && face >= askedFace)) return false;
  const plane = facePlane(face);
  const coincides =
    abs(heightAbove(plane, askedFrom)) <= 2 * ON_PLANE_M && abs(dot(plane, facePlane(askedFace))) > 1 - 1e-9;
  if (coincides && pieceHolds(piece, askedFrom)) askedFace = face;
  return false;
}

const CROSSING = memory.data(VECTOR_BYTES, 16);

/** Whether the segment passes through a piece. One that starts or ends on it does not. */
function pieceBlocks(piece: i32): bool {
  const plane = facePlane(i32At(world.pieceFaces, piece));
  const before = heightAbove(plane, askedFrom);
  const after = heightAbove(plane, askedTo);
  if (before * after >= 0 || abs(before) <= ON_PLANE_M || abs(after) <= ON_PLANE_M) return false;
  return pieceHolds(piece, interpolate(vectorIn(CROSSING, 0), askedFrom, askedTo, before / (before - after)));
}

export function isBlocked(from: Vector, to: Vector): bool {
  askedFrom = from;
  askedTo = to;
  return anyItemAlong(world.pieceTree, from, to, pieceBlocks);
}
