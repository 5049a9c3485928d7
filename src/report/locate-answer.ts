// What locating new samples gave, in words.
import { median } from "d3-array";
import type { Positions } from "../channel/recording.js";
import { gapsM } from "../locator/errors.js";
import type { Locator } from "../locator/locator.js";
import { indicesUpTo, pickRows } from "../numeric/arrays.js";
import { accuracyOf } from "../study/deploy.js";
import type { Locations } from "../study/locate.js";
import { omissionNotes } from "./chart-answer.js";
import { counted, fixed, metres, percent } from "./words.js";

const MOST_STRANGENESS = 2;

export function locateNotes({ atlas }: Locator, locations: Locations, truth: Positions | undefined): string[] {
  const { omitted, radii90M } = locations;
  const isInMetres = atlas.anchors.length > 0;
  const [radiusM, strangeness = 0] = [median(radii90M), median(locations.strangeness)];
  const placed = `Located ${counted(radii90M.length - omitted.bad - omitted.unreached, "sample")}`;
  const doubt = radiusM === undefined ? "" : `, with a median 90 % radius of ${metres(radiusM)} m`;
  return [
    `${placed}${isInMetres ? doubt : ", in the chart's own units"}.`,
    ...(strangeness > MOST_STRANGENESS
      ? [
          `Do not trust these positions or radii yet: the samples are ${fixed(strangeness, 1)} times as unlike the anchors as the locator's own were. Check the order of the axes and the antennas, and that the scene and the radio are as they were.`,
        ]
      : []),
    ...(truth && isInMetres ? scoreNotes(locations, truth) : []),
    ...omissionNotes(omitted),
  ];
}

function scoreNotes({ positionsM, radii90M, dimensions }: Locations, { valuesM, columns }: Positions): string[] {
  const all = indicesUpTo(radii90M.length);
  const shared = Math.min(dimensions, columns);
  const gaps = gapsM(pickRows(positionsM, dimensions, all, shared), pickRows(valuesM, columns, all, shared), shared);
  const scored = all.filter((sample) => !Number.isNaN(gaps[sample]));
  if (scored.length === 0) return [];
  const { errorM, coverage90 } = accuracyOf(pickRows(gaps, 1, scored), pickRows(radii90M, 1, scored));
  const covered = coverage90 === undefined ? "" : ` ${percent(coverage90)} lie within their radius.`;
  return [
    `Against ${counted(scored.length, "given position")}, the median error is ${metres(errorM.p50)} m and the P90 ${metres(errorM.p90)} m.${covered}`,
  ];
}
