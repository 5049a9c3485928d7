// A chart of a user's own channels, in words and tables.
import type { ChartResults, SampleCounts, Scoring } from "../study/chart-results.js";
import type { Omission } from "../study/screening.js";
import type { Answer } from "./answer.js";
import { blendText } from "./method.js";
import type { Table } from "./tables.js";
import { configurationLabel, counted, fixed, metres, percent } from "./words.js";

export function chartAnswerOf(results: ChartResults): Answer {
  const { samples, configurations, coverage90, comparison, assumptions } = results;
  const [{ errorM }] = configurations;
  const knnM = configurations.find(({ name }) => name === "knn")?.errorM;
  const evidence = [
    scoringText(assumptions.scoring, samples),
    knnM &&
      `Fingerprinting by the 3 nearest of the same anchors gives a median of ${metres(knnM.p50)} m and a P90 of ${metres(knnM.p90)} m${knnM.p90 < errorM!.p90 ? ", so the chart does not beat it here" : ""}.`,
    coverage90 !== undefined && `The 90 % radius holds the truth for ${percent(coverage90)} of the scored samples.`,
    `The method is ${blendText(comparison)}.`,
  ];
  const caveats = [
    ...omissionNotes(samples),
    assumptions.hasTimes &&
      !comparison.recipes.some(({ timed, share }) => timed && share > 0) &&
      "The time stamps are not part of the chart: its method has no use for them, or they did not help.",
    knnM &&
      "The scored samples come from the same recording as the anchors. On another day or route, expect larger errors than these and than the radius allows for.",
    samples.anchors === 0 && "With no anchors, the locator gives coordinates in the chart's own units, and no radius.",
    knnM && samples.anchors < 9 && "With fewer than 9 anchors, the locator gives no radius.",
  ];
  const texts = (parts: readonly unknown[]): string[] => parts.filter((part) => typeof part === "string");
  return {
    headline: errorM
      ? `Half the samples are located within ${metres(errorM.p50)} m, and 90 % within ${metres(errorM.p90)} m.`
      : `${counted(samples.charted, "sample")} are charted, without a scale, since no position is known.`,
    evidence: texts(evidence),
    caveats: texts(caveats),
  };
}

function scoringText(scoring: Scoring, { anchors, scored }: SampleCounts): string {
  return {
    unlabelled: `The chart was given the positions of ${counted(anchors, "sample")}, and is scored on ${scored.toLocaleString("en")} others.`,
    "cross-validation": `All ${counted(anchors, "known position")} are anchors, so the scores are from cross-validation on ${scored.toLocaleString("en")} of them.`,
    "affine-fit": `The chart was given no position. It is scored after an affine fit to all ${counted(scored, "true position")}.`,
    features: "Trustworthiness and continuity are taken against the features' own neighbours.",
  }[scoring];
}

export function omissionNotes({ unreached, bad }: Readonly<Record<Omission, number>>): string[] {
  return [
    ...(unreached > 0 ? [`Left out, with empty rows: ${counted(unreached, "user")} that no path reaches.`] : []),
    ...(bad > 0 ? [`Left out, with empty rows: ${counted(bad, "sample")} holding NaN, infinity or only zeros.`] : []),
  ];
}

export function chartTable({ configurations, assumptions }: ChartResults): Table {
  const [{ errorM: scored, dropouts: timed }] = configurations;
  return {
    header: [
      "Method",
      ...(scored ? ["Mean (m)", "Median (m)", "P90 (m)", "P95 (m)", "Stress"] : []),
      "TW",
      "CT",
      ...(timed ? [`Over ${assumptions.dropoutM} m`, "Longest (s)"] : []),
    ],
    rows: configurations.map(({ name, errorM, stress, trustworthiness, continuity, dropouts }) => [
      configurationLabel(name),
      ...(errorM ? [...[errorM.mean, errorM.p50, errorM.p90, errorM.p95].map(metres), scoreCell(stress)] : []),
      scoreCell(trustworthiness),
      scoreCell(continuity),
      ...(dropouts ? [percent(dropouts.share), fixed(dropouts.longestS, 1)] : []),
    ]),
    textColumns: 1,
  };
}

function scoreCell(score: number | undefined): string {
  return Number.isFinite(score) ? fixed(score!, 3) : "";
}
