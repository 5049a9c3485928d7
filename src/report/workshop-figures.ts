// A skin's phases, and its place on its wall.
import { range } from "d3-array";
import { encode } from "fast-png";
import { addScaled, type Vec3 } from "../numeric/vec3.js";
import { areaAround, areasOverlap } from "../scene/building.js";
import { centreOf } from "../scene/scene.js";
import type { PhaseMap } from "../skin/profile.js";
import type { Site } from "../study/site.js";
import { COLOURS, type Figure } from "./figure.js";
import type { Mounting } from "./mounting.js";
import { base64 } from "./page-parts.js";
import { buildingLayers, deviceLayers, type Layer, planFrame, planPanel, segmentLayer } from "./plan.js";
import { fixed } from "./words.js";

/** Light, blue, dark, orange and light again: lightness and the blue–yellow axis, which red–green blindness keeps. */
// prettier-ignore
const CYCLE = [
  [236, 232, 226], [140, 184, 218], [62, 118, 186], [44, 58, 124], [30, 22, 34],
  [108, 56, 28], [184, 108, 30], [228, 176, 96], [236, 232, 226],
];
const SHADES = 256;
const PICTURE_PIXELS = 400;
const PLAN_PIXELS = 340;

/** A pixel for each meta-atom. */
function phaseImageUrl(phasesRad: PhaseMap, columns: number, rows: number): string {
  const palette = range(SHADES).map((shade) => {
    const along = (shade / SHADES) * (CYCLE.length - 1);
    const [from, to] = CYCLE.slice(Math.floor(along));
    return from.map((value, channel) => Math.round(value + (along % 1) * (to[channel] - value)));
  });
  // A byte wraps round as a phase does.
  const data = new Uint8Array(columns * rows).map((_, pixel) => {
    const atom = (pixel % columns) * rows + rows - 1 - Math.floor(pixel / columns);
    return Math.round((SHADES * phasesRad[atom]) / (2 * Math.PI));
  });
  return `data:image/png;base64,${base64(encode({ width: columns, height: rows, channels: 1, data, palette }))}`;
}

export function phaseFigure({ number, panel, widthM, heightM }: Mounting, phasesRad: PhaseMap): Figure {
  const [width, height] = [widthM, heightM].map((sideM) => (PICTURE_PIXELS * sideM) / Math.max(widthM, heightM));
  const axis = (title: string, sideM: number, pixels: number): object => ({
    type: "quantitative",
    scale: { domain: [0, 1000 * sideM], nice: false },
    axis: { title, grid: false, tickCount: Math.ceil(pixels / 70), format: "~f" },
  });
  const frame: Layer = {
    data: { values: [] },
    mark: "rect",
    encoding: {
      x: { field: "x", ...axis("From the left edge (mm)", widthM, width) },
      y: { field: "y", ...axis("From the lower edge (mm)", heightM, height) },
      color: {
        field: "phase",
        type: "quantitative",
        scale: {
          domain: CYCLE.map((_, stop) => (360 * stop) / (CYCLE.length - 1)),
          range: CYCLE.map((colour) => `rgb(${colour.join()})`),
          interpolate: "rgb",
        },
        legend: {
          title: "Reflection phase (°)",
          titleOrient: "right",
          titleAlign: "center",
          titleAnchor: "middle",
          values: range(0, 361, 90),
          gradientLength: Math.max(height, 150),
          gradientThickness: 12,
        },
      },
    },
  };
  const picture: Layer = {
    data: { values: [{ url: phaseImageUrl(phasesRad, panel.columns, panel.rows) }] },
    mark: { type: "image", x: 0, y: 0, width, height, align: "left", baseline: "top", aspect: false, smooth: false },
    encoding: { url: { field: "url" } },
  };
  const up: Layer[] = [
    { type: "point", shape: "triangle-up", filled: true, size: 150, opacity: 1, x: width / 2 - 12 } as const,
    { type: "text", text: "UP", fontSize: 13, fontWeight: "bold", x: width / 2 + 8 } as const,
  ].map((mark) => ({ data: { values: [{}] }, mark: { ...mark, y: -12, color: COLOURS.ink } }));
  return {
    name: `skin-${number}-phases`,
    title: "Phases",
    caption: "The panel as it hangs, seen from the front.",
    spec: { title: `Skin ${number}, seen from the front`, width, height, layer: [frame, picture, ...up] },
    dense: false,
  };
}

export function wallFigure(site: Site, { number, panel, wall }: Mounting): Figure {
  const area = areaAround([panel.positionM], Math.max(15, 1.5 * (wall?.fromEndM ?? 20)));
  const frame = planFrame(area, [panel.positionM], PLAN_PIXELS, PLAN_PIXELS);
  const stations = site.stations.filter(({ positionM }) => areasOverlap(areaAround([positionM]), area));
  const view = { ...frame, site: { ...site, stations }, outlines: site.surroundings.outlinesWithin(frame.area) };
  const out = (point: Vec3, pixels: number): Vec3 => addScaled(point, pixels / view.pixelsPerM, panel.frame.normal);
  const tape = ([end, centre]: readonly Vec3[], lengthM: number): Layer[] => {
    const [x, y] = out(centreOf([end, centre]), 32 + 16 * Math.abs(panel.frame.normal[0]));
    const ticks = [end, centre].map((point): [Vec3, Vec3] => [point, out(point, 22)]);
    return [
      segmentLayer([...ticks, [out(end, 17), out(centre, 17)]], COLOURS.blue, 1.2),
      {
        data: { values: [{}] },
        mark: { type: "text", text: `${fixed(lengthM, 2)} m`, fontSize: 13, fontWeight: "bold", fill: COLOURS.blue },
        encoding: { x: { datum: x, type: "quantitative" }, y: { datum: y, type: "quantitative" } },
      },
    ];
  };
  const layers = [
    ...buildingLayers(view),
    ...(wall ? tape(wall.tapeM, wall.fromEndM) : []),
    ...deviceLayers(view, [panel]),
  ];
  return {
    name: `skin-${number}-plan`,
    title: "Plan",
    caption: "The red bar is the skin, not to scale. Its stroke points where it faces.",
    spec: planPanel(view, "From above, with north (+y) at the top", layers),
    dense: false,
  };
}
