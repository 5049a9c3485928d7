// A plan that pans and zooms, with a layer under its buildings, a scale and north.
import { tickStep } from "d3-array";
import { polygonArea } from "d3-polygon";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Area, Point2, Ring } from "../../scene/building.js";
import type { Outlines } from "../../scene/surroundings.js";
import { followPointer, pixelsIn, useSize } from "../parts/hooks.js";
import { IconButton } from "../parts/icons.js";
import { KEY_STEPS } from "../state/devices.js";
import type { Raster } from "./layers.js";

interface Camera {
  readonly pixelsPerM: number;
  readonly toPixels: (point: readonly number[]) => [number, number];
  readonly toMetres: (pointer: { clientX: number; clientY: number }) => Point2;
}

interface PlanCanvasProps {
  readonly label: string;
  /** What it opens on. */
  readonly area: Area;
  readonly outlines: Outlines;
  readonly raster?: Raster;
  readonly onPick?: (point: Point2) => void;
  /** What the arrow keys move. With Shift, or without this, they pan. */
  readonly onStep?: (east: number, north: number) => void;
  readonly children?: (camera: Camera) => ReactNode;
}

const MARGIN_PIXELS = 36;
const PAN_PIXELS = 60;
const ZOOM_STEP = 1.4;
const AT_REST = { eastM: 0, northM: 0, zoom: 1 };

function pathOf(rings: readonly Ring[], [x0, y0]: Point2): string {
  return rings
    .map((ring) => `M${ring.map(([x, y]) => `${(x - x0).toFixed(2)} ${(y0 - y).toFixed(2)}`).join("L")}Z`)
    .join("");
}

/** Roofs that overlap must wind the same way, or they would cancel. */
function roofRings({ roofs }: Outlines): Ring[] {
  return roofs.flatMap(({ rings }) =>
    polygonArea(rings[0] as [number, number][]) > 0 ? rings.map((ring) => ring.toReversed()) : rings,
  );
}

export function NorthArrow({ turnDeg = 0 }: { turnDeg?: number }): ReactNode {
  return (
    <svg className="north" viewBox="-16 -16 32 32" role="img" aria-label="North">
      <g transform={`rotate(${turnDeg})`}>
        <path d="M0-4 5 12 0 8.5-5 12Z" />
        <text y={-6}>N</text>
      </g>
    </svg>
  );
}

export function ZoomButtons({ onZoom, onFit }: { onZoom: (factor: number) => void; onFit: () => void }): ReactNode {
  return (
    <div className="zoom" onPointerDown={(event) => event.stopPropagation()}>
      <IconButton icon="plus" label="Zoom in" onClick={() => onZoom(ZOOM_STEP)} />
      <IconButton icon="minus" label="Zoom out" onClick={() => onZoom(1 / ZOOM_STEP)} />
      <IconButton icon="fit" label="Fit the area" onClick={onFit} />
    </div>
  );
}

export const KEY_ZOOMS: Readonly<Partial<Record<string, number>>> = {
  "+": ZOOM_STEP,
  "=": ZOOM_STEP,
  "-": 1 / ZOOM_STEP,
};

export function PlanCanvas({ label, area, outlines, raster, onPick, onStep, children }: PlanCanvasProps): ReactNode {
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const [view, setView] = useState(AT_REST);
  const [west, south, east, north] = area;
  const [x0, y0] = [(west + east) / 2, (south + north) / 2];
  useEffect(() => setView(AT_REST), [x0, y0]);
  const paths = useMemo(
    () => [roofRings(outlines), outlines.walls].map((rings) => pathOf(rings, [x0, y0])),
    [outlines, x0, y0],
  );

  const fitted = Math.min(
    (width - 2 * MARGIN_PIXELS) / (east - west || 1),
    (height - 2 * MARGIN_PIXELS) / (north - south || 1),
  );
  const pixelsPerM = Math.max(1e-3, fitted) * view.zoom;
  const camera: Camera = {
    pixelsPerM,
    toPixels: ([x, y]) => [
      width / 2 + (x - x0 - view.eastM) * pixelsPerM,
      height / 2 - (y - y0 - view.northM) * pixelsPerM,
    ],
    toMetres: (pointer) => {
      const [x, y] = pixelsIn(ref.current!, pointer);
      return [x0 + view.eastM + (x - width / 2) / pixelsPerM, y0 + view.northM - (y - height / 2) / pixelsPerM];
    },
  };
  const pan = (right: number, down: number): void =>
    setView({ ...view, eastM: view.eastM - right / pixelsPerM, northM: view.northM + down / pixelsPerM });
  const zoomBy = (wanted: number, [x, y]: Point2 = [x0 + view.eastM, y0 + view.northM]): void => {
    const factor = Math.min(60, Math.max(0.25, view.zoom * wanted)) / view.zoom;
    setView({
      zoom: view.zoom * factor,
      eastM: x - x0 - (x - x0 - view.eastM) / factor,
      northM: y - y0 - (y - y0 - view.northM) / factor,
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [step, zoom] = [KEY_STEPS[event.key], KEY_ZOOMS[event.key]];
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || !(step || zoom)) return;
    event.preventDefault();
    if (zoom) zoomBy(zoom);
    else if (onStep && !event.shiftKey) onStep(step![0], step![1]);
    else pan(-PAN_PIXELS * step![0], PAN_PIXELS * step![1]);
  };
  const barM = tickStep(0, 100 / pixelsPerM, 1);

  return (
    <div
      ref={ref}
      className="canvas"
      role="application"
      aria-label={label}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onWheel={(event) => zoomBy(Math.exp(-event.deltaY / 400), camera.toMetres(event))}
      onPointerDown={(start) =>
        followPointer(start, {
          onMove: ({ clientX, clientY }) => pan(clientX - start.clientX, clientY - start.clientY),
          onClick: (event) => onPick?.(camera.toMetres(event)),
        })
      }
    >
      {raster && <RasterImage raster={raster} camera={camera} />}
      <svg className="fill" aria-hidden>
        <g transform={`translate(${camera.toPixels([x0, y0]).join()}) scale(${pixelsPerM})`}>
          <path className="roofs" d={paths[0]} />
          <path className="walls" d={paths[1]} />
        </g>
      </svg>
      {width > 0 && children?.(camera)}
      <ZoomButtons onZoom={zoomBy} onFit={() => setView(AT_REST)} />
      <div className="compass">
        <div className="scale-bar" style={{ width: barM * pixelsPerM }}>
          {barM} m
        </div>
        <NorthArrow />
      </div>
    </div>
  );
}

function RasterImage({ raster: { canvas, area }, camera }: { raster: Raster; camera: Camera }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => ref.current!.replaceChildren(canvas), [canvas]);
  const [[left, bottom], [right, top]] = [area.slice(0, 2), area.slice(2)].map(camera.toPixels);
  return <div ref={ref} className="raster" style={{ left, top, width: right - left, height: bottom - top }} />;
}
