// Names and numbers as the report, the figures and the terminal all write them.
import type { Metric } from "../chart/scores.js";
import type { Objective } from "../design/objective.js";
import type { ErrorSummary } from "../locator/errors.js";
import type { Stage } from "../study/progress.js";
import { REALISTIC } from "../study/results.js";
import type { Reach } from "../study/trace.js";
import type { CaseName } from "../study/world.js";

export { counted } from "../dataset/words.js";

export const VISIBILITY_LABELS: Readonly<Record<Reach, string>> = {
  direct: "With a direct link",
  lineOfSight: "Line of sight",
  reflectedOnly: "Indirect only",
  noPath: "No path",
};

export const CASE_LABELS: Readonly<Record<CaseName, string>> = {
  unperturbed: "Unperturbed",
  calibration: "Array drift",
  route: "Anchors on a route",
  blockage: "Blockage",
  scene: "Changed scene",
  all: "All together",
};

export const STAGE_LABELS: Readonly<Record<Stage, string>> = {
  trace: "Tracing paths",
  channels: "Building channels",
  search: "Searching",
  validate: "Scoring fresh draws",
  realistic: "Scoring real physics",
  sites: "Screening sites",
  compare: "Comparing",
  features: "Reading samples",
  chart: "Charting",
  scores: "Scoring",
  locate: "Locating",
  walks: "Following walks",
  world: "Perturbing the world",
  report: "Drawing figures",
};

const CONFIGURATION_LABELS: Readonly<Record<string, string>> = {
  none: "No skin",
  specular: "Specular",
  best: "Best codewords",
  designed: "Designed",
  existing: "Skins in place",
  random: "Random phases",
  codebook: "The paper's codebook",
  reconfigurable: "Reconfigurable",
  "extra-station": "One more station",
  chart: "Chart",
  knn: "3 nearest anchors",
  smoothed: "Smoothed chart",
};

export function configurationLabel(name: string): string {
  if (name.endsWith(REALISTIC)) return `${configurationLabel(name.replace(REALISTIC, ""))}, realistic`;
  return CONFIGURATION_LABELS[name] ?? `${name.replace("skin-", "Skin ")} alone`;
}

export function fixed(value: number, decimals: number): string {
  const text = value.toFixed(decimals);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

/** To a decimetre, and finer below a metre. */
export function metres(valueM: number): string {
  return fixed(valueM, valueM !== 0 && Math.abs(valueM) < 0.1 ? 3 : Math.abs(valueM) < 1 ? 2 : 1);
}

export function centimetres(valueM: number): string {
  return `${Number((100 * valueM).toFixed(1))} cm`;
}

export function errorText({ p50, p90 }: ErrorSummary): string {
  return `median ${metres(p50)} m, P90 ${metres(p90)} m`;
}

export function scoreText(metric: Metric, value: number): string {
  return metric === "error" ? `${metres(value)} m` : fixed(value, 3);
}

export function percent(share: number): string {
  return `${Number((100 * share).toFixed(share > 0 && share < 0.01 ? 1 : 0))} %`;
}

/** "90th-percentile error"; for a score where more is better, the same users are at the 10th. */
export function objectiveName({ metric, quantile }: Objective): string {
  const rank = Number((100 * (metric === "error" ? quantile : 1 - quantile)).toFixed(1));
  if (rank === 50) return `median ${metric}`;
  const suffixes: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };
  return `${rank}${suffixes[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)] ?? "th"}-percentile ${metric}`;
}

export function capitalised(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
