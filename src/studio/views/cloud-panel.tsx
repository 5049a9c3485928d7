// Points in plan, of which a box selects some.
import { ticks } from "d3-array";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { type Area, areaAround, type Point2 } from "../../scene/building.js";
import { followPointer, pixelsIn, useSize } from "../parts/hooks.js";
import { numberText } from "../parts/legend.js";
import { KEY_STEPS } from "../state/devices.js";

interface CloudPanelProps {
  readonly title: string;
  /** [points, 2] */
  readonly positionsM: Float64Array;
  readonly colours: readonly string[];
  readonly area: Area;
  /** For each point, if there is a selection. */
  readonly selected?: readonly boolean[];
  readonly box?: Area;
  readonly onBox: (box: Area | undefined) => void;
}

const MARGIN_PIXELS = 36;

export function CloudPanel({ title, positionsM, colours, area, selected, box, onBox }: CloudPanelProps): ReactNode {
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [west, south, east, north] = area;
  const [x0, y0, spanM] = [(west + east) / 2, (south + north) / 2, Math.max(east - west, north - south)];
  const pixelsPerM = Math.max(
    1e-6,
    Math.min((width - 2 * MARGIN_PIXELS) / (east - west), (height - 2 * MARGIN_PIXELS) / (north - south)),
  );
  const across = (x: number): number => width / 2 + (x - x0) * pixelsPerM;
  const down = (y: number): number => height / 2 - (y - y0) * pixelsPerM;
  const placeOf = (pointer: { clientX: number; clientY: number }): Point2 => {
    const [x, y] = pixelsIn(ref.current!, pointer);
    return [x0 + (x - width / 2) / pixelsPerM, y0 - (y - height / 2) / pixelsPerM];
  };

  useEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    const radius = Math.min(
      4,
      Math.max(1.4, 0.33 * pixelsPerM * Math.sqrt(((east - west) * (north - south)) / colours.length)),
    );
    for (const isFaint of selected ? [true, false] : [false]) {
      context.globalAlpha = isFaint ? 0.1 : 1;
      colours.forEach((colour, point) => {
        if (selected?.[point] === isFaint) return;
        context.fillStyle = colour;
        context.beginPath();
        context.arc(across(positionsM[2 * point]), down(positionsM[2 * point + 1]), radius, 0, 2 * Math.PI);
        context.fill();
      });
    }
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = KEY_STEPS[event.key];
    if (event.key === "Escape") onBox(undefined);
    if (!step) return;
    event.preventDefault();
    const moved = box?.map((value, i) => value + (spanM / 30) * step[i % 2]) as Area | undefined;
    onBox(moved ?? areaAround([[x0, y0]], spanM / 15));
  };
  const rectangle = ([left, bottom, right, top]: Area): object => ({
    x: across(left),
    y: down(top),
    width: (right - left) * pixelsPerM,
    height: (top - bottom) * pixelsPerM,
  });
  return (
    <div
      ref={ref}
      className="cloud"
      role="application"
      aria-label={`${title}. Arrow keys move a selection, and Escape clears it.`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={(start) =>
        followPointer(start, {
          onMove: (event) => onBox(areaAround([placeOf(start), placeOf(event)])),
          onClick: () => onBox(selected ? undefined : areaAround([placeOf(start)], spanM / 30)),
        })
      }
    >
      <canvas ref={canvas} className="fill" width={width * devicePixelRatio} height={height * devicePixelRatio} />
      <svg className="fill" aria-hidden>
        <text className="cloud-title" x={across(west)} y={down(north) - 10}>
          {title}
        </text>
        <rect className="frame" {...rectangle(area)} />
        {ticks(west, east, 4).map((x) => (
          <text key={x} x={across(x)} y={down(south) + 16} textAnchor="middle">
            {numberText(x)}
          </text>
        ))}
        {ticks(south, north, 4).map((y) => (
          <text key={y} x={across(west) - 6} y={down(y) + 4} textAnchor="end">
            {numberText(y)}
          </text>
        ))}
        {box && <rect className="box" {...rectangle(box)} />}
      </svg>
    </div>
  );
}
