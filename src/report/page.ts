// report.html: one file that needs no network and no script.
import { range } from "d3-array";
import { stringify } from "yaml";
import { type Results, type Study, winnerOf } from "../study/results.js";
import { answerOf, mapNotes, pointNotes } from "./answer.js";
import type { DrawnFigure, FigureName } from "./figure.js";
import { Html, markup } from "./html.js";
import { PAGE_STYLE } from "./page-style.js";
import { assumptionTable, percentileTable, skinTable, summaryTable, type Table, visibilityTable } from "./tables.js";
import { counted, objectiveName, scoreText } from "./words.js";

export function reportPage(study: Study, figures: readonly DrawnFigure[]): string {
  const { results } = study;
  const { headline, realistic, evidence, caveats } = answerOf(results);
  const winner = winnerOf(results);
  const figure = (name: FigureName): Html | undefined => figureHtml(figures.find((own) => own.name === name));
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${headline}</title>
<style>${new Html(PAGE_STYLE)}</style>
</head>
<body>
<main>
<h1>${headline}</h1>
${realistic && markup`<p class="realistic">${realistic}</p>`}
${evidence.map((text) => markup`<p class="lead">${text}</p>`)}
<div class="caveats">${paragraphs(caveats)}</div>
${tableHtml(summaryTable(results))}
<p class="note">Position errors of the unlabelled points, as means over the fresh draws; ± is the standard deviation
between draws. Trustworthiness (TW) and continuity (CT) say how well neighbours are kept, and 1 is best. 3-NN is
fingerprinting by the 3 nearest anchors, in metres.</p>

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

<h2>Assumptions</h2>
${tableHtml(assumptionTable(results))}
<details><summary>The scenario, with its defaults filled in</summary><pre>${stringify(results.scenario)}</pre></details>
<footer>The folder figures/ holds every figure as SVG and PNG. Made with skinchart, after “Channel Charting in Smart Radio Environments” (arXiv:2508.07305).
${results.map.attribution}</footer>
</main>
</body>
</html>
`.markup;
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

function paragraphs(texts: readonly string[]): Html[] {
  return texts.map((text) => markup`<p>${text}</p>`);
}

function tableHtml({ header, rows, textColumns }: Table): Html {
  const align = (column: number): string => (column < textColumns ? "text" : "number");
  const head = header.map((cell, column) => markup`<th class="${align(column)}">${cell}</th>`);
  const body = rows.map(
    (row) => markup`<tr>${row.map((cell, column) => markup`<td class="${align(column)}">${cell}</td>`)}</tr>\n`,
  );
  return markup`<div class="table"><table>${head.length > 0 ? markup`<tr>${head}</tr>` : ""}\n${body}</table></div>`;
}

function figureHtml(figure: DrawnFigure | undefined): Html | undefined {
  if (!figure) return undefined;
  const { title, caption, svg, png, dense } = figure;
  const source = dense ? `data:image/png;base64,${base64(png)}` : `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return markup`<figure><img src="${source}" width="${/width="([\d.]+)"/.exec(svg)![1]}" alt="${title}">
<figcaption><b>${title}.</b> ${caption}</figcaption></figure>`;
}

function base64(bytes: Uint8Array): string {
  // In pieces, since a call takes only so many arguments.
  return btoa(
    range(0, bytes.length, 8192)
      .map((at) => Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192)))
      .join(""),
  );
}
