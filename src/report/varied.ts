// A sweep over `vary`, as a table, a figure and a page.
import { extent, least } from "d3-array";
import { type Cell, numberCell, writeCsv } from "../formats/csv.js";
import { REALISTIC } from "../study/results.js";
import type { ScoredConfiguration, VariedResults } from "../study/variant-results.js";
import { keysIn, valueText } from "../study/variants.js";
import { COLOURS, type DrawnFigure, type Figure } from "./figure.js";
import { markup } from "./html.js";
import { figureHtml, pageOf, tableHtml } from "./page-parts.js";
import type { Layered } from "./plan.js";
import type { Table } from "./tables.js";
import { configurationLabel, counted, fixed, metres } from "./words.js";

const SCORE_COLUMNS: Readonly<Record<string, (own: ScoredConfiguration) => number | undefined>> = {
  meanM: ({ errorM }) => errorM.mean,
  p50M: ({ errorM }) => errorM.p50,
  p90M: ({ errorM }) => errorM.p90,
  p95M: ({ errorM }) => errorM.p95,
  p90DeviationM: ({ spread }) => spread.p90M.standardDeviation,
  trustworthiness: (own) => own.trustworthiness,
  continuity: (own) => own.continuity,
  stress: (own) => own.stress,
  knnP50M: ({ knnErrorM }) => knnErrorM.p50,
  knnP90M: ({ knnErrorM }) => knnErrorM.p90,
  objective: (own) => own.objective,
  gain: ({ gain }) => gain?.mean,
  gainLow95: ({ gain }) => gain?.interval95[0],
  gainHigh95: ({ gain }) => gain?.interval95[1],
};

/** The apostrophe keeps a spreadsheet from running a user's text as a formula. */
function valueCell(value: unknown): Cell {
  return typeof value === "number" ? value : valueText(value).replace(/^[=+\-@\t\r]/, "'$&");
}

export function variedCsv({ combinations }: VariedResults): string {
  const rows = combinations.flatMap(({ values, configurations }, index) =>
    configurations.map((own) => [
      index + 1,
      ...Object.values(values).map(valueCell),
      own.name,
      ...Object.values(SCORE_COLUMNS).map((score) => numberCell(score(own) ?? NaN, 4)),
      own.gain?.verdict,
    ]),
  );
  const keys = Object.keys(combinations[0].values);
  return writeCsv(["combination", ...keys, "configuration", ...Object.keys(SCORE_COLUMNS), "verdict"], rows);
}

/** Each skin on its own would crowd the page; sweep.csv has them. */
function shownNames({ combinations }: VariedResults): string[] {
  const names = new Set(combinations.flatMap(({ configurations }) => configurations.map(({ name }) => name)));
  return [...names].filter((name) => !/^skin-\d+$/.test(name));
}

export function variedTable(results: VariedResults): Table {
  const names = shownNames(results);
  const keys = Object.keys(results.combinations[0].values);
  const rows = results.combinations.map(({ values, configurations }, index) => [
    String(index + 1),
    ...Object.values(values).map(valueText),
    ...names.map((name) => {
      const own = configurations.find((other) => other.name === name);
      return own ? `${metres(own.errorM.p90)} ± ${fixed(own.spread.p90M.standardDeviation, 1)}` : "";
    }),
  ]);
  return { header: ["No.", ...keys, ...names.map(configurationLabel)], rows, textColumns: 1 + keys.length };
}

/** A headline, and then a sentence for each configuration. */
export function variedAnswer(results: VariedResults): string[] {
  const ranges = shownNames(results).map((name) => {
    const scores = results.combinations.flatMap(({ configurations }, index) =>
      configurations.filter((own) => own.name === name).map(({ errorM }) => ({ index, p90M: errorM.p90 })),
    );
    const [lowM, highM] = extent(scores, ({ p90M }) => p90M);
    const { index } = least(scores, ({ p90M }) => p90M)!;
    return `${configurationLabel(name)}: ${metres(lowM!)} to ${metres(highM!)} m, lowest in combination ${index + 1}.`;
  });
  return [`P90 error over ${counted(results.combinations.length, "combination")}`, ...ranges];
}

const LINE_COLOURS = (["grey", "orange", "blue", "ink", "green", "red", "purple", "sky"] as const).map(
  (name) => COLOURS[name],
);

/** A panel for each entry of `vary`. */
export function variedFigure(results: VariedResults): Figure {
  const names = shownNames(results);
  const labels = names.map(configurationLabel);
  const panel = (entry: string): Layered => {
    const values = results.combinations.flatMap(({ values: own, configurations }) =>
      configurations
        .filter(({ name }) => names.includes(name))
        .map(({ name, errorM }) => ({
          value: keysIn(entry)
            .map((key) => valueText(own[key]))
            .join(", "),
          label: configurationLabel(name),
          p90M: errorM.p90,
        })),
    );
    const steps = [...new Set(values.map(({ value }) => value))];
    const y = { field: "p90M", type: "quantitative", title: "P90 error (m)" } as const;
    return {
      width: 270,
      height: 260,
      data: { values },
      encoding: {
        x: {
          field: "value",
          type: "ordinal",
          title: entry,
          scale: { domain: steps, paddingInner: 0.7, paddingOuter: 0.35 },
          axis: { labelAngle: steps.join("  ").length > 40 ? -40 : 0, labelOverlap: true },
        },
        color: {
          field: "label",
          type: "nominal",
          scale: { domain: labels, range: LINE_COLOURS },
          legend: { title: null, orient: "top", columns: 3, symbolOpacity: 1 },
        },
      },
      layer: [
        {
          mark: { type: "circle", size: 28, opacity: 0.5 },
          encoding: { y, xOffset: { field: "label", type: "nominal", scale: { domain: labels } } },
        },
        { mark: { type: "line", opacity: 0.8 }, encoding: { y: { ...y, aggregate: "mean" } } },
      ],
    };
  };
  return {
    name: "sweep",
    title: "Error against each varied value",
    caption: "A dot is one combination. Lines join the means over the other varied values.",
    spec: { concat: Object.keys(results.scenario.vary!).map(panel), columns: 3, resolve: { scale: { y: "shared" } } },
    dense: results.combinations.length > 200,
  };
}

const REALISTIC_NOTE = "Where a combination switches off diffraction or noise, “realistic” is its score with both.";

export function variedPage(results: VariedResults, figures: readonly DrawnFigure[]): string {
  const [headline, ...ranges] = variedAnswer(results);
  const body = markup`${ranges.map((text) => markup`<p class="lead">${text}</p>`)}
${shownNames(results).some((name) => name.endsWith(REALISTIC)) ? markup`<p class="note">${REALISTIC_NOTE}</p>` : ""}
${figureHtml(figures, "sweep")}

<h2>Every combination</h2>
${tableHtml(variedTable(results))}
<p class="note">P90 error in metres: the mean and standard deviation over the fresh draws. The lowest of many combinations
is partly luck, so hold differences against that spread. sweep.csv has the other scores, and combinations/ each
combination's whole results, with its assumptions.</p>`;
  return pageOf(headline, body);
}
