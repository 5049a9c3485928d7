// Exact hidden-surface removal from a point. The directions of a beam are partitioned by planes through its apex,
// and each cell keeps the nearest polygon seen through it.
import { addScaled, subtract, type Vec3 } from "../numeric/vec3.js";
import { pieceCorners } from "../scene/scene.js";
import { coneSides, facing, heightAbove, ON_PLANE_M, type Plane, type Polygon, splitPolygon } from "./plane.js";
import { facePlane, type SceneIndex } from "./scene-index.js";

/** The rays from an apex through a convex window, from the window onwards. */
export interface Beam {
  readonly apex: Vec3;
  readonly window: Polygon;
  /** The window's plane, facing away from the apex. */
  readonly windowPlane: Plane;
  /** Planes that face the beam's inside and bound it. */
  readonly bounds: readonly Plane[];
}

const SKY = -1;

/** A cell that shows `polygon` of `face`, until a `divider` splits it in two. */
interface Cell {
  face: number;
  /** Faces the apex. */
  plane: Plane;
  polygon: Polygon;
  divider?: Plane;
  front?: Cell;
  back?: Cell;
}

function cellOf(face: number, plane: Plane, polygon: Polygon): Cell {
  return { face, plane, polygon, divider: undefined, front: undefined, back: undefined };
}

/** The corners of all that the beam lights on each face. */
export function visibleParts(index: SceneIndex, beam: Beam): Map<number, Vec3[]> {
  const root = skyBehind(beam, index.diameterM);
  const { boxes, nodes } = index.pieceTree;
  const pending = nodes[0] > 0 ? [0] : [];
  // Nearer boxes go first, so that what they hold hides the rest.
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (isOutside(beam.bounds, boxes, node) || isHidden(root, boxes, node)) continue;
    const piece = nodes[2 * node + 1];
    if (piece >= 0) {
      drawPiece(root, index, beam, piece);
      continue;
    }
    const [first, second] = [node + 1, nodes[2 * node + 2]];
    if (squaredGap(beam.apex, boxes, first) <= squaredGap(beam.apex, boxes, second)) pending.push(second, first);
    else pending.push(first, second);
  }
  return collect(root, new Map());
}

function skyBehind({ apex, window, windowPlane }: Beam, diameterM: number): Cell {
  const depthM = -heightAbove(windowPlane, apex);
  const polygon = window.map((corner) => addScaled(corner, diameterM / depthM, subtract(corner, apex)));
  return cellOf(SKY, [-windowPlane[0], -windowPlane[1], -windowPlane[2], -windowPlane[3] - diameterM], polygon);
}

function drawPiece(root: Cell, index: SceneIndex, beam: Beam, piece: number): void {
  const face = index.pieceFaces[piece];
  const plane = facing(facePlane(index.scene, face), beam.apex);
  if (heightAbove(plane, beam.apex) <= ON_PLANE_M) return;
  let polygon: Polygon | undefined = pieceCorners(index.scene, piece);
  for (const bound of beam.bounds) polygon &&= splitPolygon(polygon, bound)[0];
  if (polygon) draw(root, beam.apex, face, plane, polygon);
}

function draw(cell: Cell, apex: Vec3, face: number, plane: Plane, polygon: Polygon): void {
  if (cell.divider) {
    const [front, back] = splitPolygon(polygon, cell.divider);
    if (front) draw(cell.front!, apex, face, plane, front);
    if (back) draw(cell.back!, apex, face, plane, back);
    return;
  }
  const [nearer] = splitPolygon(polygon, cell.plane);
  const sides = nearer && coneSides(apex, nearer);
  if (!sides) return;
  for (const side of sides) {
    const [covered, spared] = splitPolygon(cell.polygon, side);
    if (!covered) return;
    if (!spared) continue;
    cell.divider = side;
    cell.back = cellOf(cell.face, cell.plane, spared);
    cell = cell.front = cellOf(cell.face, cell.plane, covered);
  }
  cell.face = face;
  cell.plane = plane;
  cell.polygon = nearer;
}

function collect(cell: Cell, parts: Map<number, Vec3[]>): Map<number, Vec3[]> {
  if (cell.divider) return collect(cell.back!, collect(cell.front!, parts));
  if (cell.face === SKY) return parts;
  if (!parts.has(cell.face)) parts.set(cell.face, []);
  parts.get(cell.face)!.push(...cell.polygon);
  return parts;
}

function centreHeight(plane: Plane, boxes: Float32Array, node: number): number {
  return plane[0] * boxes[8 * node] + plane[1] * boxes[8 * node + 1] + plane[2] * boxes[8 * node + 2] - plane[3];
}

/** How far the box reaches from its centre along the plane's normal. */
function reach(plane: Plane, boxes: Float32Array, node: number): number {
  const at = 8 * node + 4;
  return Math.abs(plane[0]) * boxes[at] + Math.abs(plane[1]) * boxes[at + 1] + Math.abs(plane[2]) * boxes[at + 2];
}

function isBehind(plane: Plane, boxes: Float32Array, node: number): boolean {
  return centreHeight(plane, boxes, node) + reach(plane, boxes, node) < 0;
}

function isOutside(bounds: readonly Plane[], boxes: Float32Array, node: number): boolean {
  for (const bound of bounds) if (isBehind(bound, boxes, node)) return true;
  return false;
}

function isHidden(cell: Cell, boxes: Float32Array, node: number): boolean {
  if (!cell.divider) return isBehind(cell.plane, boxes, node);
  const height = centreHeight(cell.divider, boxes, node);
  const extent = reach(cell.divider, boxes, node);
  return (
    (height > extent || isHidden(cell.back!, boxes, node)) && (height < -extent || isHidden(cell.front!, boxes, node))
  );
}

function squaredGap(point: Vec3, boxes: Float32Array, node: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    sum += Math.max(0, Math.abs(point[axis] - boxes[8 * node + axis]) - boxes[8 * node + 4 + axis]) ** 2;
  }
  return sum;
}
