// What every figure in plan view is made of: axes at one scale, buildings, dots, stations and skins.
import { median, sort } from "d3-array";
import type { TopLevelSpec } from "vega-lite";
import { rounded } from "../formats/csv.js";
import { addScaled, distance, type Vec3 } from "../numeric/vec3.js";
import { type Area, areaAround, cornersOf, isWithin, type Ring } from "../scene/building.js";
import type { Outlines, Surroundings } from "../scene/surroundings.js";
import type { Panel } from "../skin/panel.js";
import { pointsOf, type Users } from "../study/site-users.js";
import { COLOURS } from "./figure.js";

export type Layered = Extract<TopLevelSpec, { layer: unknown }>;
export type Layer = Layered["layer"][number];
export type Mark = Extract<Layer, { mark: unknown }>["mark"];
export type Encoding = NonNullable<Extract<Layer, { mark: unknown }>["encoding"]>;

export interface PlanFrame {
  readonly area: Area;
  readonly pixelsPerM: number;
  readonly width: number;
  readonly height: number;
  /** The width of a point's dot, such that neighbours nearly touch. */
  readonly dotPixels: number;
  /** Whether it shows a chart in units of its own, not metres. */
  readonly unitless?: boolean;
}

/** What a plan shows of a site. */
export interface PlanSite {
  readonly users: Pick<Users, "positionsM" | "area">;
  readonly stations: readonly Panel[];
  readonly skins: readonly Panel[];
  readonly surroundings: Pick<Surroundings, "outlinesWithin">;
}

export interface PlanView extends PlanFrame {
  readonly site: PlanSite;
  readonly outlines: Outlines;
}

export interface Dot {
  readonly x: number;
  readonly y: number;
  readonly value: number | string;
  /** Whether the point has no path without a skin. */
  readonly dark?: boolean;
}

const SMALLEST_DOT_PIXELS = 2;

/** About how far the points lie from their neighbours. For a grid that is listed row by row, it is the pitch. */
export function spacingM(points: readonly Vec3[], [west, south, east, north]: Area): number {
  const stepM = median(points.slice(1), (point, i) => distance(point, points[i])) ?? Infinity;
  return Math.min(stepM, Math.sqrt(((east - west) * (north - south)) / points.length));
}

/** An area with its points, fitted into a box of pixels. */
export function planFrame(
  [west, south, east, north]: Area,
  points: readonly Vec3[],
  maxWidth: number,
  maxHeight: number,
): PlanFrame {
  const spanM = Math.max(east - west, north - south) || 1;
  const [padX, padY] = [east - west, north - south].map((sideM) => Math.max(0.03 * spanM, (0.4 * spanM - sideM) / 2));
  const area: Area = [west - padX, south - padY, east + padX, north + padY];
  const pixelsPerM = Math.min(maxWidth / (area[2] - area[0]), maxHeight / (area[3] - area[1]));

  const [width, height] = [(area[2] - area[0]) * pixelsPerM, (area[3] - area[1]) * pixelsPerM];
  return {
    area,
    pixelsPerM,
    width,
    height,
    dotPixels: Math.min(10, Math.max(SMALLEST_DOT_PIXELS, spacingM(points, area) * pixelsPerM)),
  };
}

/** The users and devices. */
export function planView(site: PlanSite, maxWidth: number, maxHeight: number): PlanView {
  const devices = [...site.stations, ...site.skins].map(({ positionM }) => positionM);
  const frame = planFrame(
    areaAround([...cornersOf(site.users.area), ...devices]),
    pointsOf(site.users),
    maxWidth,
    maxHeight,
  );
  return { ...frame, site, outlines: site.surroundings.outlinesWithin(frame.area) };
}

export function colourBar(view: PlanFrame, title: string, scale: object): Encoding["color"] {
  const legend = {
    title,
    titleOrient: "right",
    titleAlign: "center",
    titleAnchor: "middle",
    gradientLength: view.height,
    gradientThickness: 12,
    tickCount: 6,
  } as const;
  return { field: "value", type: "quantitative", scale: { clamp: true, ...scale }, legend };
}

export function panelTitle(index: number, text: string, subtitle: string = ""): { text: string; subtitle: string } {
  return { text: `(${"abcd"[index]}) ${text}`, subtitle };
}

export function planPanel(
  view: PlanFrame,
  title: Layered["title"],
  layers: readonly Layer[],
  labelY: boolean = true,
): Layered {
  const [west, south, east, north] = view.area;
  const axis = { grid: false, tickCount: 5, format: "~f" };
  const unit = view.unitless ? "" : " (m)";
  const exact = { nice: false, zero: false };
  const frame: Layer = {
    data: { values: [] },
    mark: "point",
    encoding: {
      x: { ...X, scale: { domain: [west, east], ...exact }, axis: { ...axis, title: `x${unit}` } },
      y: {
        ...Y,
        scale: { domain: [south, north], ...exact },
        axis: { ...axis, title: labelY ? `y${unit}` : null, labels: labelY },
      },
    },
  };
  return { title, width: view.width, height: view.height, layer: [frame, ...layers] };
}

const X = { field: "x", type: "quantitative" } as const;
const Y = { field: "y", type: "quantitative" } as const;

/** Roofs, which `encoding` may fill by their `heightM`, and the lines of the walls. */
export function buildingLayers({ outlines, area, pixelsPerM }: PlanView, encoding: Encoding = {}): Layer[] {
  const projection = {
    type: "identity",
    reflectY: true,
    scale: pixelsPerM,
    translate: [-area[0] * pixelsPerM, area[3] * pixelsPerM] as [number, number],
  } as const;
  const closed = (ring: Ring): Ring => [...ring, ring[0]];
  const roofs = sort(outlines.roofs, ({ heightM }) => heightM).map(({ rings, heightM }) => ({
    type: "Feature",
    heightM,
    geometry: { type: "Polygon", coordinates: rings.map(closed) },
  }));
  const walls = { type: "Feature", geometry: { type: "MultiLineString", coordinates: outlines.walls.map(closed) } };
  // A clip takes longer to draw than all the marks within it.
  const clip = outlines.walls.some((ring) => ring.some((corner) => !isWithin(corner, area)));
  return [
    {
      data: { values: roofs },
      projection,
      mark: { type: "geoshape", clip, fill: "#ececec", stroke: null },
      encoding,
    },
    {
      data: { values: [walls] },
      projection,
      mark: { type: "geoshape", clip, filled: false, stroke: "#9a9a9a", strokeWidth: 0.6, strokeJoin: "round" },
      encoding: {},
    },
  ];
}

/** Of dots that would cover each other, only the first is drawn. Points with no path are diamonds. */
export function dotLayer(view: PlanFrame, dots: readonly Dot[], color: Encoding["color"], scale: number = 1): Layer {
  const cell = (valueM: number): number => Math.round((valueM * view.pixelsPerM) / (0.75 * SMALLEST_DOT_PIXELS));
  const inside = dots.filter(({ x, y }) => isWithin([x, y], view.area));
  const visible = new Map(inside.toReversed().map((dot) => [`${cell(dot.x)} ${cell(dot.y)}`, dot]));
  return {
    data: { values: Array.from(visible.values(), (dot) => ({ ...dot, x: rounded(dot.x, 3), y: rounded(dot.y, 3) })) },
    mark: { type: "point", filled: true, opacity: 1, size: (scale * view.dotPixels) ** 2 },
    encoding: { x: X, y: Y, color, shape: { condition: { test: "datum.dark", value: "diamond" }, value: "circle" } },
  };
}

export function segmentLayer(
  segments: readonly (readonly [Vec3, Vec3])[],
  stroke: string,
  strokeWidth: number,
  { dash: strokeDash, clip = true }: { dash?: number[]; clip?: boolean } = {},
): Layer {
  return {
    data: { values: segments.map(([[x, y], [x2, y2]]) => ({ x, y, x2, y2 })) },
    mark: { type: "rule", stroke, strokeWidth, strokeDash, clip },
    encoding: { x: X, y: Y, x2: { field: "x2" }, y2: { field: "y2" } },
  };
}

/** Triangles for stations and bars for skins, each with a stroke towards where it faces. */
export function deviceLayers(view: PlanView, skins: readonly Panel[]): Layer[] {
  const { stations } = view.site;
  const step = (from: Vec3, pixels: number, direction: Vec3): Vec3 =>
    addScaled(from, pixels / view.pixelsPerM, direction);
  const facing = ({ positionM, frame }: Panel, pixels: number): [Vec3, Vec3] => [
    positionM,
    step(positionM, pixels, frame.normal),
  ];
  const bars = skins.flatMap((skin): [Vec3, Vec3][] => [
    [step(skin.positionM, -7, skin.frame.across), step(skin.positionM, 7, skin.frame.across)],
    facing(skin, 7),
  ]);
  const aims = stations.map((station) => facing(station, 16));
  return [
    segmentLayer([...bars, ...aims], "white", 5.5, { clip: false }),
    segmentLayer(bars, COLOURS.skin, 3, { clip: false }),
    segmentLayer(aims, COLOURS.ink, 2, { clip: false }),
    {
      data: { values: stations.map(({ positionM: [x, y] }) => ({ x, y })) },
      mark: {
        type: "point",
        shape: "triangle-up",
        size: 170,
        fill: COLOURS.ink,
        stroke: "white",
        strokeWidth: 1.2,
        opacity: 1,
      },
      encoding: { x: X, y: Y },
    },
  ];
}

/** Names behind the devices, on a white halo. */
export function labelLayers(view: PlanView, kind: string, devices: readonly Panel[], colour: string): Layer[] {
  const values = devices.map(({ positionM, frame }, index) => {
    const text = devices.length > 1 ? `${kind} ${index + 1}` : kind;
    const gapPixels = 14 + 3 * text.length * Math.abs(frame.normal[0]);
    const [x, y] = addScaled(positionM, -gapPixels / view.pixelsPerM, frame.normal);
    const [west, south, east, north] = view.area;
    const within = (value: number, low: number, high: number, pixels: number): number =>
      Math.max(low + pixels / view.pixelsPerM, Math.min(high - pixels / view.pixelsPerM, value));
    return { x: within(x, west, east, 4 * text.length), y: within(y, south, north, 8), text };
  });
  return [{ stroke: "white", strokeWidth: 3, strokeJoin: "round" as const }, { fill: colour }].map((paint) => ({
    data: { values },
    mark: { type: "text", fontSize: 12, fontWeight: "bold", ...paint },
    encoding: { x: X, y: Y, text: { field: "text" } },
  }));
}
