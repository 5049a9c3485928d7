// The tables that a run writes, as CSV and on a map as GeoJSON. docs/outputs.md describes them.
import { type Cell, numberCell, rounded, writeCsv } from "../formats/csv.js";
import { degrees, toDb } from "../numeric/units.js";
import { azimuthOf, type Vec3 } from "../numeric/vec3.js";
import { localFrame } from "../scene/geography.js";
import type { Panel } from "../skin/panel.js";
import type { SearchStudy, Study } from "../study/results.js";
import { pointsOf } from "../study/site-users.js";
import type { Site } from "../study/site.js";
import type { Coverage } from "../study/trace.js";
import type { Subject } from "../study/validate.js";
import type { WalkEstimates } from "../study/walks.js";

/** Every row starts with x, y and z. */
interface PointTable {
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

const GEOJSON_VERSION = 1;

/** A row for each station and point; stations count from 0. */
export function coverageFiles({ site, paths, gains }: Coverage): [string, string][] {
  const rows = paths.stations.flatMap(({ offsets }, station) =>
    pointsOf(site.users).map((position, point) => [
      ...position,
      station,
      offsets[point + 1] - offsets[point],
      numberCell(toDb(gains[station][point]), 3),
    ]),
  );
  return filesOf("coverage", { header: ["x", "y", "z", "station", "paths", "gainDb"], rows }, site);
}

export function pointFiles(study: Study): [string, string][] {
  return filesOf("points", pointTable(study), study.coverage.site);
}

/** A row for each point, from the first fresh draw. */
export function pointTable({ coverage, details, results }: SearchStudy & { coverage: Subject }): PointTable {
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
      ...Array.from(positionsM.subarray(point * dimensions, (point + 1) * dimensions), (valueM) =>
        numberCell(valueM, 4),
      ),
      numberCell(scores.error[point], 4),
      numberCell(scores.trustworthiness[point], 5),
      numberCell(scores.continuity[point], 5),
      numberCell(fingerprintErrorsM[point], 4),
      numberCell(toDb(snr[point]), 2),
    ]),
  ]);
  const header = [
    "x",
    "y",
    "z",
    "visibility",
    "anchor",
    ...details.flatMap(({ name }) => columns.map((column) => `${name}.${column}`)),
  ];
  return { header, rows };
}

/** A row for each sample of each walk; walks count from 0. */
export function walkFiles({ walks, results: { scenario } }: Study): [string, string][] {
  if (!walks) return [];
  const { truthM, samplesPerWalk, configurations } = walks;
  const { dimensions } = scenario.chart;
  const place = [...["x", "y", "z"].slice(0, dimensions), "errorM"];
  const columns = [...place, "radius90M", ...place.map((column) => `smoothed.${column}`), "offTrack"];
  const header = configurations.flatMap(({ name }) => columns.map((column) => `${name}.${column}`));
  const rows = pointsOf({ positionsM: truthM }).map((position, sample) => {
    const placeOf = ({ positionsM, errorsM }: WalkEstimates): number[] => [
      ...positionsM.subarray(sample * dimensions, (sample + 1) * dimensions),
      errorsM[sample],
    ];
    const estimates = configurations.flatMap(({ raw, smoothed, radii90M, offTrack }) => [
      ...placeOf(raw),
      radii90M[sample],
      ...placeOf(smoothed),
      offTrack[sample],
    ]);
    const timeS = (sample % samplesPerWalk) * scenario.walks!.intervalS;
    return [Math.floor(sample / samplesPerWalk), timeS, ...position, ...estimates].map((value) => numberCell(value, 4));
  });
  return [["walks.csv", writeCsv(["walk", "timeS", "x", "y", "z", ...header], rows)]];
}

function filesOf(
  name: string,
  { header, rows }: PointTable,
  { surroundings, stations, skins }: Site,
): [string, string][] {
  const csv: [string, string] = [`${name}.csv`, writeCsv(header, rows)];
  const { origin, attribution } = surroundings.summary;
  if (!origin) return [csv];

  const { toLonLat } = localFrame(origin);
  const feature = ([x, y]: Vec3, properties: object): string =>
    JSON.stringify({
      type: "Feature",
      geometry: { type: "Point", coordinates: toLonLat([x, y]).map((value) => rounded(value, 8)) },
      properties,
    });
  const devices = (kind: string, own: readonly Panel[]): string[] =>
    own.map(({ positionM, frame }) =>
      feature(positionM, { kind, z: positionM[2], azimuthDeg: rounded(degrees(azimuthOf(frame.normal)), 3) }),
    );
  const users = rows.map((row) =>
    feature(row as Vec3, { kind: "user", ...Object.fromEntries(header.map((key, i) => [key, row[i] ?? null])) }),
  );
  const opening = JSON.stringify({ type: "FeatureCollection", formatVersion: GEOJSON_VERSION, attribution }).slice(
    0,
    -1,
  );
  return [
    csv,
    [
      `${name}.geojson`,
      `${opening},"features":[\n${[...users, ...devices("station", stations), ...devices("skin", skins)].join(",\n")}\n]}\n`,
    ],
  ];
}
