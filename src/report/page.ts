// A scenario's report.html.
import { type Study, winnerOf } from "../study/results.js";
import { answerOf, mapNotes, pointNotes } from "./answer.js";
import type { DrawnFigure, FigureName } from "./figure.js";
import { type Html, markup } from "./html.js";
import { figureHtml, pageOf, paragraphs, tableHtml } from "./page-parts.js";
import { answerSection, assumptionSection, scoreSections } from "./search-sections.js";
import { assumptionTable, skinTable } from "./tables.js";
import { useSections } from "./use-sections.js";

export function reportPage(study: Study, figures: readonly DrawnFigure[], afterAnswer?: Html): string {
  const { results } = study;
  const winner = winnerOf(results);
  const figure = (name: FigureName): Html | undefined => figureHtml(figures, name);
  const body = markup`${answerSection(results)}
${afterAnswer}

<h2>The scene</h2>
${paragraphs([mapNotes(results.map).join(" "), pointNotes(results.points, results.scenario).join(" ")])}
${figure("scene")}
${winner && tableHtml(skinTable(study))}
${winner?.profiles.some((own) => !own!.pattern) ? markup`<p class="note">Right is as seen from the front of the panel. The phase step is from one meta-atom to the next, under e<sup>+jωt</sup>.</p>` : ""}

${scoreSections(study, figures)}
${useSections(results).map((own) => markup`<h2>${own.title}</h2>${paragraphs(own.texts)}${tableHtml(own.table)}<p class="note">${own.note}</p>${figure(own.figure)}`)}

${assumptionSection(assumptionTable(results), "The scenario", results.scenario)}`;
  return pageOf(answerOf(results).headline, body, results.map.attribution);
}
