// Profiles of a few numbers, whose patterns are products of two tables. They are cheap enough to try at every site.
import { remembered } from "../chart/remembered.js";
import { cos, log, pow, sin } from "../numeric/elementary.js";
import { streamKey, uniformDraws } from "../numeric/random.js";
import type { Panel } from "../skin/panel.js";
import { type Fan, fanPhasesRad, stripWidths } from "../skin/shapes.js";
import type { Outlook } from "./outlook.js";
import type { StandIn } from "./stand-in.js";

/** Spreads are whole steps of this factor, in beam widths, so that their tables can be kept. */
const SPREAD_STEP = Math.SQRT2;
const SAMPLES_PER_BEAM = 4;
const tables = {};

/** |Σ phasors|² along one axis, by the sine's distance from the fan's middle, in steps of a quarter beam. */
function fanTable(count: number, spacingWavelengths: number, spread: number): Float32Array {
  return remembered([tables], `${count}/${spacingWavelengths}/${spread.toFixed(5)}`, () => {
    const step = 1 / (SAMPLES_PER_BEAM * count * spacingWavelengths);
    return new Float32Array(Math.ceil(4 / step)).map((_, sample) => {
      let [re, im] = [0, 0];
      for (const phaseRad of fanPhasesRad(count, spacingWavelengths, sample * step, spread))
        [re, im] = [re + cos(phaseRad), im + sin(phaseRad)];
      return re * re + im * im;
    });
  });
}

/** [points], for sub-panels side by side whose beams add in power. Slopes are the sines that they aim at. */
export function fanPowers(
  { panel, offsets, across, up, gains }: Outlook,
  fans: readonly Fan[],
  efficiency: number,
): Float32Array {
  const { rows, spacingWavelengths } = panel;
  const powers = new Float32Array(offsets.length - 1);
  stripWidths(panel.columns, fans.length).forEach((columns, strip) => {
    const { horizontal, vertical, spread } = fans[strip];
    const [wide, tall] = [
      fanTable(columns, spacingWavelengths, spread.horizontal),
      fanTable(rows, spacingWavelengths, spread.vertical),
    ];
    const [perAcross, perUp] = [columns, rows].map((count) => SAMPLES_PER_BEAM * count * spacingWavelengths);
    for (let point = 0; point < powers.length; point++) {
      for (let ray = offsets[point]; ray < offsets[point + 1]; ray++) {
        const column = Math.min(wide.length - 1, (Math.abs(across[ray] - horizontal) * perAcross + 0.5) | 0);
        const row = Math.min(tall.length - 1, (Math.abs(up[ray] - vertical) * perUp + 0.5) | 0);
        powers[point] += efficiency * gains[ray] * wide[column] * tall[row];
      }
    }
  });
  return powers;
}

/** Draws fans that aim at the hard points. */
export class FanDrawer {
  private readonly draws: Iterator<number>;

  constructor(
    private readonly standIn: StandIn,
    private readonly curved: boolean,
    private readonly key: number,
  ) {
    this.draws = this.stream();
  }

  private *stream(): Generator<number> {
    for (let block = 0; ; block++) yield* uniformDraws(4096, streamKey(this.key, block));
  }

  uniform(): number {
    return this.draws.next().value as number;
  }

  /** Spanning the strongest rays of a few hard points. Undefined if the site has no ray to any. */
  fresh(outlook: Outlook): Fan | undefined {
    const rays = remembered([outlook, this.standIn], "hard rays", () => hardRays(outlook, this.standIn.queries));
    if (rays.length === 0) return undefined;
    const picks = Array.from(
      { length: this.curved ? 2 + Math.floor(3 * this.uniform()) : 1 },
      () => rays[Math.floor(this.uniform() * rays.length)],
    );
    const [[horizontal, wide], [vertical, tall]] = [outlook.across, outlook.up].map((sines) => {
      const own = picks.map((ray) => sines[ray]);
      return [(Math.max(...own) + Math.min(...own)) / 2, Math.max(...own) - Math.min(...own)];
    });
    return { horizontal, vertical, spread: snapped(outlook.panel, wide, tall) };
  }

  /** With one of its numbers changed. */
  near({ panel }: Outlook, fan: Fan): Fan {
    const axis = this.uniform() < 0.5 ? "horizontal" : "vertical";
    const beam = 1 / ((axis === "horizontal" ? panel.columns : panel.rows) * panel.spacingWavelengths);
    const [width, step] = [Math.max(beam, fan.spread[axis]), 2 * this.uniform() - 1];
    if (!this.curved || this.uniform() < 0.5) return { ...fan, [axis]: fan[axis] + 0.5 * width * step };
    const spread = { ...fan.spread, [axis]: width * pow(2.2, step) };
    // One edge of the fan stays where it is.
    const shift = ((Math.floor(3 * this.uniform()) - 1) * (spread[axis] - width)) / 2;
    return { ...fan, [axis]: fan[axis] + shift, spread: snapped(panel, spread.horizontal, spread.vertical) };
  }
}

function snapped({ columns, rows, spacingWavelengths }: Panel, wide: number, tall: number): Fan["spread"] {
  const snap = (spread: number, count: number): number => {
    const beams = Math.min(2, spread) * count * spacingWavelengths;
    return beams < 1.2 ? 0 : pow(SPREAD_STEP, Math.round(log(beams) / log(SPREAD_STEP))) / (count * spacingWavelengths);
  };
  return { horizontal: snap(wide, columns), vertical: snap(tall, rows) };
}

/** The strongest ray of each of these points that has one. */
export function hardRays({ offsets, gains }: Outlook, points: Int32Array): number[] {
  return Array.from(points).flatMap((point) => {
    const own = gains.subarray(offsets[point], offsets[point + 1]);
    return own.length > 0 ? [offsets[point] + own.indexOf(Math.max(...own))] : [];
  });
}
