// Plan-view polygon operations. Clipper works on integers, here micrometres from a nearby whole metre.
import {
  booleanOpWithPolyTree,
  ClipType,
  EndType,
  FillRule,
  inflatePaths,
  JoinType,
  type Path64,
  type PolyPath64,
  PolyTree64,
} from "clipper2-ts";
import type { Point2, Ring } from "./building.js";

const STEPS_PER_M = 1e6;

/** An outline, anticlockwise, then its holes, clockwise. */
export type Region = readonly Ring[];

function resolve(rings: readonly Ring[], fillRule: FillRule, grownByM: number): Region[] {
  const [x0, y0] = rings.flat()[0]?.map(Math.round) ?? [0, 0];
  const toSteps = (ring: Ring): Path64 =>
    ring.map(([x, y]) => ({ x: Math.round((x - x0) * STEPS_PER_M), y: Math.round((y - y0) * STEPS_PER_M) }));
  const toMetres = ({ poly }: PolyPath64): Ring =>
    poly!.map(({ x, y }): Point2 => [x0 + x / STEPS_PER_M, y0 + y / STEPS_PER_M]);
  const childrenOf = (parent: PolyPath64): PolyPath64[] =>
    Array.from({ length: parent.count }, (_, i) => parent.child(i));
  const regionsIn = (parent: PolyPath64): Region[] =>
    childrenOf(parent).flatMap((outline) => [
      [outline, ...childrenOf(outline)].map(toMetres),
      ...childrenOf(outline).flatMap(regionsIn),
    ]);

  let paths = rings.map(toSteps);
  if (grownByM > 0) paths = inflatePaths(paths, grownByM * STEPS_PER_M, JoinType.Miter, EndType.Polygon);
  const tree = new PolyTree64();
  booleanOpWithPolyTree(ClipType.Union, paths, null, tree, fillRule);
  return regionsIn(tree);
}

/** The regions that rings enclose by the even-odd rule, whatever their direction, repeats or crossings. */
export function regionsOf(rings: readonly Ring[]): Region[] {
  return resolve(rings, FillRule.EvenOdd, 0);
}

/** The union of regions, each grown by a margin. */
export function mergeRegions(regions: readonly Region[], marginM: number): Region[] {
  return resolve(regions.flat(), FillRule.NonZero, marginM);
}
