// The figures in plan view.
import { extent, max, mean } from "d3-array";
import { quantiles } from "../numeric/statistics.js";
import { toDb } from "../numeric/units.js";
import type { Vec3 } from "../numeric/vec3.js";
import { verticesOf } from "../propagation/path-table.js";
import { feedPath } from "../study/channels.js";
import type { ConfigurationDetail, SearchStudy } from "../study/results.js";
import { pointsOf } from "../study/site-users.js";
import { type Coverage, type Reach, VISIBILITIES } from "../study/trace.js";
import { COLOURS, type Figure, VISIBILITY_COLOURS } from "./figure.js";
import {
  buildingLayers,
  colourBar,
  deviceLayers,
  type Dot,
  dotLayer,
  type Encoding,
  labelLayers,
  type Layer,
  panelTitle,
  planPanel,
  type PlanSite,
  type PlanView,
  planView,
  segmentLayer,
} from "./plan.js";
import { configurationLabel, counted, errorText, VISIBILITY_LABELS } from "./words.js";

export interface MappedStudy extends SearchStudy {
  readonly coverage: { readonly site: PlanSite; readonly visibility: readonly Reach[] };
}

function diamondsNote({ results }: MappedStudy): string {
  return results.points.noPath ? " Diamonds have no path without a skin." : "";
}

function dotsOf(
  { site, visibility }: MappedStudy["coverage"],
  valueAt: (point: number, position: Vec3) => Dot["value"],
): Dot[] {
  return pointsOf(site.users).map((position, point) => ({
    x: position[0],
    y: position[1],
    value: valueAt(point, position),
    dark: visibility[point] === "noPath",
  }));
}

function labels(view: PlanView): Layer[] {
  const { stations, skins } = view.site;
  return [...labelLayers(view, "Station", stations, COLOURS.ink), ...labelLayers(view, "Skin", skins, COLOURS.skin)];
}

export function sceneFigure(coverage: Coverage): Figure {
  const { site, paths, visibility } = coverage;
  const view = planView(site, 620, 600);
  const kinds = VISIBILITIES.map(
    (kind) => `${VISIBILITY_LABELS[kind]} (${visibility.filter((own) => own === kind).length})`,
  );
  const users = dotsOf(coverage, (point) => kinds[VISIBILITIES.indexOf(visibility[point])]);
  const feeds = site.skins.flatMap((skin, index) =>
    site.stations.flatMap((station, target) => {
      const path = feedPath(coverage, index, [target]);
      const route = path === undefined ? [] : [skin.positionM, ...verticesOf(paths.skins[index].toStations, path)];
      return route.map((from, i): [Vec3, Vec3] => [from, route[i + 1] ?? station.positionM]);
    }),
  );
  const heights: Encoding = {
    fill: {
      field: "heightM",
      type: "quantitative",
      scale: { range: ["#f0f0f0", "#b4b4b4"], zero: true },
      legend: { title: "Building height (m)", gradientLength: 120, gradientThickness: 12 },
    },
  };
  const palette = { domain: kinds, range: VISIBILITY_COLOURS };
  const layers = [
    ...buildingLayers(view, heights),
    dotLayer(
      view,
      users,
      { field: "value", type: "nominal", scale: palette, legend: { title: "Users, without skins", symbolSize: 70 } },
      0.65,
    ),
    segmentLayer(feeds, COLOURS.skin, 1.3, { dash: [5, 3] }),
    ...deviceLayers(view, site.skins),
    ...labels(view),
  ];
  return {
    name: "scene",
    title: "The scene",
    caption: `${counted(visibility.length, "user point")}, by how a station reaches them.${
      feeds.length > 0
        ? " Dashes follow the strongest path from each skin to each station. Skins are not to scale."
        : ""
    }`,
    spec: { ...planPanel(view, undefined, layers), resolve: { scale: { fill: "independent", color: "independent" } } },
    dense: true,
  };
}

/** Points with no signal at all show as small grey marks. */
function signalLayers(view: PlanView, dots: readonly Dot[], color: Encoding["color"]): Layer[] {
  const silent = dots.filter(({ value }) => !Number.isFinite(value));
  const heard = dots.filter(({ value }) => Number.isFinite(value));
  return [
    ...buildingLayers(view),
    dotLayer(view, silent, { value: COLOURS.grey }, 0.45),
    dotLayer(view, heard, color, 1.15),
  ];
}

/** From the weakest 1 % of the levels to the strongest, on round decibels. */
function decibelRange(dots: readonly Dot[]): number[] {
  const levels = dots.map(({ value }) => value as number).filter(Number.isFinite);
  const [low, high] = quantiles(levels.length > 0 ? levels : [0], [0.01, 1]);
  return [5 * Math.floor(low / 5), 5 * Math.floor(high / 5) + 5];
}

export function coverageFigure(coverage: Coverage): Figure {
  const view = planView(coverage.site, 620, 600);
  const dots = dotsOf(coverage, (point) => toDb(max(coverage.gains, (gains) => gains[point])!));
  const color = colourBar(view, "Path gain (dB)", { scheme: "viridis", domain: decibelRange(dots) });
  const layers = [...signalLayers(view, dots, color), ...deviceLayers(view, coverage.site.skins), ...labels(view)];
  const title = { text: "Path gain from the strongest station, without skins", subtitle: "Grey marks have no path" };
  return {
    name: "coverage",
    title: "Coverage",
    caption: title.text,
    spec: planPanel(view, title, layers),
    dense: true,
  };
}

function mainDetails({ details }: MappedStudy): ConfigurationDetail[] {
  return details.filter(({ name }) => ["none", "specular", "best", "designed"].includes(name));
}

function errorLine({ results }: MappedStudy, name: string): string {
  const { errorM } = results.configurations.find((own) => own.name === name)!;
  return errorText(errorM);
}

export function chartsFigure(study: MappedStudy): Figure {
  const { coverage, results } = study;
  const details = mainDetails(study);
  const view = planView(coverage.site, Math.min(440, 1040 / (details.length + 1)), 400);
  const truth = dotsOf(coverage, (_, [, y]) => y);
  const color = colourBar(view, "True y (m)", { scheme: "viridis", domain: extent(truth, ({ y }) => y) });
  const { dimensions } = results.scenario.chart;
  const charts = details.map(({ name, evaluations: [{ positionsM }] }, i) => {
    const dots = truth.map((dot, point) => ({
      ...dot,
      x: positionsM[dimensions * point],
      y: positionsM[dimensions * point + 1],
    }));
    return planPanel(
      view,
      panelTitle(i + 1, configurationLabel(name), errorLine(study, name)),
      [dotLayer(view, dots, color, 0.9)],
      false,
    );
  });
  const reference = [
    ...buildingLayers(view),
    dotLayer(view, truth, color, 0.9),
    ...deviceLayers(view, coverage.site.skins),
  ];
  return {
    name: "charts",
    title: "Channel charts",
    caption: `Where the first fresh draw's chart puts each point, anchors included, coloured by its true y.${diamondsNote(study)} The errors above the panels are means over all the draws.`,
    spec: {
      hconcat: [planPanel(view, panelTitle(0, "True positions", counted(truth.length, "point")), reference), ...charts],
    },
    dense: true,
  };
}

function mapRow(
  study: MappedStudy,
  paint: (view: PlanView, index: number) => Layer[],
  subtitle: (name: string) => string,
): Figure["spec"] {
  const { site } = study.coverage;
  const view = planView(site, mainDetails(study).length > 1 ? 335 : 560, 460);
  const panels = mainDetails(study).map(({ name }, i) => {
    const layers = [...paint(view, i), ...deviceLayers(view, name === "none" ? [] : site.skins)];
    return planPanel(view, panelTitle(i, configurationLabel(name), subtitle(name)), layers, i === 0);
  });
  return { hconcat: panels };
}

export function errorMapsFigure(study: MappedStudy): Figure {
  const maps = mainDetails(study).map(({ evaluations }) =>
    dotsOf(study.coverage, (point) => mean(evaluations, ({ scores }) => scores.error[point]) ?? NaN).filter(
      ({ value }) => !Number.isNaN(value),
    ),
  );
  const scale = { scheme: "magma", reverse: true, domain: [0, study.results.configurations[0].errorM.p95], nice: true };
  const paint = (view: PlanView, i: number): Layer[] => [
    ...buildingLayers(view),
    dotLayer(view, maps[i], colourBar(view, "Error (m)", scale), 1.15),
  ];
  return {
    name: "error-maps",
    title: "Where the error lies",
    caption: `Each point's mean error over the fresh draws in which it was no anchor; larger errors take the darkest colour.${diamondsNote(study)}`,
    spec: mapRow(study, paint, (name) => errorLine(study, name)),
    dense: true,
  };
}

export function signalMapsFigure(study: MappedStudy): Figure {
  const details = mainDetails(study);
  const maps = details.map(({ snr }) => dotsOf(study.coverage, (point) => toDb(snr[point])));
  const scale = { scheme: "viridis", domain: decibelRange(maps.flat()) };
  const paint = (view: PlanView, i: number): Layer[] =>
    signalLayers(view, maps[i], colourBar(view, "SNR per antenna (dB)", scale));
  const silent = (name: string): string =>
    `${counted(details.find((own) => own.name === name)!.snr.filter((snr) => snr === 0).length, "point")} with no path`;
  return {
    name: "signal-maps",
    title: "What the stations hear",
    caption: `Signal-to-noise ratio at one antenna of the best station. Grey marks have no path.${diamondsNote(study)}`,
    spec: mapRow(study, paint, silent),
    dense: true,
  };
}
