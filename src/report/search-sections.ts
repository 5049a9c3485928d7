// The parts of report.html that every search has, on a scene or on a user's own links.
import { stringify } from "yaml";
import { type SearchResults, type SearchStudy, winnerOf } from "../study/results.js";
import { answerOf } from "./answer.js";
import type { DrawnFigure, FigureName } from "./figure.js";
import { type Html, markup } from "./html.js";
import { methodSection } from "./method.js";
import { figureHtml, paragraphs, tableHtml } from "./page-parts.js";
import { percentileTable, summaryTable, type Table, visibilityTable } from "./tables.js";
import { counted, objectiveName, scoreText } from "./words.js";

export function answerSection(results: SearchResults): Html {
  const { realistic, evidence, caveats } = answerOf(results);
  return markup`${realistic && markup`<p class="realistic">${realistic}</p>`}
${evidence.map((text) => markup`<p class="lead">${text}</p>`)}
<div class="caveats">${paragraphs(caveats)}</div>
${tableHtml(summaryTable(results))}
<p class="note">Position errors of the unlabelled points, as means over the fresh draws; ± is the standard deviation
between draws. Trustworthiness (TW) and continuity (CT) say how well neighbours are kept, and 1 is best. Kruskal stress says how well distances are, and 0 is best. 3-NN is
fingerprinting by the 3 nearest anchors on plain Log-Euclidean features, in metres.</p>`;
}

export function scoreSections(study: SearchStudy, figures: readonly DrawnFigure[]): Html {
  const { results } = study;
  const winner = winnerOf(results);
  const figure = (name: FigureName): Html | undefined => figureHtml(figures, name);
  return markup`<h2>How the scores are distributed</h2>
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
${methodSection(results, figures, `This is the first fresh draw, ${winner ? "with the skins" : "with no skin"}.`)}`;
}

export function assumptionSection(table: Table, fileName: string, settings: object): Html {
  return markup`<h2>Assumptions</h2>
${tableHtml(table)}
<details><summary>${fileName}, with its defaults filled in</summary><pre>${stringify(settings)}</pre></details>`;
}

function searchNotes(results: SearchResults): string[] {
  const { method, best, worseThanNone, codebooks } = results.search!;
  const score = (value: number): string => scoreText(results.objective.metric, value);
  const beamless = codebooks.flat().filter(({ mainBeam }) => mainBeam === false).length;
  return [
    `The ${method} search charted ${counted(results.sweep!.length, "combination")} in full, on one draw, for the best ${objectiveName(results.objective)}. The winner scored ${score(best.objective)} there, partly by luck, and ${score(winnerOf(results)!.objective)} on the fresh draws.`,
    `${worseThanNone === 0 ? "None" : worseThanNone} of the combinations did worse than no skin on that draw.${beamless > 0 ? ` ${beamless} of the ${codebooks.flat().length} codewords have no main beam.` : ""}`,
  ];
}
