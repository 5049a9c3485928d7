// Finds the edges that diffract. Around every stretch of every edge, the pieces that touch it form a fan of
// half-planes, and the gaps in that fan are its wedges. So a wall's foot on the ground, or the flush seam between two
// houses, is none, however the scene's meshes are cut.
import { offsetsOf } from "../numeric/arrays.js";
import { atan2, cos, sin } from "../numeric/elementary.js";
import { addScaled, cross, distance, dot, normalise, scale, subtract, type Vec3 } from "../numeric/vec3.js";
import { segmentSearch } from "./box-tree.js";
import { nextCorner, pointAt, type SceneIndex } from "./scene-index.js";

export interface Wedges {
  /** [wedges, 16] as kernels/tracer/world.ts reads them */
  readonly values: Float64Array;
  /** [pieces + 1] each piece's range of `pieceWedges` */
  readonly offsets: Uint32Array;
  readonly pieceWedges: Int32Array;
}

/** Faces that meet within this share an edge. */
const JOINED_M = 1e-3;
/** A fold flatter than this is no wedge. */
const FLAT_RAD = 1e-3;
/** Nor is a hollow corner near a right angle or sharper: its own reflections leave no gap for an edge to fill. */
const NARROWEST_OPENING_RAD = 0.6 * Math.PI;

/** A piece's half-plane about an edge, over a stretch of that edge. */
interface Fin {
  readonly piece: number;
  readonly angleRad: number;
  readonly fromM: number;
  readonly toM: number;
}

interface Edge {
  readonly start: Vec3;
  readonly end: Vec3;
  readonly axis: Vec3;
  readonly lengthM: number;
  /** Angles run from `zero`, which lies in the edge's own piece, towards `quarter`. */
  readonly zero: Vec3;
  readonly quarter: Vec3;
}

export function noWedges({ pieceFaces }: SceneIndex): Wedges {
  return {
    values: new Float64Array(0),
    offsets: new Uint32Array(pieceFaces.length + 1),
    pieceWedges: new Int32Array(0),
  };
}

export function findWedges(index: SceneIndex): Wedges {
  const { scene, corners, edgePlanes, pieceFaces } = index;
  const piecesNear = segmentSearch(index.pieceTree, JOINED_M);
  const values: number[] = [];
  const byPiece = Array.from(pieceFaces, (): number[] => []);
  pieceFaces.forEach((face, piece) => {
    if (face === scene.endlessFace) return;
    for (let corner = scene.cornerOffsets[piece]; corner < scene.cornerOffsets[piece + 1]; corner++) {
      const [start, end] = [pointAt(corners, corner), pointAt(corners, nextCorner(scene, piece, corner))];
      const [axis, zero] = [normalise(subtract(end, start)), pointAt(edgePlanes, corner)];
      const edge: Edge = { start, end, axis, lengthM: distance(start, end), zero, quarter: cross(axis, zero) };
      const fins: Fin[] = [];
      for (const other of piecesNear(start, end)) addFins(fins, index, edge, other);

      for (const [fromM, toM] of stretchesOf(fins, edge.lengthM)) {
        const fan = fins.filter((fin) => fin.fromM < (fromM + toM) / 2 && fin.toM > (fromM + toM) / 2);
        // Each piece of a wedge finds it; the first one keeps it.
        if (fan.some((fin) => fin.piece < piece && pieceFaces[fin.piece] !== scene.endlessFace)) continue;
        for (const { first, second, openingRad } of gapsOf(fan)) {
          if (openingRad < NARROWEST_OPENING_RAD || Math.abs(openingRad - Math.PI) < FLAT_RAD) continue;
          const tangent = addScaled(scale(zero, cos(first.angleRad)), sin(first.angleRad), edge.quarter);
          for (const fin of fan) byPiece[fin.piece].push(values.length / 16);
          values.push(...addScaled(start, fromM, axis), toM - fromM, ...axis, openingRad);
          values.push(...tangent, pieceFaces[first.piece], ...cross(axis, tangent), pieceFaces[second.piece]);
        }
      }
    }
  });
  return {
    values: Float64Array.from(values),
    offsets: offsetsOf(byPiece.map((own) => own.length)),
    pieceWedges: Int32Array.from(byPiece.flat()),
  };
}

function heightAbove(planes: Float64Array, plane: number, [x, y, z]: Vec3): number {
  return planes[4 * plane] * x + planes[4 * plane + 1] * y + planes[4 * plane + 2] * z - planes[4 * plane + 3];
}

/** A piece that holds a stretch of the edge has one fin if the edge runs along its rim, and two if across it. */
function addFins(
  fins: Fin[],
  { scene, facePlanes, edgePlanes, pieceFaces }: SceneIndex,
  edge: Edge,
  piece: number,
): void {
  const face = pieceFaces[piece];
  const isNear = (a: number, b: number): boolean => Math.abs(a) <= JOINED_M && Math.abs(b) <= JOINED_M;
  if (!isNear(heightAbove(facePlanes, face, edge.start), heightAbove(facePlanes, face, edge.end))) return;
  let [fromM, toM] = [0, edge.lengthM];
  let inward: Vec3 | undefined;
  for (let side = scene.cornerOffsets[piece]; side < scene.cornerOffsets[piece + 1]; side++) {
    const [before, after] = [heightAbove(edgePlanes, side, edge.start), heightAbove(edgePlanes, side, edge.end)];
    if (isNear(before, after)) inward = pointAt(edgePlanes, side);
    else if (before <= 0 && after <= 0) return;
    else if (before < 0) fromM = Math.max(fromM, (edge.lengthM * before) / (before - after));
    else if (after < 0) toM = Math.min(toM, (edge.lengthM * before) / (before - after));
  }
  if (toM - fromM <= JOINED_M) return;
  const across = inward ?? cross(pointAt(facePlanes, face), edge.axis);
  const angleRad = atan2(dot(across, edge.quarter), dot(across, edge.zero));
  fins.push({ piece, angleRad, fromM, toM });
  if (!inward) fins.push({ piece, angleRad: angleRad - Math.PI * (Math.sign(angleRad) || 1), fromM, toM });
}

/** The edge, cut wherever a fin begins or ends. */
function stretchesOf(fins: readonly Fin[], lengthM: number): [number, number][] {
  const inner = fins
    .flatMap(({ fromM, toM }) => [fromM, toM])
    .filter((atM) => atM > JOINED_M && atM < lengthM - JOINED_M);
  const cuts = [
    0,
    ...inner.sort((a, b) => a - b).filter((atM, i) => i === 0 || atM - inner[i - 1] > JOINED_M),
    lengthM,
  ];
  return cuts.slice(1).map((toM, i) => [cuts[i], toM]);
}

function gapsOf(fan: readonly Fin[]): { first: Fin; second: Fin; openingRad: number }[] {
  return fan
    .toSorted((a, b) => a.angleRad - b.angleRad)
    .map((first, i, sorted) => {
      const second = sorted[(i + 1) % sorted.length];
      return {
        first,
        second,
        openingRad: second.angleRad - first.angleRad + (i === sorted.length - 1 ? 2 * Math.PI : 0),
      };
    });
}
