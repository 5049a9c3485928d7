// The report.html of a chart of a user's own channels.
import type { ChartResults } from "../study/chart-results.js";
import { chartAnswerOf, chartTable } from "./chart-answer.js";
import type { DrawnFigure } from "./figure.js";
import { markup } from "./html.js";
import { methodSection } from "./method.js";
import { figureHtml, pageOf, paragraphs, tableHtml } from "./page-parts.js";
import { timeRow } from "./tables.js";

export function chartPage(results: ChartResults, figures: readonly DrawnFigure[]): string {
  const { headline, evidence, caveats } = chartAnswerOf(results);
  const { reading, seed, dimensions } = results.assumptions;
  const settings = [["Dimensions", String(dimensions)], ["Seed", String(seed)], timeRow(results.timingsS)];
  const body = markup`${evidence.map((text) => markup`<p class="lead">${text}</p>`)}
${caveats.length > 0 ? markup`<div class="caveats">${paragraphs(caveats)}</div>` : ""}
${tableHtml(chartTable(results))}
<p class="note">Trustworthiness (TW) and continuity (CT) say how well neighbours are kept, and 1 is best. Kruskal stress says how
well distances are, and 0 is best.</p>

<h2>The chart</h2>
${figureHtml(figures, "charts")}
${figureHtml(figures, "error-maps")}
${figureHtml(figures, "cdf-error")}
${methodSection(results, figures)}

<h2>The data</h2>
${paragraphs(reading)}
${tableHtml({ header: [], rows: settings, textColumns: 2 })}`;
  return pageOf(headline, body);
}
