import { extent } from "d3-array";
import type { Codeword, SearchResult, SearchResults, SweepEntry } from "../study/results.js";
import type { Figure } from "./figure.js";
import type { Layer } from "./plan.js";
import { capitalised, fixed, objectiveName, scoreText } from "./words.js";

/** One side of the heat map: its title, its labels in order, and where an entry falls. */
interface Side {
  readonly title: string;
  readonly labels: readonly string[];
  readonly indexOf: (entry: SweepEntry) => number;
}

const NO_BEAM = " † marks a slope with no main beam: it would turn the station's wave past the panel's plane.";

function signed(sine: number): string {
  return `${sine > 0.0005 ? "+" : ""}${fixed(sine, 3)}`;
}

function codewordSide({ codebooks }: SearchResult, skin: number): Side {
  const tilted = codebooks[skin].some(({ vertical }) => vertical !== 0);
  const label = ({ horizontal, vertical, mainBeam }: Codeword): string =>
    `${mainBeam === false ? "† " : ""}${signed(horizontal)}${tilted ? `, ${signed(vertical)}` : ""}`;
  return {
    title: `Skin ${skin + 1}: ${tilted ? "horizontal, vertical" : "horizontal"} slope (shift in sine)`,
    labels: codebooks[skin].map(label),
    indexOf: ({ codewords }) => codewords[skin]!,
  };
}

function slopeSide([codebook]: SearchResult["codebooks"], axis: "horizontal" | "vertical"): Side {
  const slopes = [...new Set(codebook.map((codeword) => codeword[axis]))];
  return {
    title: `${capitalised(axis)} slope (shift in sine)`,
    labels: slopes.map(signed),
    indexOf: ({ codewords }) => slopes.indexOf(codebook[codewords[0]!][axis]),
  };
}

/** One skin shows its two slopes, two skins show each other, and more show each skin on its own. */
function layoutOf(
  search: SearchResult,
  sweep: readonly SweepEntry[],
): { across: Side; up: Side; entries: readonly SweepEntry[] } {
  const { codebooks } = search;
  if (codebooks.length === 1)
    return { across: slopeSide(codebooks, "horizontal"), up: slopeSide(codebooks, "vertical"), entries: sweep };
  if (codebooks.length === 2) return { across: codewordSide(search, 0), up: codewordSide(search, 1), entries: sweep };
  const skinOf = ({ codewords }: SweepEntry): number => codewords.findIndex((codeword) => codeword !== null);
  const longest = Math.max(...codebooks.map((codebook) => codebook.length));
  return {
    across: {
      title: "Codeword",
      labels: Array.from({ length: longest }, (_, i) => String(i)),
      indexOf: (entry) => entry.codewords[skinOf(entry)]!,
    },
    up: { title: "Each skin alone", labels: codebooks.map((_, skin) => `Skin ${skin + 1}`), indexOf: skinOf },
    entries: search.singles,
  };
}

export function codebookFigure({ objective, sweep }: SearchResults, search: SearchResult): Figure {
  const { across, up, entries } = layoutOf(search, sweep!);
  const [low, high] = extent(entries, (entry) => entry.objective) as [number, number];
  const isError = objective.metric === "error";
  const cells = entries.map((entry) => ({
    column: across.indexOf(entry),
    row: up.indexOf(entry),
    value: entry.objective,
    text: scoreText(objective.metric, entry.objective).replace(" m", ""),
    onDark: entry.objective > (low + high) / 2 === isError,
    best: entry.codewords.every((codeword, skin) => codeword === null || codeword === search.best.codewords[skin]),
    flagged: entry.codewords.some(
      (codeword, skin) => codeword !== null && search.codebooks[skin][codeword].mainBeam === false,
    ),
  }));
  const cellPixels = Math.min(44, 640 / Math.max(across.labels.length, up.labels.length));
  const sideOf = (field: string, { title, labels }: Side) =>
    ({
      field,
      type: "ordinal",
      title,
      scale: { domain: labels.map((_, i) => i), reverse: field === "row" },
      axis: {
        labelExpr: `${JSON.stringify(labels)}[datum.value]`,
        labelAngle: field === "row" ? 0 : -45,
        labelOverlap: cellPixels < 14,
        ticks: false,
        labelPadding: 5,
      },
    }) as const;
  const height = cellPixels * up.labels.length;
  const title = `${capitalised(objectiveName(objective))}${isError ? " (m)" : ""}`;
  const legend = {
    title,
    titleOrient: "right",
    titleAnchor: "middle",
    gradientLength: Math.max(160, height),
    gradientThickness: 12,
  } as const;
  const numbers: Layer = {
    mark: { type: "text", fontSize: 11 },
    encoding: {
      text: { field: "text" },
      fill: { condition: { test: "datum.onDark", value: "white" }, value: "black" },
    },
  };
  const flags: Layer = {
    transform: [{ filter: "datum.flagged" }],
    mark: { type: "text", text: "†", dx: 0.36 * cellPixels, dy: -0.3 * cellPixels, fontSize: 10, fill: "#888" },
  };
  const layers: Layer[] = [
    {
      mark: "rect",
      encoding: {
        color: { field: "value", type: "quantitative", scale: { scheme: "viridis", reverse: isError }, legend },
      },
    },
    { transform: [{ filter: "datum.best" }], mark: { type: "rect", filled: false, stroke: "#d7191c", strokeWidth: 3 } },
    ...(cellPixels >= 34 ? [numbers] : []),
    ...(search.codebooks.length === 2 ? [] : [flags]),
  ];
  return {
    name: "codebook",
    title: "The codebook",
    caption: `Scores on the search's own draw, where no skin gives ${scoreText(objective.metric, search.none.objective)}; lighter is better and the winner is framed.${search.codebooks.flat().some(({ mainBeam }) => mainBeam === false) ? NO_BEAM : ""}`,
    spec: {
      width: cellPixels * across.labels.length,
      height,
      data: { values: cells },
      encoding: { x: sideOf("column", across), y: sideOf("row", up) },
      layer: layers,
    },
    dense: cells.length > 1000,
  };
}
