// Grids of values as pictures: phase maps, beams and spectra.
import { rgb } from "d3-color";
import { range } from "d3-array";
import { type ReactNode, useEffect, useRef } from "react";
import type { SineImage } from "../../study/beam-images.js";
import { RampLegend } from "./legend.js";
import type { Ramp } from "./scales.js";

interface PixelImageProps {
  readonly label: string;
  readonly columns: number;
  /** By column from the left, and in each from the bottom. */
  readonly values: Float32Array;
  readonly ramp: Ramp;
}

const SHADES = 256;

export function PixelImage({
  label,
  columns,
  values,
  ramp: {
    domain: [low, high],
    colourOf,
  },
}: PixelImageProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const rows = values.length / columns;
  useEffect(() => {
    const shades = range(SHADES).map((shade) => rgb(colourOf(low + ((high - low) * shade) / (SHADES - 1))));
    const image = new ImageData(columns, rows);
    values.forEach((value, cell) => {
      const { r, g, b } =
        shades[Math.round((SHADES - 1) * Math.min(1, Math.max(0, (value - low) / (high - low)) || 0))];
      const at = 4 * ((rows - 1 - (cell % rows)) * columns + Math.floor(cell / rows));
      [image.data[at], image.data[at + 1], image.data[at + 2], image.data[at + 3]] = [r, g, b, 255];
    });
    canvas.current!.getContext("2d")!.putImageData(image, 0, 0);
  }, [columns, rows, values, low, high, colourOf]);
  return <canvas ref={canvas} width={columns} height={rows} role="img" aria-label={label} />;
}

/** The half-space in front of a panel, with rings 30° and 60° off its axis. */
export function SineDisc({ label, image, ramp }: { label: string; image: SineImage; ramp: Ramp }): ReactNode {
  return (
    <figure>
      <div className="disc">
        <PixelImage label={label} columns={image.size} values={image.levelsDb} ramp={ramp} />
        <svg viewBox="-100 -100 200 200" aria-hidden>
          <circle r={50} />
          <circle r={86.6} />
          <path d="M-100 0h200M0-100v200" />
          <text x={3} y={-53}>
            30°
          </text>
          <text x={3} y={82}>
            60°
          </text>
        </svg>
      </div>
      <RampLegend ramp={ramp} />
    </figure>
  );
}
