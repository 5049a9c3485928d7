// How a chart was made: what cross-validation found, and what more anchors would give.
import { sort } from "d3-array";
import { listed } from "../dataset/words.js";
import type { ShareScore } from "../locator/anchor-shares.js";
import type { ErrorSummary } from "../locator/errors.js";
import type { Comparison } from "../locator/fit.js";
import type { Recipe } from "../locator/settings.js";
import { COLOURS, type DrawnFigure, type Figure } from "./figure.js";
import { type Html, markup } from "./html.js";
import { figureHtml, paragraphs, tableHtml } from "./page-parts.js";
import type { Table } from "./tables.js";
import { configurationLabel, counted, metres, percent } from "./words.js";

interface Made {
  readonly comparison: Comparison;
  readonly anchorShares: readonly ShareScore[];
}

function learnerText({ learner, timed }: Recipe): string {
  return timed ? `${learner} with time stamps` : learner;
}

/** Such as "60 % local-linear (learnt weighting) and 40 % kernel (learnt weighting)". */
export function blendText({ recipes }: Comparison): string {
  const used = sort(
    recipes.filter(({ share }) => share > 0),
    ({ share }) => -share,
  );
  return listed(
    used.map(
      (own) =>
        `${used.length > 1 ? `${percent(own.share)} ` : ""}${learnerText(own)}${own.weighting === "none" ? "" : ` (${own.weighting} weighting)`}`,
    ),
  );
}

export function methodSection(
  { comparison, anchorShares }: Made,
  figures: readonly DrawnFigure[],
  scope: string = "",
): Html {
  const { views, recipes, heldOut } = comparison;
  const made = `The chart is ${recipes.length > 1 ? "what cross-validation chose: " : "made by "}${blendText(comparison)}. ${scope}`;
  const notes = [
    recipes.length > 1 &&
      `Each learner was scored on ${counted(heldOut, "anchor")}, a few at a time, whose positions it was not given.`,
    views.length > 1 &&
      views[0].errorM &&
      "Each kind of features was scored alone, by kernel regression with each anchor left out in turn, and counts by that score.",
  ].filter((note) => typeof note === "string");
  return markup`<h2>How the chart was made</h2>
${paragraphs([made])}
<div class="pair">${recipes.length > 1 ? tableHtml(recipeTable(comparison)) : ""}${views.length > 1 ? tableHtml(viewTable(comparison)) : ""}</div>
${notes.length > 0 ? markup`<p class="note">${notes.join(" ")} No other true position took part.</p>` : ""}
${anchorShares.length > 0 ? figureHtml(figures, "anchors") : ""}`;
}

function errorCells(errorM: ErrorSummary | undefined): string[] {
  return errorM ? [errorM.mean, errorM.p90].map(metres) : ["", ""];
}

function recipeTable({ recipes }: Comparison): Table {
  return {
    header: ["Learner", "Weighting", "Mean (m)", "P90 (m)", "Share"],
    rows: sort(recipes, ({ errorM }) => errorM?.mean).map((own) => [
      learnerText(own),
      own.weighting,
      ...errorCells(own.errorM),
      own.share > 0 ? percent(own.share) : "",
    ]),
    textColumns: 2,
  };
}

function viewTable({ views }: Comparison): Table {
  return {
    header: ["Features", "Mean (m)", "P90 (m)", "Share"],
    rows: sort(views, ({ share }) => -share).map(({ name, errorM, share }) => [
      name,
      ...errorCells(errorM),
      percent(share),
    ]),
    textColumns: 1,
  };
}

/** None if too few positions are known. */
export function anchorFigures(scores: readonly ShareScore[]): Figure[] {
  if (scores.length === 0) return [];
  const values = scores.flatMap(({ share, errorM, knnErrorM }) =>
    Object.entries({ chart: errorM, knn: knnErrorM }).flatMap(([name, { p50, p90 }]) =>
      Object.entries({ P90: p90, Median: p50 }).map(([statistic, valueM]) => ({
        percent: 100 * share,
        valueM,
        statistic,
        method: configurationLabel(name),
      })),
    ),
  );
  const color = {
    field: "method",
    type: "nominal",
    scale: { domain: ["chart", "knn"].map(configurationLabel), range: [COLOURS.blue, COLOURS.ink] as string[] },
    legend: { title: null },
  } as const;
  const x = {
    field: "percent",
    type: "quantitative",
    title: "Anchors (% of the known positions)",
    scale: { type: "log", nice: false, padding: 14 },
    axis: { values: scores.map(({ share }) => 100 * share) },
  } as const;
  const y = { field: "valueM", type: "quantitative", title: "Position error (m)" } as const;
  const strokeDash = {
    field: "statistic",
    type: "nominal",
    scale: { domain: ["P90", "Median"] as string[] },
    legend: { title: null },
  } as const;
  return [
    {
      name: "anchors",
      title: "Error against the share of anchors",
      caption:
        "One draw of anchors for each share, scored on the other points. The chart here is the blend's leading learner alone.",
      spec: {
        width: 440,
        height: 280,
        data: { values },
        layer: [
          { mark: "line", encoding: { x, y, color, strokeDash } },
          { mark: { type: "point", filled: true, opacity: 1 }, encoding: { x, y, color } },
        ],
      },
      dense: false,
    },
  ];
}
