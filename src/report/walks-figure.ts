import { range } from "d3-array";
import { type Vec3, vec3At } from "../numeric/vec3.js";
import type { Study } from "../study/results.js";
import type { WalkDetail, WalkEstimates } from "../study/walks.js";
import { COLOURS, type Figure } from "./figure.js";
import { buildingLayers, deviceLayers, dotLayer, type Layer, planPanel, planView, segmentLayer } from "./plan.js";
import { configurationLabel, counted, metres, percent } from "./words.js";

/** More would hide each other. */
const SHOWN_WALKS = 4;
const DOT_PIXELS = 3.5;
const KINDS = { raw: "one by one", smoothed: "smoothed" } as const;

/** A row for each configuration: its estimates before and after smoothing. */
export function walksFigure({ coverage: { site }, results }: Study, detail: WalkDetail): Figure {
  const { truthM, samplesPerWalk, configurations } = detail;
  const { count, dropoutM } = results.scenario.walks!;
  const { dimensions } = results.scenario.chart;
  const view = planView(site, 440, 460);
  const shown = range(Math.min(count, SHOWN_WALKS) * samplesPerWalk);
  const steps = shown
    .filter((sample) => sample % samplesPerWalk > 0)
    .map((sample): [Vec3, Vec3] => [vec3At(truthM, sample - 1), vec3At(truthM, sample)]);
  const domain = ["Estimate", `Dropout (over ${dropoutM} m)`];
  const color = {
    field: "value",
    type: "nominal",
    scale: { domain, range: [COLOURS.blue, COLOURS.red] },
    legend: { title: null, orient: "top", symbolSize: 70 },
  } as const;

  const layersOf = ({ positionsM, errorsM }: WalkEstimates): Layer[] => {
    const placeOf = (sample: number): Vec3 => [positionsM[dimensions * sample], positionsM[dimensions * sample + 1], 0];
    const isLost = (sample: number): boolean => errorsM[sample] > dropoutM;
    const lost = shown.filter(isLost);
    const dots = [...lost, ...shown.filter((sample) => !isLost(sample))].map((sample) => {
      const [x, y] = placeOf(sample);
      return { x, y, value: domain[Number(isLost(sample))] };
    });
    return [
      ...buildingLayers(view),
      segmentLayer(
        lost.map((sample) => [vec3At(truthM, sample), placeOf(sample)]),
        `${COLOURS.red}55`,
        0.8,
      ),
      segmentLayer(steps, COLOURS.ink, 1),
      dotLayer(view, dots, color, DOT_PIXELS / view.dotPixels),
    ];
  };
  const rows = configurations.map((own, i) => ({
    hconcat: (["raw", "smoothed"] as const).map((kind) => {
      const { errorM, dropouts } = results.walks!.configurations[i][kind];
      const title = {
        text: `${configurationLabel(own.name)}, ${KINDS[kind]}`,
        subtitle: `median ${metres(errorM.p50)} m, P90 ${metres(errorM.p90)} m, ${percent(dropouts.share)} dropouts`,
      };
      const devices = deviceLayers(view, own.name === "none" ? [] : site.skins);
      return planPanel(view, title, [...layersOf(own[kind]), ...devices], kind === "raw");
    }),
  }));
  return {
    name: "walks",
    title: "Walks",
    caption: `Black lines are ${count > SHOWN_WALKS ? `the first ${SHOWN_WALKS} of the ` : "the "}${counted(count, "true walk")}. A thin line joins each dropout to where the walker was. The figures above the panels are over all walks.`,
    spec: { vconcat: rows },
    dense: true,
  };
}
