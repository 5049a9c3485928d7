// The plan or the 3D view, with the chosen layer.
import { least } from "d3-array";
import { lazy, type ReactNode, Suspense, useMemo } from "react";
import type { Point2 } from "../../scene/building.js";
import type { Backdrop } from "../../study/backdrop.js";
import type { Probe } from "../../study/probe.js";
import { pointsOf } from "../../study/site-users.js";
import { RampLegend, Swatches } from "../parts/legend.js";
import { getState, setState, useStudio } from "../state/store.js";
import { type Layer, layerOf, rasterOf } from "./layers.js";
import { Overlay } from "./overlay.js";
import { PlanCanvas } from "./plan-canvas.js";

const CityView = lazy(() => import("./city-view.js"));

/** Of the user points that `accepts`, the one nearest to a place. */
function pickNear([x, y]: Point2, accepts: (x: number, y: number) => boolean = () => true): void {
  const { result } = getState();
  const points = result ? pointsOf(result.maps).filter(([ownX, ownY]) => accepts(ownX, ownY)) : [];
  if (points.length > 0) setState({ pointM: least(points, ([ownX, ownY]) => Math.hypot(ownX - x, ownY - y)) });
}

function stepPoint(east: number, north: number): void {
  const { pointM, backdrop } = getState();
  const [west, south, eastM, northM] = backdrop!.area;
  if (!pointM) return pickNear([(west + eastM) / 2, (south + northM) / 2]);
  const [x, y] = pointM;
  pickNear(
    [x, y],
    (ownX, ownY) => (ownX - x) * east + (ownY - y) * north > Math.abs((ownX - x) * north + (ownY - y) * east) + 1e-3,
  );
}

export function LayerLegend({ layer: { ramp, swatches } }: { layer: Layer }): ReactNode {
  return (
    <div className="legend" role="group" aria-label="Legend">
      {ramp && <RampLegend ramp={ramp} />}
      {swatches && <Swatches entries={swatches} />}
    </div>
  );
}

export function MapView({ backdrop, probe }: { backdrop: Backdrop; probe?: Probe }): ReactNode {
  const view = useStudio((state) => state.view);
  const name = useStudio((state) => state.layer);
  const maps = useStudio(({ result }) => result?.maps);
  const layer = useMemo(() => maps && layerOf(name, maps), [name, maps]);
  const raster = useMemo(() => layer && rasterOf(layer, backdrop.area), [layer, backdrop]);
  return (
    <>
      {view === "3d" ? (
        <Suspense>
          <CityView backdrop={backdrop} raster={raster} probe={probe} onPick={pickNear} />
        </Suspense>
      ) : (
        <PlanCanvas
          label="Plan. Arrow keys pick a point, with Shift they pan, and plus and minus zoom."
          area={backdrop.area}
          outlines={backdrop.outlines}
          raster={raster}
          onPick={pickNear}
          onStep={stepPoint}
        >
          {({ toPixels, toMetres }) => (
            <Overlay
              probe={probe}
              projector={{ toPixels, toWorld: (pointer, heightM) => [...toMetres(pointer), heightM] }}
            />
          )}
        </PlanCanvas>
      )}
      {layer && <LayerLegend layer={layer} />}
      {backdrop.attribution && <p className="attribution">{backdrop.attribution}</p>}
    </>
  );
}
