// The tables that chart and locate write: a row for each sample, in the data's order. docs/outputs.md describes them.
import { range } from "d3-array";
import { type Cell, numberCell, writeCsv } from "../formats/csv.js";
import type { ChartStudy } from "../study/chart-results.js";
import type { Locations } from "../study/locate.js";

const AXES = ["x", "y", "z"];

function positionCells(positionsM: Float64Array, width: number, row: number, dimensions: number = width): Cell[] {
  return range(dimensions).map((axis) => numberCell(positionsM[row * width + axis], 4));
}

export function samplesCsv({ results, samples, omitted, truthM, anchors, estimates, radii90M }: ChartStudy): string {
  const { dimensions } = results.assumptions;
  const axes = AXES.slice(0, dimensions);
  const header = [
    "sample",
    "role",
    ...axes,
    ...estimates.flatMap(({ name }) => [...axes, "errorM"].map((column) => `${name}.${column}`)),
    "radius90M",
  ];
  const isAnchor = new Set(anchors);
  const rows: Cell[][] = [];
  for (const [sample, omission] of omitted)
    rows[sample] = [sample + 1, omission, ...header.slice(2).map(() => undefined)];
  samples.forEach((sample, row) => {
    rows[sample] = [
      sample + 1,
      isAnchor.has(row) ? "anchor" : Number.isNaN(truthM[3 * row]) ? "unknown" : "scored",
      ...positionCells(truthM, 3, row, dimensions),
      ...estimates.flatMap(({ positionsM, scores }) => [
        ...positionCells(positionsM, dimensions, row),
        numberCell(scores.error[row], 4),
      ]),
      numberCell(radii90M[row], 4),
    ];
  });
  return writeCsv(header, rows);
}

export function locationsCsv({ dimensions, positionsM, radii90M, smoothed }: Locations): string {
  const axes = AXES.slice(0, dimensions);
  const header = [...axes, "radius90M", ...(smoothed ? [...axes.map((axis) => `smoothed.${axis}`), "offTrack"] : [])];
  const rows = Array.from(radii90M, (radiusM, sample) => [
    ...positionCells(positionsM, dimensions, sample),
    numberCell(radiusM, 4),
    ...(smoothed ? [...positionCells(smoothed.positionsM, dimensions, sample), smoothed.offTrack[sample]] : []),
  ]);
  return writeCsv(header, rows);
}
