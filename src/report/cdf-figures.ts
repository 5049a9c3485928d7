// The paper's figures 3 to 5.
import { max, min, nice } from "d3-array";
import type { Metric } from "../chart/scores.js";
import type { SearchStudy } from "../study/results.js";
import { CURVE_SHARES } from "../study/summaries.js";
import { COLOURS, type Figure } from "./figure.js";
import type { Layer, Mark } from "./plan.js";
import { configurationLabel, counted } from "./words.js";

const AXIS_TITLES: Readonly<Record<Metric, string>> = {
  error: "Position error (m)",
  trustworthiness: "−Trustworthiness",
  continuity: "−Continuity",
};

const TITLES: Readonly<Record<Metric, string>> = {
  error: "Position error",
  trustworthiness: "Trustworthiness",
  continuity: "Continuity",
};

interface Series {
  readonly label: string;
  readonly colour: string;
  readonly dash: number[];
  readonly width: number;
  /** A marker, or `stroke` for a line. */
  readonly symbol: string;
}

const SOLID = [1, 0];
const SINGLE_COLOURS = [COLOURS.green, COLOURS.red, COLOURS.purple, COLOURS.orange];
const SINGLE_SYMBOLS = ["circle", "triangle-up", "square", "diamond", "triangle-down"];
const POINTS_PER_MARKER = 10;

function seriesOf(name: string): Series {
  const line = { label: configurationLabel(name), symbol: "stroke", dash: SOLID, width: 1.8 };
  if (name === "smoothed") return { ...line, colour: COLOURS.green };
  if (name === "none" || name === "knn") return { ...line, colour: COLOURS.ink };
  if (name === "specular") return { ...line, colour: COLOURS.ink, dash: [7, 3, 1.5, 3], width: 1.4 };
  if (!name.startsWith("skin-")) return { ...line, colour: COLOURS.blue, width: 2.6 };
  const skin = Number(name.slice("skin-".length)) - 1;
  return {
    ...line,
    colour: SINGLE_COLOURS[skin % SINGLE_COLOURS.length],
    symbol: SINGLE_SYMBOLS[skin % SINGLE_SYMBOLS.length],
    width: 1.2,
  };
}

/** Costs at `CURVE_SHARES`. */
type Curve = readonly number[];

export function cdfFigure({ details, envelope, results }: SearchStudy, metric: Metric): Figure {
  const band = envelope && {
    label: counted(results.sweep!.length, "combination"),
    low: envelope[0][metric],
    high: envelope[1][metric],
  };
  return {
    name: `cdf-${metric}`,
    title: TITLES[metric],
    caption: `Over the unlabelled points; further left is better. Each curve is the mean of ${results.scenario.search.freshDraws} fresh draws.${
      envelope ? " The band spans every combination on the search's own draw, so a curve may leave it." : ""
    }`,
    spec: cdfSpec(
      metric,
      details.map(({ name, curves }) => ({ name, curve: curves[metric] })),
      band,
    ),
    dense: false,
  };
}

/** The part of a curve that lies left of an edge. */
function upTo(edge: number, curve: Curve): { share: number; cost: number }[] {
  const points = CURVE_SHARES.map((share, step) => ({ share, cost: curve[step] }));
  const past = points.findIndex(({ cost }) => cost > edge);
  if (past < 1) return points;
  const [from, to] = points.slice(past - 1);
  const share = from.share + ((to.share - from.share) * (edge - from.cost)) / (to.cost - from.cost);
  return [...points.slice(0, past), { share, cost: edge }];
}

export function cdfSpec(
  metric: Metric,
  named: readonly { name: string; curve: Curve }[],
  envelope?: { label: string; low: Curve; high: Curve },
): Figure["spec"] {
  const lowest = min(named, ({ curve }) => curve[0])!;
  const highest = max(named, ({ curve }) => curve.at(-2))!;
  const domain =
    metric === "error" ? nice(0, highest || 1, 10) : nice(Math.min(-1, lowest), Math.max(highest, -0.99), 10);
  const within = (cost: number): number => Math.max(domain[0], Math.min(domain[1], cost));
  const x = {
    field: "cost",
    type: "quantitative",
    title: AXIS_TITLES[metric],
    scale: { domain, nice: false },
    axis: { tickCount: 8 },
  } as const;
  const y = {
    field: "share",
    type: "quantitative",
    title: "Empirical CDF",
    scale: { domain: [0, 1] as number[] },
  } as const;

  const series = named.map(({ name }) => seriesOf(name));
  const curves = named.map(({ curve }, i): Layer => {
    const { colour, dash, width, symbol } = series[i];
    const values = upTo(domain[1], curve);
    return symbol === "stroke"
      ? {
          data: { values },
          mark: { type: "line", stroke: colour, strokeDash: dash, strokeWidth: width },
          encoding: { x, y, order: { field: "share" } },
        }
      : {
          data: { values: values.filter((_, step) => step % POINTS_PER_MARKER === (i % 2) * (POINTS_PER_MARKER / 2)) },
          mark: { type: "point", shape: symbol, stroke: colour, strokeWidth: width, size: 36, opacity: 1 },
          encoding: { x, y },
        };
  });
  const band: Layer[] = [];
  if (envelope) {
    const values = CURVE_SHARES.map((share, step) => ({
      share,
      cost: within(envelope.low[step]),
      upTo: within(envelope.high[step]),
    }));
    band.push({
      data: { values },
      mark: { type: "area", orient: "horizontal", fill: COLOURS.band },
      encoding: { x, y, x2: { field: "upTo" } },
    });
    series.push({
      label: envelope.label,
      colour: COLOURS.band,
      dash: SOLID,
      width: 10,
      symbol: "stroke",
    });
  }
  return { width: 440, height: 330, layer: [...band, ...curves, ...legendLayers(series, 440, 330)] };
}

/** In the lower right corner, which a CDF leaves empty. Lines, markers and the band cannot share Vega's own legend. */
function legendLayers(series: readonly Series[], width: number, height: number): Layer[] {
  const rowPixels = Math.min(18, (height - 30) / series.length);
  const [left, top] = [width - 168, height - 16 - rowPixels * series.length];
  const placed = (mark: Mark, pixels: Readonly<Record<string, number>>): Layer => ({
    data: { values: [{}] },
    mark,
    encoding: Object.fromEntries(Object.entries(pixels).map(([channel, value]) => [channel, { value }])),
  });
  const entries = series.flatMap(({ label, colour: stroke, dash, width: strokeWidth, symbol }, row): Layer[] => {
    const y = top + 4 + rowPixels * (row + 0.5);
    return [
      symbol === "stroke"
        ? placed({ type: "rule", strokeDash: dash, stroke, strokeWidth }, { x: left + 8, x2: left + 40, y })
        : placed({ type: "point", shape: symbol, size: 36, opacity: 1, stroke, strokeWidth }, { x: left + 24, y }),
      placed({ type: "text", text: label, align: "left", fontSize: 12 }, { x: left + 48, y }),
    ];
  });
  const box = { x: left, x2: width - 8, y: top, y2: height - 8 };
  return [placed({ type: "rect", fill: "white", stroke: "#bbb", strokeWidth: 0.8 }, box), ...entries];
}
