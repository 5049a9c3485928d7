import type { Study } from "../study/results.js";
import { cdfFigure } from "./cdf-figures.js";
import { codebookFigure } from "./codebook-figure.js";
import type { Figure } from "./figure.js";
import { chartsFigure, errorMapsFigure, type MappedStudy, sceneFigure, signalMapsFigure } from "./map-figures.js";
import { anchorFigures } from "./method.js";
import { walksFigure } from "./walks-figure.js";
import { worldFigure } from "./world-figure.js";

/** The paper's figures 3 to 6, then the maps and the codebook. */
export function searchFigures(study: MappedStudy): Figure[] {
  const { results } = study;
  return [
    cdfFigure(study, "trustworthiness"),
    cdfFigure(study, "continuity"),
    cdfFigure(study, "error"),
    chartsFigure(study),
    errorMapsFigure(study),
    signalMapsFigure(study),
    ...anchorFigures(results.anchorShares),
    ...(results.search ? [codebookFigure(results, results.search)] : []),
  ];
}

export function studyFigures(study: Study): Figure[] {
  const { results, coverage } = study;
  return [
    sceneFigure(coverage),
    ...searchFigures(study),
    ...(study.walks ? [walksFigure(study, study.walks)] : []),
    ...(results.world ? [worldFigure(results.world)] : []),
  ];
}
