// The figures of a chart of a user's own channels.
import { extent, min } from "d3-array";
import { knownPoints } from "../chart/scores.js";
import { costQuantiles } from "../design/objective.js";
import { indicesUpTo, spreadOut } from "../numeric/arrays.js";
import type { Vec3 } from "../numeric/vec3.js";
import { areaAround } from "../scene/building.js";
import type { ChartStudy, Estimates } from "../study/chart-results.js";
import { CURVE_SHARES } from "../study/summaries.js";
import { cdfSpec } from "./cdf-figures.js";
import type { Figure } from "./figure.js";
import { anchorFigures } from "./method.js";
import { colourBar, type Dot, dotLayer, panelTitle, planFrame, type PlanFrame, planPanel } from "./plan.js";
import { configurationLabel, counted, errorText } from "./words.js";

/** More dots than this would only cover each other. */
const MOST_DOTS = 8000;

export function chartFigures(study: ChartStudy): Figure[] {
  const { results, estimates, truthM } = study;
  if (results.assumptions.scoring === "features") return [unscaledFigure(study)];
  const scored = knownPoints(truthM, 2).filter((point) => !Number.isNaN(estimates[0].scores.error[point]));
  const shown = Array.from(spreadOut(scored, MOST_DOTS));
  const places = shown.map((point): Vec3 => [truthM[3 * point], truthM[3 * point + 1], 0]);
  const frameOf = (panels: number): PlanFrame =>
    planFrame(areaAround(places), places, Math.min(520, 1000 / panels), 420);
  const curves = estimates.map(({ name, scores }) => ({ name, curve: costQuantiles(scores, "error", CURVE_SHARES) }));
  return [
    {
      name: "cdf-error",
      title: "Position error",
      caption: "Over the scored samples; further left is better.",
      spec: cdfSpec("error", curves),
      dense: false,
    },
    chartsFigure(study, shown, frameOf(estimates.length + 1)),
    errorMapsFigure(study, shown, frameOf(estimates.length)),
    ...anchorFigures(results.anchorShares),
  ];
}

function dotsAt(
  positionsM: Float64Array,
  width: number,
  points: readonly number[],
  valueOf: (point: number) => number,
): Dot[] {
  return points.map((point) => ({
    x: positionsM[width * point],
    y: positionsM[width * point + 1],
    value: valueOf(point),
  }));
}

function titleOf({ results }: ChartStudy, { name }: Estimates, panel: number): ReturnType<typeof panelTitle> {
  return panelTitle(
    panel,
    configurationLabel(name),
    errorText(results.configurations.find((own) => own.name === name)!.errorM!),
  );
}

function chartsFigure(study: ChartStudy, shown: readonly number[], frame: PlanFrame): Figure {
  const { truthM, estimates, results } = study;
  const axis = frame.width > frame.height ? 0 : 1;
  const along = (point: number): number => truthM[3 * point + axis];
  const color = colourBar(frame, `True ${"xy"[axis]} (m)`, { scheme: "viridis", domain: extent(shown, along) });
  const truth = planPanel(
    frame,
    panelTitle(
      0,
      "True positions",
      `${shown.length < results.samples.scored ? `${shown.length.toLocaleString("en")} of ` : ""}${counted(results.samples.scored, "scored sample")}`,
    ),
    [dotLayer(frame, dotsAt(truthM, 3, shown, along), color, 0.9)],
  );
  const charts = estimates.map((own, i) => {
    const dots = dotsAt(own.positionsM, results.assumptions.dimensions, shown, along);
    return planPanel(frame, titleOf(study, own, i + 1), [dotLayer(frame, dots, color, 0.9)], false);
  });
  return {
    name: "charts",
    title: "Channel charts",
    caption: `Where each method puts the scored samples, coloured by their true ${"xy"[axis]}.`,
    spec: { hconcat: [truth, ...charts] },
    dense: true,
  };
}

function errorMapsFigure(study: ChartStudy, shown: readonly number[], frame: PlanFrame): Figure {
  const { truthM, estimates, results } = study;
  const scale = {
    scheme: "magma",
    reverse: true,
    domain: [0, results.configurations.at(-1)!.errorM!.p95 || 1],
    nice: true,
  };
  const panels = estimates.map((own, i) => {
    const dots = dotsAt(truthM, 3, shown, (point) => own.scores.error[point]);
    return planPanel(
      frame,
      titleOf(study, own, i),
      [dotLayer(frame, dots, colourBar(frame, "Error (m)", scale))],
      i === 0,
    );
  });
  return {
    name: "error-maps",
    title: "Where the error lies",
    caption: "Each scored sample at its true position; larger errors take the darkest colour.",
    spec: { hconcat: panels },
    dense: true,
  };
}

function unscaledFigure({ estimates: [{ positionsM }], samples, timesS, results }: ChartStudy): Figure {
  const startS = timesS && min(timesS)!;
  const shown = Array.from(spreadOut(indicesUpTo(samples.length), MOST_DOTS));
  const dots = dotsAt(positionsM, results.assumptions.dimensions, shown, (point) =>
    timesS ? timesS[point] - startS! : samples[point] + 1,
  );
  const places = dots.map(({ x, y }): Vec3 => [x, y, 0]);
  const frame = { ...planFrame(areaAround(places), places, 620, 520), unitless: true };
  const color = colourBar(frame, timesS ? "Time (s)" : "Sample", { scheme: "viridis", zero: false });
  return {
    name: "charts",
    title: "The channel chart",
    caption:
      "Samples that lie close here were probably taken close together. Its size, turn and mirror image are arbitrary.",
    spec: planPanel(frame, undefined, [dotLayer(frame, dots, color, 0.9)]),
    dense: true,
  };
}
