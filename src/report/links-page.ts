// The figures and the report.html of a search on a user's own links.
import { areaAround } from "../scene/building.js";
import { winnerOf } from "../study/results.js";
import type { LinkResults, LinkStudy } from "../study/search-links.js";
import { pointsOf } from "../study/site-users.js";
import { answerOf } from "./answer.js";
import type { DrawnFigure, Figure } from "./figure.js";
import { searchFigures } from "./figures.js";
import { markup } from "./html.js";
import { pageOf, paragraphs, tableHtml } from "./page-parts.js";
import { answerSection, assumptionSection, scoreSections } from "./search-sections.js";
import { measuredRows, SLOPE_HEADER, slopeCells, type Table } from "./tables.js";

/** Links come with no map, and with no place for their station and skins. */
export function linkFigures(study: LinkStudy): Figure[] {
  const { positionsM } = study.coverage.site.users;
  const site = {
    users: { positionsM, area: areaAround(pointsOf({ positionsM })) },
    stations: [],
    skins: [],
    surroundings: { outlinesWithin: () => ({ roofs: [], walls: [] }) },
  };
  return searchFigures({ ...study, coverage: { ...study.coverage, site } });
}

/** The ramp to print on each skin. */
export function rampTable(results: LinkResults): Table {
  const { profiles } = winnerOf(results)!;
  const rows = results.skins.map((panel, skin) => [
    String(skin + 1),
    `${panel.columns} × ${panel.rows}`,
    ...slopeCells(profiles[skin]!, panel),
  ]);
  return { header: ["Skin", "Meta-atoms", ...SLOPE_HEADER], rows, textColumns: 1 };
}

export function linksPage(study: LinkStudy, figures: readonly DrawnFigure[]): string {
  const { results } = study;
  const { form, reading } = results.assumptions;
  const sides =
    form === "matrices"
      ? "Right and up stand for the next column and the next row of the matrices, and the panel's middle has phase 0."
      : "Right is as seen from the front of the panel.";
  const body = markup`${answerSection(results)}

<h2>The links</h2>
${paragraphs(reading)}
${tableHtml(rampTable(results))}
<p class="note">${sides} The phase step is from one meta-atom to the next, under e<sup>+jωt</sup>.</p>

${scoreSections(study, figures)}

${assumptionSection({ header: [], rows: measuredRows(results), textColumns: 2 }, "The links file", results.scenario)}`;
  return pageOf(answerOf(results).headline, body);
}
