// Two designs: their errors' distributions, and where each is the better.
import { type ReactNode, useMemo, useState } from "react";
import { metres } from "../../report/words.js";
import type { Backdrop } from "../../study/backdrop.js";
import type { ErrorMap, Maps } from "../../study/maps.js";
import { CdfPlot } from "../parts/cdf-plot.js";
import { IconButton } from "../parts/icons.js";
import { openProject } from "../state/history.js";
import { type Result, setState, useStudio } from "../state/store.js";
import { differenceLayer, rasterOf } from "./layers.js";
import { LayerLegend } from "./map-view.js";
import { PlanCanvas } from "./plan-canvas.js";

interface Rival {
  readonly title: string;
  readonly maps: Maps;
  readonly errors: ErrorMap;
}

export function CompareView({ result: { maps }, backdrop }: { result: Result; backdrop: Backdrop }): ReactNode {
  const kept = useStudio((state) => state.kept);
  const [titles, setTitles] = useState([kept.at(-1)?.title, "As it is now"]);
  const rivals: Rival[] = [
    { title: "No skin", maps, errors: maps.none },
    { title: "As it is now", maps, errors: maps.own },
    ...kept.map((own) => ({ ...own, errors: own.maps.own })),
  ];
  const pair = titles.map((title) => rivals.find((own) => own.title === title) ?? rivals[0]);
  const [a, b] = pair;
  const areHere = pair.every(
    ({ maps: { positionsM } }) =>
      positionsM.length === maps.positionsM.length && positionsM.every((value, i) => value === maps.positionsM[i]),
  );
  const layer = useMemo(
    () =>
      areHere ? differenceLayer(maps, a.errors.errorsM, b.errors.errorsM, "Error saved by B over A (m)") : undefined,
    [areHere, maps, a.errors, b.errors],
  );
  const raster = useMemo(() => layer && rasterOf(layer, backdrop.area), [layer, backdrop]);

  return (
    <div className="compare-view">
      <div className="compare-side">
        <table>
          <thead>
            <tr>
              <th colSpan={2} className="text">
                Design
              </th>
              <th>Median</th>
              <th>P90</th>
            </tr>
          </thead>
          <tbody>
            {pair.map(({ title, errors: { errorM } }, side) => (
              <tr key={side}>
                <th className={`key ${side === 0 ? "first" : "second"}`}>{"AB"[side]}</th>
                <td className="text">
                  <select
                    aria-label={`Design ${"AB"[side]}`}
                    value={title}
                    onChange={(event) => setTitles(titles.with(side, event.target.value))}
                  >
                    {rivals.map((own) => (
                      <option key={own.title}>{own.title}</option>
                    ))}
                  </select>
                </td>
                <td>{metres(errorM.p50)} m</td>
                <td>{metres(errorM.p90)} m</td>
              </tr>
            ))}
          </tbody>
        </table>
        {pair.some((own) => own.maps.previewed) && (
          <p className="caution">
            {pair.every((own) => own.maps.previewed)
              ? "Both are quick previews."
              : "One is a quick preview, whose simpler locator makes the comparison unfair."}
          </p>
        )}
        <CdfPlot curvesM={pair.map(({ errors }) => errors.curveM)} />
        {kept.length === 0 && <p className="note">“Keep for comparing” adds the present design to these lists.</p>}
        <ul className="rows">
          {kept.map((own) => (
            <li key={own.title}>
              <span>
                {own.title}{" "}
                <small>
                  {own.project.name}, P90 {metres(own.maps.own.errorM.p90)} m
                </small>
              </span>
              <button aria-label={`Open ${own.title}`} onClick={() => openProject(own.project)}>
                Open
              </button>
              <IconButton
                icon="close"
                label={`Forget ${own.title}`}
                onClick={() => setState({ kept: kept.filter((other) => other !== own) })}
              />
            </li>
          ))}
        </ul>
      </div>
      <div className="viewport">
        {layer ? (
          <>
            <PlanCanvas
              label="Difference map. Arrow keys pan, and plus and minus zoom."
              area={backdrop.area}
              outlines={backdrop.outlines}
              raster={raster}
            />
            <LayerLegend layer={layer} />
          </>
        ) : (
          <p className="empty">A difference map needs both designs on the points of the present scenario.</p>
        )}
      </div>
    </div>
  );
}
