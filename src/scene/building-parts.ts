// Which building each `building:part` belongs to, and what the parts leave of its outline.
import { greatest } from "d3-array";
import Flatbush from "flatbush";
import { type Footprint, hasTag } from "../formats/footprints.js";
import { areaAround } from "./building.js";
import { areaOfRegions, intersectRegions, type Region, subtractRegions, withoutSlivers } from "./polygons.js";

/** Mappers draw parts by eye, so a strip of outline narrower than this is a slip and no wing. */
const SLIVER_WIDTH_M = 0.5;

/** A footprint in local metres. */
export interface Outline {
  readonly footprint: Footprint;
  readonly regions: readonly Region[];
}

/** The building of each part that has one. What is tagged as both is a part if another building holds it. */
export function findHosts(outlines: readonly Outline[]): Map<Outline, Outline> {
  const hosts = new Map<Outline, Outline>();
  const assign = (parts: readonly Outline[], buildings: readonly Outline[]): void => {
    if (parts.length === 0 || buildings.length === 0) return;
    const hostOf = hostSearch(buildings);
    for (const part of parts) {
      const host = hostOf(part);
      if (host) hosts.set(part, host);
    }
  };
  const tagged = outlines.filter(({ footprint }) => hasTag(footprint.tags, "building:part"));
  const plain = outlines.filter(({ footprint }) => !hasTag(footprint.tags, "building:part"));
  const both = tagged.filter(({ footprint }) => hasTag(footprint.tags, "building"));
  assign(both, plain);
  assign(
    tagged.filter(({ footprint }) => !hasTag(footprint.tags, "building")),
    [...plain, ...both.filter((outline) => !hosts.has(outline))],
  );
  return hosts;
}

/** Finds the building that holds most of a part, and more than half. Of nested buildings, it is the smallest. */
function hostSearch(buildings: readonly Outline[]): (part: Outline) => Outline | undefined {
  const boxes = new Flatbush(buildings.length);
  for (const { regions } of buildings) boxes.add(...areaAround(regions.flat(2)));
  boxes.finish();
  return ({ regions }) => {
    const candidates = boxes.search(...areaAround(regions.flat(2))).map((index) => {
      const building = buildings[index];
      const share = areaOfRegions(intersectRegions(regions, building.regions)) / areaOfRegions(regions);
      return { building, percent: Math.round(100 * share), areaM2: areaOfRegions(building.regions) };
    });
    const holders = candidates.filter(({ percent }) => percent > 50);
    return greatest(holders, (a, b) => a.percent - b.percent || b.areaM2 - a.areaM2)?.building;
  };
}

export function uncoveredRest(outline: readonly Region[], parts: readonly Region[]): readonly Region[] {
  if (parts.length === 0) return outline;
  return subtractRegions(outline, parts).flatMap((region) => withoutSlivers(region, SLIVER_WIDTH_M));
}
