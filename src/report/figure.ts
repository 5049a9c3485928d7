import type { Config, TopLevelSpec } from "vega-lite";

/** A Vega-Lite chart with what the page says about it. */
export interface Figure {
  /** Its file name, without the ending. */
  readonly name: FigureName;
  readonly title: string;
  readonly caption: string;
  readonly spec: TopLevelSpec;
  /** Whether it has so many marks that a page should show it as pixels. */
  readonly dense: boolean;
}

export const STUDY_FIGURES = [
  "scene",
  "cdf-trustworthiness",
  "cdf-continuity",
  "cdf-error",
  "charts",
  "error-maps",
  "signal-maps",
  "codebook",
  "anchors",
  "walks",
  "world",
] as const;

export type FigureName =
  (typeof STUDY_FIGURES)[number] | "coverage" | "sweep" | "ladder" | "reach" | `skin-${number}-${"phases" | "plan"}`;

export interface DrawnFigure extends Omit<Figure, "spec"> {
  readonly svg: string;
  readonly png: Uint8Array;
}

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
export const COLOURS = {
  ink: "#1a1a1a",
  blue: "#0072b2",
  sky: "#56b4e9",
  green: "#009e73",
  orange: "#e69f00",
  red: "#d55e00",
  purple: "#cc79a7",
  skin: "#c8102e",
  grey: "#8a8a8a",
  band: "#d4d4d4",
} as const;

/** In the order of `VISIBILITIES`. */
export const VISIBILITY_COLOURS = ["#f0c96b", COLOURS.sky, "#3b3b58"];

export const FONT_FAMILY = "Arimo";

export const FIGURE_STYLE: Config = {
  font: `${FONT_FAMILY}, Arial, Helvetica, sans-serif`,
  background: "white",
  padding: 10,
  aria: false,
  view: { stroke: "#555", strokeWidth: 0.8 },
  axis: {
    labelFontSize: 12,
    titleFontSize: 13,
    titleFontWeight: "normal",
    domain: false,
    tickColor: "#555",
    gridColor: "#ebebeb",
  },
  legend: { labelFontSize: 12, titleFontSize: 13, titleFontWeight: "normal", labelLimit: 400, titleLimit: 400 },
  title: { frame: "group", fontSize: 14, fontWeight: "normal", subtitleFontSize: 12, subtitleColor: "#555" },
  concat: { spacing: 14 },
};
