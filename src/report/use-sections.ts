// What the report says of the locator in use: on walks, and in a world that is not the model.
import { greatest } from "d3-array";
import type { Gain } from "../design/objective.js";
import type { Accuracy } from "../study/deploy.js";
import type { Results } from "../study/results.js";
import type { Scenario } from "../study/schema.js";
import type { WalkResults, WalkScore } from "../study/walks.js";
import type { WorldResults } from "../study/world.js";
import { mapNotes } from "./answer.js";
import type { FigureName } from "./figure.js";
import type { Table } from "./tables.js";
import { CASE_LABELS, configurationLabel, counted, fixed, metres, percent } from "./words.js";

export interface Section {
  readonly title: string;
  readonly texts: readonly string[];
  readonly table: Table;
  /** Explains the table. */
  readonly note: string;
  readonly figure: FigureName;
}

/** One for each of `walks` and `world` that the scenario sets. */
export function useSections({ walks, world, scenario }: Results): Section[] {
  return [...(walks ? [walkSection(walks, scenario)] : []), ...(world ? [worldSection(world, scenario)] : [])];
}

function radiusCell({ coverage90 }: Accuracy): string {
  return coverage90 === undefined ? "" : percent(coverage90);
}

function walkSection({ samples, configurations }: WalkResults, scenario: Scenario): Section {
  const { count, durationS, speedMPerS, intervalS, dropoutM } = scenario.walks!;
  const cells = (score: WalkScore): string[] => [
    metres(score.errorM.p50),
    metres(score.errorM.p90),
    radiusCell(score),
    `${fixed(100 * score.dropouts.share, 1)} %`,
    String(score.dropouts.runs),
    fixed(score.dropouts.longestS, 1),
  ];
  const findings = configurations.map(
    ({ name, raw, smoothed, offTrack }) =>
      `${configurationLabel(name)}: smoothing takes the P90 error from ${metres(raw.errorM.p90)} to ${metres(smoothed.errorM.p90)} m, and sets ${counted(offTrack, "estimate")} aside.`,
  );
  return {
    title: "Along walks",
    texts: [
      `The first fresh draw's locator places ${counted(samples, "new sample")}, one every ${intervalS} s on ${counted(count, "walk")} of ${durationS} s at ${speedMPerS} m/s. ${findings.join(" ")}`,
    ],
    table: {
      header: ["On walks", "Estimates", "Median (m)", "P90 (m)", "In radius", "Dropouts", "Runs", "Longest (s)"],
      rows: configurations.flatMap(({ name, raw, smoothed }) => [
        [configurationLabel(name), "One by one", ...cells(raw)],
        ["", "Smoothed", ...cells(smoothed)],
      ]),
      textColumns: 2,
    },
    note: `A dropout is a step with an error above ${dropoutM} m, and a run is an unbroken stretch of them. “In radius” is the share of errors within the locator's 90 % radius, which smoothing leaves as it is. Smoothing looks both back and ahead.`,
    figure: "walks",
  };
}

/** A gain times `sign`, with the margin of its 95 % interval. */
function pairedCell(gain: Gain | undefined, sign: 1 | -1): string {
  if (!gain) return "";
  const valueM = sign * gain.mean;
  return `${valueM > 0 ? "+" : ""}${metres(valueM)} ± ${metres(gain.interval95[1] - gain.mean)}`;
}

function worldSection(world: WorldResults, scenario: Scenario): Section {
  const { cases } = world;
  const hasSkins = cases[0].configurations.length > 1;
  return {
    title: "When the world is not the model",
    texts: [
      `In each case a locator is fitted to the survey alone, and then places users at the unlabelled points, measured afresh. ${worldFinding(world)}`,
      ...caseNotes(world, scenario),
    ],
    table: {
      header: [
        "World",
        "Configuration",
        "Median (m)",
        "P90 (m)",
        "P90 rise",
        "In radius",
        ...(hasSkins ? ["Skins' gain"] : []),
      ],
      rows: cases.flatMap(({ name, configurations }) =>
        configurations.map((own, i) => [
          i === 0 ? CASE_LABELS[name] : "",
          configurationLabel(own.name),
          metres(own.errorM.p50),
          `${metres(own.errorM.p90)} ± ${metres(own.spread.p90M.standardDeviation)}`,
          pairedCell(own.againstUnperturbed, -1),
          radiusCell(own),
          ...(hasSkins ? [pairedCell(own.gain, 1)] : []),
        ]),
      ),
      textColumns: 2,
    },
    note: `Means over the fresh draws; the ± of P90 is the standard deviation between them. The rise over the unperturbed case${hasSkins ? " and the skins' gain in P90 are" : " is"} paired by draw, in metres, with a 95 % interval. “In radius” is the share of errors within the locator's 90 % radius.`,
    figure: "world",
  };
}

/** Of the winner, or of no skin if there is none. */
function worldFinding({ cases }: WorldResults): string {
  const [before, ...singles] = cases
    .filter(({ name }) => name !== "all")
    .map(({ name, configurations }) => ({ label: CASE_LABELS[name], ...configurations.at(-1)! }));
  const harmful = singles.filter(({ againstUnperturbed }) => againstUnperturbed!.verdict === "worse");
  const worst = greatest(harmful, ({ errorM }) => errorM.p90);
  if (!worst) return "No single departure raises the P90 error by more than the draws vary.";
  return `The largest clear harm is in the case “${worst.label}”: the P90 error goes from ${metres(before.errorM.p90)} to ${metres(worst.errorM.p90)} m (${configurationLabel(worst.name).toLowerCase()}).`;
}

function caseNotes({ route: taken, scene: later }: WorldResults, scenario: Scenario): string[] {
  const { calibration, route, blockage, scene } = scenario.world!;
  const builtOver = later?.builtOver
    ? ` It builds over ${counted(later.builtOver, "point")}, which no case scores.`
    : "";
  return [
    calibration &&
      `${CASE_LABELS.calibration}: after the survey, each antenna's gain and phase shift at random, with standard deviations of ${calibration.gainDb} dB and ${calibration.phaseDeg}°. An error that the survey shares with its users mostly cancels, so only this drift is simulated.`,
    route &&
      `${CASE_LABELS.route}: the same number of anchors is taken every ${metres(taken!.spacingM)} m along ${counted(route.count, "walk")}, which leave parts of the area unvisited. Their positions are off by ${route.gpsErrorM} m east and north (standard deviation), alike over about ${route.correlationM} m of the way.`,
    blockage &&
      `${CASE_LABELS.blockage}: after the survey, blockers ${blockage.widthDeg}° wide hide ${percent(blockage.share)} of each user's horizon at random. Every path through one loses ${blockage.lossDb} dB, the strongest too.`,
    scene &&
      `${CASE_LABELS.scene}: after the survey, the scene becomes ${scene.file}. ${mapNotes(later!.map).join(" ")}${builtOver}`,
  ].filter((note) => note !== undefined);
}
