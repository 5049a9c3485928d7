import { max } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { ReactNode } from "react";
import { CURVE_SHARES } from "../../study/summaries.js";
import { useSize } from "./hooks.js";

const MARGIN = { left: 44, right: 12, top: 10, bottom: 36 };
const P90 = CURVE_SHARES.indexOf(0.9);

/** The first curve is dashed and orange, the second solid and blue. */
export function CdfPlot({ curvesM }: { curvesM: readonly (readonly number[])[] }): ReactNode {
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const mostM = max(curvesM, (curve) => curve[CURVE_SHARES.indexOf(0.99)])! || 1;
  const x = scaleLinear([0, mostM], [MARGIN.left, width - MARGIN.right]).nice(5);
  const y = scaleLinear([0, 1], [height - MARGIN.bottom, MARGIN.top]);
  const edgeM = x.domain()[1];
  return (
    <div ref={ref} className="cdf">
      {width > 0 && (
        <svg width={width} height={height} role="img" aria-label="The share of users within each error">
          {x.ticks(5).map((errorM) => (
            <g key={errorM} transform={`translate(${x(errorM)})`}>
              <line y1={y(0)} y2={y(1)} />
              <text y={y(0) + 15} textAnchor="middle">
                {errorM}
              </text>
            </g>
          ))}
          {(height > 260 ? [0, 0.25, 0.5, 0.75, 0.9, 1] : [0, 0.5, 0.9]).map((share) => (
            <g key={share} transform={`translate(0 ${y(share)})`}>
              <line x1={x(0)} x2={x(edgeM)} />
              <text x={x(0) - 6} dy={4} textAnchor="end">
                {100 * share} %
              </text>
            </g>
          ))}
          <text x={x(edgeM / 2)} y={height - 4} textAnchor="middle">
            Position error (m)
          </text>
          {curvesM.map((curve, i) => (
            <g key={i} className={i === curvesM.length - 1 ? "second" : "first"}>
              <polyline
                points={curve.flatMap((errorM, at) => (errorM <= edgeM ? [x(errorM), y(CURVE_SHARES[at])] : [])).join()}
              />
              <circle cx={x(curve[P90])} cy={y(0.9)} r={3.5} />
            </g>
          ))}
        </svg>
      )}
    </div>
  );
}
