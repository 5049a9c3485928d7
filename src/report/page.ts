// A scenario's report.html.
import { stringify } from "yaml";
import { type Results, type Study, winnerOf } from "../study/results.js";
import { answerOf, mapNotes, pointNotes } from "./answer.js";
import type { DrawnFigure, FigureName } from "./figure.js";
import { type Html, markup } from "./html.js";
import { methodSection } from "./method.js";
import { figureHtml, pageOf, paragraphs, tableHtml } from "./page-parts.js";
import { assumptionTable, percentileTable, skinTable, summaryTable, visibilityTable } from "./tables.js";
import { useSections } from "./use-sections.js";
import { counted, objectiveName, scoreText } from "./words.js";

export function reportPage(study: Study, figures: readonly DrawnFigure[]): string {
  const { results } = study;
  const { headline, realistic, evidence, caveats } = answerOf(results);
  const winner = winnerOf(results);
  const figure = (name: FigureName): Html | undefined => figureHtml(figures, name);
  const body = markup`${realistic && markup`<p class="realistic">${realistic}</p>`}
${evidence.map((text) => markup`<p class="lead">${text}</p>`)}
<div class="caveats">${paragraphs(caveats)}</div>
${tableHtml(summaryTable(results))}
<p class="note">Position errors of the unlabelled points, as means over the fresh draws; ± is the standard deviation
between draws. Trustworthiness (TW) and continuity (CT) say how well neighbours are kept, and 1 is best. Kruskal stress says how well distances are, and 0 is best. 3-NN is
fingerprinting by the 3 nearest anchors on plain Log-Euclidean features, in metres.</p>

<h2>The scene</h2>
${paragraphs([mapNotes(results.map).join(" "), pointNotes(results.points, results.scenario).join(" ")])}
${figure("scene")}
${winner && markup`${tableHtml(skinTable(study))}<p class="note">Right is as seen from the front of the panel. The phase step is from one meta-atom to the next, under e<sup>+jωt</sup>.</p>`}

<h2>How the scores are distributed</h2>
<div class="pair">
${figure("cdf-error")}${winner ? tableHtml(percentileTable(study, winner.name)) : ""}
${figure("cdf-trustworthiness")}${figure("cdf-continuity")}
</div>

<h2>The charts</h2>
${figure("charts")}
${figure("error-maps")}
${tableHtml(visibilityTable(results))}
${figure("signal-maps")}
${results.search && markup`<h2>The search</h2>${paragraphs(searchNotes(results))}${figure("codebook")}`}
${methodSection(results, figures, `This is the first fresh draw, ${winner ? "with the skins" : "with no skin"}.`)}
${useSections(results).map((own) => markup`<h2>${own.title}</h2>${paragraphs(own.texts)}${tableHtml(own.table)}<p class="note">${own.note}</p>${figure(own.figure)}`)}

<h2>Assumptions</h2>
${tableHtml(assumptionTable(results))}
<details><summary>The scenario, with its defaults filled in</summary><pre>${stringify(results.scenario)}</pre></details>`;
  return pageOf(headline, body, results.map.attribution);
}

function searchNotes(results: Results): string[] {
  const { method, best, worseThanNone, codebooks } = results.search!;
  const score = (value: number): string => scoreText(results.objective.metric, value);
  const beamless = codebooks.flat().filter(({ mainBeam }) => !mainBeam).length;
  return [
    `The ${method} search charted ${counted(results.sweep!.length, "combination")} in full, on one draw, for the best ${objectiveName(results.objective)}. The winner scored ${score(best.objective)} there, partly by luck, and ${score(winnerOf(results)!.objective)} on the fresh draws.`,
    `${worseThanNone === 0 ? "None" : worseThanNone} of the combinations did worse than no skin on that draw.${beamless > 0 ? ` ${beamless} of the ${codebooks.flat().length} codewords have no main beam.` : ""}`,
  ];
}
