// The values that a map can show, and their colours.
import { nice, quantile, range } from "d3-array";
import { quantiles } from "../../numeric/statistics.js";
import { VISIBILITY_COLOURS } from "../../report/figure.js";
import { spacingM } from "../../report/plan.js";
import { VISIBILITY_LABELS } from "../../report/words.js";
import { type Area, areaAround } from "../../scene/building.js";
import type { Maps } from "../../study/maps.js";
import { pointsOf } from "../../study/site-users.js";
import { CURVE_SHARES } from "../../study/summaries.js";
import { VISIBILITIES } from "../../study/trace.js";
import { errorColours, gainColours, levelColours, ramp, type Ramp, UNHEARD_COLOUR } from "../parts/scales.js";

export interface Layer {
  readonly positionsM: Float64Array;
  readonly colourAt: (point: number) => string;
  readonly ramp?: Ramp;
  readonly swatches?: readonly (readonly [label: string, colour: string])[];
}

export function layerTitles(skins: number): Record<string, string> {
  const footprints = range(skins).map((skin) => [`skin-${skin}`, `Footprint of skin ${skin + 1}`]);
  return {
    error: "Position error",
    gain: "Gain over no skin",
    signal: "Signal",
    sight: "Line of sight",
    ...Object.fromEntries(footprints),
  };
}

function valueLayer(
  { positionsM }: Maps,
  values: Float32Array,
  scale: Ramp,
  missing: string = "Always an anchor",
): Layer {
  return {
    positionsM,
    ramp: scale,
    colourAt: (point) => (Number.isFinite(values[point]) ? scale.colourOf(values[point]) : UNHEARD_COLOUR),
    swatches: values.every(Number.isFinite) ? undefined : [[missing, UNHEARD_COLOUR]],
  };
}

function signalLayer(maps: Maps, levelsDb: Float32Array, title: string): Layer {
  const heard = levelsDb.filter(Number.isFinite);
  const [low, high] = quantiles(heard.length > 0 ? heard : [0], [0.02, 1]);
  return valueLayer(
    maps,
    levelsDb,
    ramp(title, [10 * Math.floor(low / 10), 10 * Math.floor(high / 10) + 10], levelColours),
    "Not heard",
  );
}

/** From the result with no skin, so that the colours keep their meaning while a skin moves. */
function worstErrorM({ none }: Maps): number {
  return nice(0, none.curveM[CURVE_SHARES.indexOf(0.95)] || 1, 5)[1];
}

export function differenceLayer(maps: Maps, beforeM: Float32Array, afterM: Float32Array, title: string): Layer {
  const savedM = beforeM.map((errorM, point) => errorM - afterM[point]);
  const mostM = nice(0, Math.max(quantile(savedM.map(Math.abs), 0.99) ?? 0, worstErrorM(maps) / 5), 3)[1];
  return valueLayer(maps, savedM, ramp(title, [-mostM, mostM], gainColours));
}

export function layerOf(name: string, maps: Maps): Layer {
  const footprint = maps.skinSnrsDb[Number(name.replace("skin-", ""))] as Float32Array | undefined;
  if (footprint) return signalLayer(maps, footprint, "SNR per antenna through the skin (dB)");
  if (name === "signal") return signalLayer(maps, maps.snrDb, "SNR per antenna (dB)");
  if (name === "gain")
    return differenceLayer(maps, maps.none.errorsM, maps.own.errorsM, "Error saved by the skins (m)");
  if (name !== "sight")
    return valueLayer(maps, maps.own.errorsM, ramp("Position error (m)", [0, worstErrorM(maps)], errorColours));
  return {
    positionsM: maps.positionsM,
    colourAt: (point) => VISIBILITY_COLOURS[maps.visibility[point]],
    swatches: VISIBILITIES.map((kind, i) => [VISIBILITY_LABELS[kind], VISIBILITY_COLOURS[i]]),
  };
}

/** A layer as a picture of an area, with north up. */
export interface Raster {
  readonly canvas: HTMLCanvasElement;
  readonly area: Area;
}

const RASTER_PIXELS = 1400;

export function rasterOf({ positionsM, colourAt }: Layer, usersArea: Area): Raster {
  const points = pointsOf({ positionsM });
  const halfM = (spacingM(points, usersArea) || 1) / 2;
  const area = areaAround(points, halfM);
  const [west, south, east, north] = area;
  const pixelsPerM = RASTER_PIXELS / Math.max(east - west, north - south);
  const pixels = (lengthM: number): number => Math.round(lengthM * pixelsPerM);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: pixels(east - west) || 1,
    height: pixels(north - south) || 1,
  });
  const context = canvas.getContext("2d")!;
  // Larger squares first, which fill the gaps that the grid leaves along walls.
  for (const reachM of [2.4 * halfM, halfM]) {
    points.forEach(([x, y], point) => {
      const [left, top] = [pixels(x - reachM - west), pixels(north - y - reachM)];
      context.fillStyle = colourAt(point);
      context.fillRect(left, top, pixels(x + reachM - west) - left || 1, pixels(north - y + reachM) - top || 1);
    });
  }
  return { canvas, area };
}
