// Tables of text, for the page and the terminal.
import { listed } from "../dataset/words.js";
import { quantiles } from "../numeric/statistics.js";
import { degrees, toDb } from "../numeric/units.js";
import { azimuthOf } from "../numeric/vec3.js";
import type { Grid } from "../skin/panel.js";
import type { Slope } from "../skin/profile.js";
import { type Results, type SearchResults, type SearchStudy, type Study, winnerOf } from "../study/results.js";
import { CURVE_SHARES, type ScoreSummary } from "../study/summaries.js";
import { type Coverage, REACHES } from "../study/trace.js";
import { configurationLabel, counted, fixed, metres, percent, VISIBILITY_LABELS } from "./words.js";

/** The first `textColumns` hold words, the rest numbers. */
export interface Table {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly textColumns: number;
}

const SCORE_HEADER = ["Median (m)", "P90 (m)", "P95 (m)", "TW", "CT", "Stress", "3-NN median", "3-NN P90"];

function scoreCells(
  { errorM, trustworthiness, continuity, stress, knnErrorM }: ScoreSummary,
  p90Spread: string = "",
): string[] {
  const chart = [metres(errorM.p50), metres(errorM.p90) + p90Spread, metres(errorM.p95)];
  return [
    ...chart,
    fixed(trustworthiness, 3),
    fixed(continuity, 3),
    stress === undefined ? "" : fixed(stress, 3),
    metres(knnErrorM.p50),
    metres(knnErrorM.p90),
  ];
}

export function summaryTable({ configurations }: SearchResults): Table {
  return {
    header: ["Configuration", ...SCORE_HEADER],
    rows: configurations.map((own) => [
      configurationLabel(own.name),
      ...scoreCells(own, ` ± ${fixed(own.spread.p90M.standardDeviation, 1)}`),
    ]),
    textColumns: 1,
  };
}

export function visibilityTable(results: SearchResults): Table {
  const compared = [results.configurations[0], winnerOf(results)].filter((own) => own !== undefined);
  const rows = REACHES.flatMap((kind) =>
    compared.flatMap(({ name, byVisibility }, i) => {
      const label = i === 0 ? `${VISIBILITY_LABELS[kind]} (${results.points[kind]})` : "";
      return byVisibility[kind] ? [[label, configurationLabel(name), ...scoreCells(byVisibility[kind])]] : [];
    }),
  );
  // Stress is of a whole chart.
  const header = ["Points", "Configuration", ...SCORE_HEADER];
  const withoutStress = (row: readonly string[]): string[] => row.toSpliced(header.indexOf("Stress"), 1);
  return { header: withoutStress(header), rows: rows.map(withoutStress), textColumns: 2 };
}

const SHOWN_PERCENTILES = [10, 30, 50, 60, 70, 80, 90, 95, 99];

/** The error at each percentile, without skins and with the winner. */
export function percentileTable({ details }: SearchStudy, winner: string): Table {
  const [before, after] = ["none", winner].map((name) => {
    const { curves } = details.find((own) => own.name === name)!;
    return SHOWN_PERCENTILES.map((rank) => curves.error[CURVE_SHARES.indexOf(rank / 100)]);
  });
  return {
    header: ["Error (m)", configurationLabel("none"), configurationLabel(winner), "Gain"],
    rows: SHOWN_PERCENTILES.map((rank, i) => [`P${rank}`, ...[before[i], after[i], before[i] - after[i]].map(metres)]),
    textColumns: 1,
  };
}

export const SLOPE_HEADER = ["Slope right, up", "Phase step right, up"];

function profileText({ horizontal, vertical, pattern }: Slope & { readonly pattern?: string }): string {
  const slope = `slope ${fixed(horizontal, 3)}, ${fixed(vertical, 3)}`;
  return !pattern ? slope : horizontal === 0 && vertical === 0 ? pattern : `${slope} with ${pattern}`;
}

export function slopeCells({ horizontal, vertical }: Slope, { spacingWavelengths }: Grid): string[] {
  return [
    [horizontal, vertical].map((sine) => fixed(sine, 3)).join(", "),
    [horizontal, vertical].map((sine) => `${fixed(-360 * sine * spacingWavelengths, 1)}°`).join(", "),
  ];
}

/** Where each skin goes, and the ramp to print on it. */
export function skinTable({ results, coverage: { site } }: Study): Table {
  const { profiles } = winnerOf(results)!;
  const ramps = profiles.every((own) => !own!.pattern);
  const rows = site.skins.map((panel, skin) => {
    const { positionM, frame, columns, rows: atomRows, spacingWavelengths } = panel;
    const sides = [columns, atomRows].map((count) =>
      fixed(100 * count * spacingWavelengths * site.model.wavelengthM, 1),
    );
    return [
      String(skin + 1),
      positionM.map((value) => fixed(value, 2)).join(", "),
      `${fixed(degrees(azimuthOf(frame.normal)), 1)}°`,
      sides.join(" × "),
      ...(ramps ? slopeCells(profiles[skin]!, panel) : [profileText(profiles[skin]!)]),
    ];
  });
  return {
    header: ["Skin", "Position (m)", "Faces", "Size (cm)", ...(ramps ? SLOPE_HEADER : ["Phases"])],
    rows,
    textColumns: 1,
  };
}

export function assumptionTable(results: Results): Table {
  const { assumptions, scenario, map } = results;
  const { frequencyGHz, txPowerDbm, noisePowerDbm, maxDepth } = assumptions;
  const arrays = scenario.stations.map(
    ({ columns, rows, pattern, polarisation }) => `${columns} × ${rows} ${pattern}, ${polarisation} polarisation`,
  );
  const effects = (["diffraction", "transmission", "scattering"] as const).map(
    (name) => `${assumptions[name] ? "with" : "no"} ${name}`,
  );
  const origin = map.origin
    ? `, with (0, 0) at latitude ${map.origin.latitude.toFixed(6)}, longitude ${map.origin.longitude.toFixed(6)}`
    : "";
  const rows = [
    ["Map", `${scenario.scene.file}${origin}`],
    [
      "Radio",
      `${frequencyGHz} GHz, ${fixed(txPowerDbm, 1)} dBm sent, ${fixed(noisePowerDbm, 1)} dBm of noise per antenna`,
    ],
    ["Stations", arrays.join("; ")],
    [
      "Propagation",
      `${assumptions.importedPaths ? "paths from a file; " : ""}up to ${counted(maxDepth, "interaction")} on a path; ${effects.join(", ")}`,
    ],
    ...measuredRows(results),
  ];
  return { header: [], rows, textColumns: 2 };
}

/** How covariances were measured, charted and scored. */
export function measuredRows({ assumptions, scenario, comparison, timingsS }: SearchResults): string[][] {
  const { snapshots, covariance, method, anchors, seed } = assumptions;
  return [
    [
      "Covariance",
      `${snapshots === "ideal" ? "ideal" : counted(snapshots, "sample")}, paths added ${covariance === "paths" ? "in power" : "coherently"}`,
    ],
    [
      "Chart",
      `${method} in ${scenario.chart.dimensions} dimensions on ${listed(comparison.views.map(({ name }) => name))} features, with ${percent(anchors)} of the points as anchors`,
    ],
    [
      "TW and CT",
      `against ${scenario.scores.reference === "positions" ? "true positions" : "the features"}, over the nearest ${percent(scenario.scores.neighbourShare)} of the points`,
    ],
    ["Seed", String(seed)],
    timeRow(timingsS),
  ];
}

export function timeRow(timingsS: Results["timingsS"]): string[] {
  const stages = Object.entries(timingsS).map(([stage, seconds]) => `${stage} ${fixed(seconds, 1)} s`);
  return ["Time", stages.join(", ")];
}

export function coverageTable({ paths, gains }: Coverage): Table {
  const rows = gains.map((own, station) => {
    const levelsDb = own.filter((gain) => gain > 0).map(toDb);
    const levels =
      levelsDb.length > 0 ? quantiles(levelsDb, [0.1, 0.5, 0.9]).map((levelDb) => fixed(levelDb, 1)) : ["", "", ""];
    return [
      String(station + 1),
      String(paths.stations[station].delaysS.length),
      `${levelsDb.length} of ${own.length}`,
      ...levels,
    ];
  });
  return { header: ["Station", "Paths", "Points reached", "Gain P10 (dB)", "Median", "P90"], rows, textColumns: 1 };
}
