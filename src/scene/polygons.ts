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
import { sum } from "d3-array";
import { polygonArea } from "d3-polygon";
import type { Point2, Ring } from "./building.js";

const STEPS_PER_M = 1e6;

/** An outline, anticlockwise, then its holes, clockwise. */
export type Region = readonly Ring[];

interface Operation {
  readonly fillRule?: FillRule;
  readonly grownByM?: number;
  /** How far a grown corner may reach, in multiples of the growth. */
  readonly mitreLimit?: number;
  readonly clip?: readonly [ClipType, readonly Ring[]];
}

function resolve(rings: readonly Ring[], operation: Operation): Region[] {
  const { fillRule = FillRule.NonZero, grownByM = 0, mitreLimit = 2, clip } = operation;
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
  if (grownByM !== 0) paths = inflatePaths(paths, grownByM * STEPS_PER_M, JoinType.Miter, EndType.Polygon, mitreLimit);
  const tree = new PolyTree64();
  booleanOpWithPolyTree(clip?.[0] ?? ClipType.Union, paths, clip?.[1].map(toSteps) ?? null, tree, fillRule);
  return regionsIn(tree);
}

/** The regions that rings enclose by the even-odd rule, whatever their direction, repeats or crossings. */
export function regionsOf(rings: readonly Ring[]): Region[] {
  return resolve(rings, { fillRule: FillRule.EvenOdd });
}

/** The union of regions, each grown by a margin. */
export function mergeRegions(regions: readonly Region[], marginM: number): Region[] {
  return resolve(regions.flat(), { grownByM: marginM });
}

export function intersectRegions(a: readonly Region[], b: readonly Region[]): Region[] {
  return resolve(a.flat(), { clip: [ClipType.Intersection, b.flat()] });
}

export function subtractRegions(from: readonly Region[], removed: readonly Region[]): Region[] {
  return resolve(from.flat(), { clip: [ClipType.Difference, removed.flat()] });
}

/** In square metres. */
export function areaOfRegions(regions: readonly Region[]): number {
  // d3 has y pointing down, so its sign is the opposite.
  return -sum(regions.flat(), (ring) => polygonArea(ring as [number, number][]));
}

/** A region without its strips narrower than a width, which vanish when it is shrunk and grown back. */
export function withoutSlivers(region: Region, widthM: number): Region[] {
  const mitreLimit = 10;
  const core = resolve(region, { grownByM: -widthM / 2, mitreLimit });
  if (core.length === 0) return [];
  const kept = resolve(core.flat(), { grownByM: widthM / 2, mitreLimit, clip: [ClipType.Intersection, region] });
  // The round trip rounds the corners' coordinates, so keep the exact ones where it removed nothing.
  return areaOfRegions([region]) - areaOfRegions(kept) < 1e-3 ? [region] : kept;
}
