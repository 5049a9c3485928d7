// True positions beside the chart, with one selection in both.
import { median, range } from "d3-array";
import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { counted, metres } from "../../report/words.js";
import { type Area, areaAround, isWithin } from "../../scene/building.js";
import type { Cloud } from "../../study/maps.js";
import type { Unsettled } from "../../study/settling.js";
import { useAnswer } from "../parts/hooks.js";
import { Icon } from "../parts/icons.js";
import { RampLegend } from "../parts/legend.js";
import { levelColours, ramp, UNHEARD_COLOUR } from "../parts/scales.js";
import { problemOf } from "../project/problem.js";
import type { Project } from "../project/project.js";
import { live } from "../state/live.js";
import { CloudPanel } from "./cloud-panel.js";

const STEP_MS = 50;

function placesOf(positionsM: Float64Array): [number, number, number][] {
  return range(positionsM.length / 2).map((point) => [positionsM[2 * point], positionsM[2 * point + 1], 0]);
}

/** `subject` is what St-SNE can be run on, if anything. */
export function ChartView({ cloud: result, subject }: { cloud: Cloud; subject?: Project | Unsettled }): ReactNode {
  const [replay, setReplay] = useState<{ start: "harmonic" | "random" }>();
  const [frame, setFrame] = useState(0);
  const [selection, setSelection] = useState<{ side: keyof Cloud; box: Area }>();
  const ask = useCallback(() => live.run("settle", { subject: subject!, start: replay!.start }), [subject, replay]);
  const { value: steps, error } = useAnswer(replay && subject && ask);
  useEffect(() => {
    if (!steps) return undefined;
    setFrame(0);
    const timer = setInterval(() => setFrame((shown) => Math.min(steps.length - 1, shown + 1)), STEP_MS);
    return () => clearInterval(timer);
  }, [steps]);
  const step = steps?.[Math.min(frame, steps.length - 1)];
  const cloud = step ?? result;

  const { hasTruth, area, scale } = useMemo(() => {
    const known = placesOf(result.truthM).filter(([x]) => !Number.isNaN(x));
    const places = known.length > 0 ? known : placesOf(result.chartM);
    const [west, south, east, north] = areaAround(places);
    const padded = areaAround(places, 0.04 * Math.max(east - west, north - south) || 1);
    const title = known.length > 0 ? "True y (m)" : "The chart's y";
    return {
      hasTruth: known.length > 0,
      area: padded,
      scale: ramp(title, [south, north], (share) => levelColours(0.1 + 0.85 * share)),
    };
  }, [result]);
  const colouredBy = hasTruth ? cloud.truthM : cloud.chartM;
  const colours = useMemo(
    () => placesOf(colouredBy).map(([, y]) => (Number.isNaN(y) ? UNHEARD_COLOUR : scale.colourOf(y))),
    [colouredBy, scale],
  );
  const selected = selection && placesOf(cloud[selection.side]).map((place) => isWithin(place, selection.box));
  const errorsM = range(colours.length)
    .filter((point) => selected?.[point])
    .map((point) =>
      Math.hypot(...[0, 1].map((axis) => cloud.truthM[2 * point + axis] - cloud.chartM[2 * point + axis])),
    );
  // An anchor is where it was told to be, which says nothing about the chart.
  const usualM = median(errorsM.filter((errorM) => errorM > 0));

  const panel = (side: keyof Cloud, title: string): ReactNode => (
    <CloudPanel
      title={title}
      positionsM={cloud[side]}
      colours={colours}
      area={area}
      selected={selected}
      box={selection?.side === side ? selection.box : undefined}
      onBox={(box) => setSelection(box && { side, box })}
    />
  );
  return (
    <div className="chart-view">
      <div className="clouds">
        {hasTruth && panel("truthM", "True positions (m)")}
        {panel(
          "chartM",
          step
            ? `St-SNE on ${counted(colours.length, "point")}, step ${step.step}`
            : hasTruth
              ? "The chart (m)"
              : "The chart",
        )}
      </div>
      <div className="chart-footer">
        <RampLegend ramp={scale} />
        <p role="status">
          {error
            ? problemOf(error).message
            : selected
              ? `${counted(errorsM.length, "point")} selected${usualM === undefined ? "" : `, with a median error of ${metres(usualM)} m`}.`
              : hasTruth && "Drag a box in one panel to find its points in the other."}
        </p>
        {subject && (
          <div className="buttons" role="group" aria-label="Watch St-SNE settle">
            {replay && <button onClick={() => setReplay(undefined)}>Back to the result</button>}
            <button onClick={() => setReplay({ start: "harmonic" })}>
              <Icon name="play" />
              St-SNE
            </button>
            <button onClick={() => setReplay({ start: "random" })}>
              <Icon name="play" />
              From a cold start
            </button>
          </div>
        )}
      </div>
    </div>
  );
}
