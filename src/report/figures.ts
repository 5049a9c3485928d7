import type { Study } from "../study/results.js";
import { cdfFigure } from "./cdf-figures.js";
import { codebookFigure } from "./codebook-figure.js";
import type { Figure } from "./figure.js";
import { chartsFigure, errorMapsFigure, sceneFigure, signalMapsFigure } from "./map-figures.js";
import { anchorFigures } from "./method.js";
import { walksFigure } from "./walks-figure.js";
import { worldFigure } from "./world-figure.js";

/** The paper's figures 2 to 6, then the maps and the codebook. */
export function studyFigures(study: Study): Figure[] {
  const { results, coverage } = study;
  return [
    sceneFigure(coverage),
    cdfFigure(study, "trustworthiness"),
    cdfFigure(study, "continuity"),
    cdfFigure(study, "error"),
    chartsFigure(study),
    errorMapsFigure(study),
    signalMapsFigure(study),
    ...anchorFigures(results.anchorShares),
    ...(results.search ? [codebookFigure(results, results.search)] : []),
    ...(study.walks ? [walksFigure(study, study.walks)] : []),
    ...(results.world ? [worldFigure(results.world)] : []),
  ];
}
