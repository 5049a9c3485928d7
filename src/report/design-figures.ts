// The figures that only a design has.
import { max } from "d3-array";
import { toDb } from "../numeric/units.js";
import type { DesignResults, DesignStudy } from "../study/design-results.js";
import { COLOURS, type Figure } from "./figure.js";
import {
  buildingLayers,
  colourBar,
  deviceLayers,
  dotLayer,
  labelLayers,
  type Layer,
  planPanel,
  planView,
} from "./plan.js";
import { capitalised, centimetres, objectiveName } from "./words.js";

export function ladderFigure({ design, configurations: [none], objective, scenario }: DesignResults): Figure {
  const values = design.ladder.map(({ skins, sizeM, areaM2, chosen, objective: { mean, interval95 } }) => ({
    areaM2,
    errorM: mean,
    low: Math.max(0, interval95[0]),
    high: interval95[1],
    size: centimetres(sizeM),
    label: `${skins} × ${centimetres(sizeM)}${chosen ? ", chosen" : ""}`,
  }));
  const [leastM2, mostM2] = [values[0].areaM2, values.at(-1)!.areaM2];
  const x = {
    field: "areaM2",
    type: "quantitative",
    title: "Area of the skins (m²)",
    scale: { type: "log", domain: [leastM2 / 1.5, mostM2 * (1.5 * Math.sqrt(mostM2 / leastM2))], nice: false },
    axis: { values: values.map(({ areaM2 }) => areaM2), format: ".3~g", labelOverlap: true },
  } as const;
  const topM =
    1.08 *
    Math.max(
      none.objective,
      max(values, ({ high }) => high)!,
      scenario.design.targetM ?? 0,
    );
  const y = {
    field: "errorM",
    type: "quantitative",
    title: `${capitalised(objectiveName(objective))} (m)`,
    scale: { domain: [0, topM] as number[] },
  } as const;
  const color = {
    field: "size",
    type: "nominal",
    legend: null,
    scale: {
      range: [COLOURS.blue, COLOURS.green, COLOURS.orange] as string[],
      domain: [...new Set(values.toReversed().map(({ size }) => size))],
    },
  } as const;
  const level = (errorM: number, text: string, colour: string): Layer[] => [
    { data: { values: [{ errorM }] }, mark: { type: "rule", stroke: colour, strokeDash: [5, 3] }, encoding: { y } },
    {
      data: { values: [{ errorM }] },
      mark: { type: "text", text, align: "right", x: "width", dx: -6, dy: -8, fill: colour, fontSize: 12 },
      encoding: { y },
    },
  ];
  // A label that would cross the line of no skin hangs under its bar.
  const isNearNone = ({ errorM }: { errorM: number }): boolean => none.objective - errorM < 0.1 * topM;
  const labels = (own: typeof values, field: string, placing: { dx: number; dy: number; angle?: number }): Layer => ({
    data: { values: own },
    mark: { type: "text", align: "left", fontSize: 11, ...placing },
    encoding: { x: { field: "areaM2", type: "quantitative" }, y: { ...y, field }, text: { field: "label" }, color },
  });
  const data = { values };
  return {
    name: "ladder",
    title: "Error against the number and area of skins",
    caption:
      "Each design has patterns of its own, at the largest one's sites. Bars are 95 % intervals over the fresh draws.",
    spec: {
      width: 460,
      height: 300,
      layer: [
        { data, mark: "line", encoding: { x: { ...x, scale: { ...x.scale, domain: [...x.scale.domain] } }, y, color } },
        {
          data,
          mark: "rule",
          encoding: {
            x: { field: "areaM2", type: "quantitative" },
            y: { field: "low", type: "quantitative" },
            y2: { field: "high" },
            color,
          },
        },
        {
          data,
          mark: { type: "point", filled: true, opacity: 1, size: 60 },
          encoding: { x: { field: "areaM2", type: "quantitative" }, y, color },
        },
        labels(
          values.filter((own) => !isNearNone(own)),
          "errorM",
          { dx: 7, dy: -9 },
        ),
        labels(values.filter(isNearNone), "low", { dx: 6, dy: 4, angle: 45 }),
        ...level(none.objective, "No skin", COLOURS.ink),
        ...(scenario.design.targetM === undefined ? [] : level(scenario.design.targetM, "Target", COLOURS.red)),
      ],
    },
    dense: false,
  };
}

export function reachFigure({ coverage: { site }, reach, tracedSitesM }: DesignStudy): Figure {
  const view = planView(site, 520, 500);
  const dots = (heard: boolean): { x: number; y: number; value: number }[] =>
    reach
      .filter((own) => own.heard === heard)
      .map(({ positionM: [x, y], snr }) => ({ x, y, value: heard ? toDb(snr) : 0 }));
  const layers = [
    ...buildingLayers(view),
    dotLayer(
      view,
      dots(true),
      colourBar(view, "Best SNR per antenna by one skin (dB)", { scheme: "viridis", zero: false }),
      1.3,
    ),
    dotLayer(
      view,
      dots(false).map((dot) => ({ ...dot, dark: true })),
      { value: COLOURS.red },
      1.5,
    ),
    dotLayer(
      view,
      tracedSitesM.map(([x, y]) => ({ x, y, value: 0 })),
      { value: COLOURS.ink },
      4 / view.dotPixels,
    ),
    ...deviceLayers(view, site.skins),
    ...labelLayers(view, "Skin", site.skins, COLOURS.skin),
  ];
  return {
    name: "reach",
    title: "What a skin can reach",
    caption:
      "The places that are hardest to locate without the new skins, by the signal that the best site could focus on each. No site that was tried makes the red diamonds heard. Black dots on the walls are the shortlisted sites.",
    spec: planPanel(view, undefined, layers),
    dense: true,
  };
}
