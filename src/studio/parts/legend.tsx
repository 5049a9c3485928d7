import { range, ticks } from "d3-array";
import type { ReactNode } from "react";
import type { Ramp } from "./scales.js";

export function numberText(value: number): string {
  return String(value).replace("-", "−");
}

export function RampLegend({
  ramp: { title, domain, colourOf },
  marks,
}: {
  ramp: Ramp;
  marks?: readonly number[];
}): ReactNode {
  const [low, high] = domain;
  const stops = range(17).map((step) => colourOf(low + ((high - low) * step) / 16));
  return (
    <div className="ramp">
      <div className="ramp-title">{title}</div>
      <div className="ramp-bar" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
      <div className="ramp-ticks">
        {(marks ?? ticks(low, high, 4)).map((value) => {
          const share = (value - low) / (high - low);
          // The outer labels lean inwards.
          return (
            <span key={value} style={{ left: `${100 * share}%`, translate: `${-30 - 40 * share}%` }}>
              {numberText(value)}
            </span>
          );
        })}
      </div>
    </div>
  );
}

export function Swatches({ entries }: { entries: readonly (readonly [label: string, colour: string])[] }): ReactNode {
  return (
    <ul className="swatches">
      {entries.map(([label, colour]) => (
        <li key={label}>
          <i style={{ background: colour }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
