// The tables and arrays that a run writes. docs/outputs.md describes them.
import { type Cell, rounded, writeCsv } from "../formats/csv.js";
import { toDb } from "../numeric/units.js";
import type { Study } from "../study/results.js";
import { pointsOf } from "../study/site-users.js";
import type { Coverage } from "../study/trace.js";

function cell(value: number, decimals: number): Cell {
  return Number.isFinite(value) ? rounded(value, decimals) : undefined;
}

/** A row for each station and point; stations count from 0. */
export function coverageCsv({ site, paths, gains }: Coverage): string {
  const rows = paths.stations.flatMap(({ offsets }, station) =>
    pointsOf(site.users).map((position, point) => [
      ...position,
      station,
      offsets[point + 1] - offsets[point],
      cell(toDb(gains[station][point]), 3),
    ]),
  );
  return writeCsv(["x", "y", "z", "station", "paths", "gainDb"], rows);
}

/** A row for each point, from the first fresh draw. */
export function pointsCsv({ coverage, details, results }: Study): string {
  const { dimensions } = results.scenario.chart;
  const anchors = new Set(details[0].evaluations[0].anchors);
  const columns = [
    ...["x", "y", "z"].slice(0, dimensions),
    "errorM",
    "trustworthiness",
    "continuity",
    "knnErrorM",
    "snrDb",
  ];
  const rows = pointsOf(coverage.site.users).map((position, point) => [
    ...position,
    coverage.visibility[point],
    Number(anchors.has(point)),
    ...details.flatMap(({ evaluations: [{ positionsM, scores, fingerprintErrorsM }], snr }) => [
      ...Array.from(positionsM.subarray(point * dimensions, (point + 1) * dimensions), (valueM) => cell(valueM, 4)),
      cell(scores.error[point], 4),
      cell(scores.trustworthiness[point], 5),
      cell(scores.continuity[point], 5),
      cell(fingerprintErrorsM[point], 4),
      cell(toDb(snr[point]), 2),
    ]),
  ]);
  return writeCsv(
    [
      "x",
      "y",
      "z",
      "visibility",
      "anchor",
      ...details.flatMap(({ name }) => columns.map((column) => `${name}.${column}`)),
    ],
    rows,
  );
}
