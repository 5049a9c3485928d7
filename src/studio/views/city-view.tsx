import { type KeyboardEvent, type ReactNode, useEffect, useReducer, useState } from "react";
import type { Point2 } from "../../scene/building.js";
import type { Backdrop } from "../../study/backdrop.js";
import type { Probe } from "../../study/probe.js";
import { followPointer, useSize } from "../parts/hooks.js";
import { KEY_STEPS } from "../state/devices.js";
import { CityScene } from "./city-scene.js";
import type { Raster } from "./layers.js";
import { Overlay } from "./overlay.js";
import { KEY_ZOOMS, NorthArrow, ZoomButtons } from "./plan-canvas.js";

interface CityViewProps {
  readonly backdrop: Backdrop;
  readonly raster?: Raster;
  readonly probe?: Probe;
  readonly onPick: (point: Point2) => void;
}

const ORBIT_RAD = 0.12;

export default function CityView({ backdrop, raster, probe, onPick }: CityViewProps): ReactNode {
  const [ref, size] = useSize<HTMLDivElement>();
  const [scene, setScene] = useState<CityScene | "unavailable">();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const canvas = Object.assign(document.createElement("canvas"), { className: "fill city" });
    if (!canvas.getContext("webgl2", { antialias: true })) return setScene("unavailable");
    ref.current!.prepend(canvas);
    const own = new CityScene(canvas, backdrop, redraw);
    const listening = new AbortController();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => own.draw(), listening);
    setScene(own);
    return () => {
      listening.abort();
      own.dispose();
      canvas.remove();
    };
  }, [ref, backdrop]);
  const city = scene === "unavailable" ? undefined : scene;
  useEffect(() => city?.draw(), [city, size]);
  useEffect(() => raster && city?.show(raster), [city, raster]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const [step, zoom] = [KEY_STEPS[event.key], KEY_ZOOMS[event.key]];
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    if (step) city?.orbit(-ORBIT_RAD * step[0], ORBIT_RAD * step[1]);
    if (zoom) city?.zoom(zoom);
  };
  const pick = (event: PointerEvent): void => {
    const pointM = city?.toWorld(event, backdrop.usersHeightM, false);
    if (pointM) onPick([pointM[0], pointM[1]]);
  };
  return (
    <div
      ref={ref}
      className="canvas"
      role="application"
      aria-label="3D view. Arrow keys turn it, and plus and minus zoom."
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={(start) => followPointer(start, { onMove: () => undefined, onClick: pick })}
    >
      {scene === "unavailable" && (
        <p className="empty">This browser has no WebGL 2, which the 3D view needs. The plan can do all that it does.</p>
      )}
      {city && (
        <>
          <Overlay projector={city} probe={probe} />
          <ZoomButtons onZoom={(factor) => city.zoom(factor)} onFit={() => city.fit()} />
          <div className="compass">
            Grid {city.gridM} m<NorthArrow turnDeg={city.northDeg} />
          </div>
        </>
      )}
    </div>
  );
}
