import type { WorldResults } from "../study/world.js";
import { COLOURS, type Figure } from "./figure.js";
import type { Layered } from "./plan.js";
import { CASE_LABELS, configurationLabel } from "./words.js";

const TITLES = { p50: "Median error (m)", p90: "P90 error (m)" } as const;

export function worldFigure({ cases }: WorldResults): Figure {
  const labels = cases[0].configurations.map(({ name }) => configurationLabel(name));
  const panel = (quantile: keyof typeof TITLES, index: number): Layered => ({
    width: 340,
    height: 44 * cases.length,
    data: {
      values: cases.flatMap(({ name, configurations }) =>
        configurations.flatMap(({ draws }, i) =>
          draws.map(({ errorM }) => ({ world: CASE_LABELS[name], label: labels[i], errorM: errorM[quantile] })),
        ),
      ),
    },
    encoding: {
      y: {
        field: "world",
        type: "nominal",
        sort: null,
        scale: { paddingInner: 0.3 },
        axis: index === 0 ? { title: null } : null,
      },
      yOffset: { field: "label", type: "nominal", sort: null },
    },
    layer: [
      {
        mark: "bar",
        encoding: {
          x: {
            field: "errorM",
            type: "quantitative",
            aggregate: "mean",
            title: TITLES[quantile],
            axis: { tickCount: 6 },
          },
          color: {
            field: "label",
            type: "nominal",
            scale: { domain: labels, range: [COLOURS.band, COLOURS.sky] },
            legend: { title: null, orient: "top" },
          },
        },
      },
      {
        mark: { type: "circle", color: COLOURS.ink, size: 16, opacity: 0.8 },
        encoding: { x: { field: "errorM", type: "quantitative", title: TITLES[quantile] } },
      },
    ],
  });
  return {
    name: "world",
    title: "Accuracy in each world",
    caption: "Dots are the fresh draws, and bars their means.",
    spec: { hconcat: (["p50", "p90"] as const).map(panel) },
    dense: false,
  };
}
