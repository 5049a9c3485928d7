// Gradient descent on every meta-atom's phase, for all the skins together.
import { mean, median, range } from "d3-array";
import { sumOfSquares } from "../numeric/arrays.js";
import { cos } from "../numeric/elementary.js";
import { quantiles } from "../numeric/statistics.js";
import { normalise, scale } from "../numeric/vec3.js";
import { inWorkspace } from "../numeric/workspace.js";
import { printed, type Process } from "../skin/build.js";
import { type PhaseMap, phasesOf, wrappedRad } from "../skin/profile.js";
import { type Fan, fanPhases, focusPhases } from "../skin/shapes.js";
import { hardRays } from "./fans.js";
import type { Outlook } from "./outlook.js";
import { axisOver, Pattern } from "./pattern.js";
import { costOf, type StandIn, type Voice } from "./stand-in.js";

/** What a design must survive. */
export interface Tolerances {
  readonly process: Process;
  /** The standard deviation of a panel's turn about each of its axes. */
  readonly tiltRad: number;
  /** That of the frequency, as a share of the carrier. */
  readonly squint: number;
  /** How far the users and the panel stand from where the search has them, in wavelengths. */
  readonly wanderWavelengths: number;
}

export interface Start {
  readonly outlook: Outlook;
  readonly fans: readonly Fan[];
}

export interface Shaped {
  /** For each skin, what to print. */
  readonly phases: readonly PhaseMap[];
  readonly costM: number;
}

/** The root mean square step, in radians, which falls to 0 along half a cosine. */
const FIRST_STEP_RAD = 0.15;
const MOMENTUM = 0.85;
/** After this share of the steps, the phases are printed before each one. The gradient passes through the rounding. */
const PRINTING_FROM = 0.6;
const JUDGING_TRIALS = 12;

/** With no steps, it only judges the fans. */
export function shapeFreely(standIn: StandIn, starts: readonly Start[], tolerances: Tolerances, steps: number): Shaped {
  return inWorkspace(() => {
    const skins = starts.map((start, index) => new FreeSkin(start, standIn, tolerances, index));
    for (let step = 0; step < steps; step++) {
      const trial = JUDGING_TRIALS + step;
      const voices = skins.map((skin) => skin.voice(trial, step >= PRINTING_FROM * steps));
      const { slopes } = costOf(standIn, voices, trial, true);
      skins.forEach((skin, i) => skin.descend(slopes[i], (FIRST_STEP_RAD * (1 + cos((Math.PI * step) / steps))) / 2));
    }
    const costM = mean(
      range(JUDGING_TRIALS),
      (trial) =>
        costOf(
          standIn,
          skins.map((skin) => skin.voice(trial, true)),
          trial,
        ).costM,
    )!;
    return { phases: skins.map((skin) => skin.print().phasesRad), costM };
  });
}

/** The share of a beam's power that the process keeps. */
export function efficiencyOf(process: Process): number {
  const wanted = new Float32Array(360).map((_, degree) => (degree * Math.PI) / 180);
  const { phasesRad, amplitudes } = printed(wanted, process);
  return mean(wanted, (own, i) => amplitudes[i] * cos(phasesRad[i] - own))! ** 2;
}

class FreeSkin {
  private readonly outlook: Outlook;
  private readonly pattern: Pattern;
  /** What is printed is `carrier`, which turns the feed's wave into a plane one and focuses on the users, plus `phases`. */
  private readonly carrierRad: PhaseMap;
  private readonly phasesRad: PhaseMap;
  private readonly velocity: Float32Array;
  private readonly meanAmplitudes: Float32Array;
  /** Where each ray fell on the grid in the last trial, in its steps; below 0 if outside. */
  private readonly columns: Float32Array;
  private readonly rows: Float32Array;

  constructor(
    { outlook, fans }: Start,
    private readonly standIn: StandIn,
    private readonly tolerances: Tolerances,
    private readonly index: number,
  ) {
    const { panel, feed, across, up, lengths } = (this.outlook = outlook);
    const rays = hardRays(outlook, standIn.queries);
    const [u, v, reach] = [across, up, lengths].map((values) => median(rays, (ray) => values[ray])!);
    const users = scale(normalise([u, v, Math.sqrt(Math.max(0.01, 1 - u * u - v * v))]), reach);
    const [horizontal, vertical] = normalise(feed);
    this.carrierRad = phasesOf(panel, {
      horizontal,
      vertical,
      pattern: { name: "", phasesRad: focusPhases(panel, [feed, users]) },
    });
    this.phasesRad = fanPhases(panel, fans);
    this.velocity = new Float32Array(this.phasesRad.length);
    this.meanAmplitudes = new Float32Array(this.phasesRad.length).fill(Math.sqrt(efficiencyOf(tolerances.process)));
    const [wide, tall] = [panel.columns, panel.rows].map((count) => count * panel.spacingWavelengths);
    this.pattern = new Pattern(
      panel,
      axisOver(quantiles(across, [0, 1]), wide),
      axisOver(quantiles(up, [0.02, 0.98]), tall),
    );
    this.columns = new Float32Array(across.length);
    this.rows = new Float32Array(across.length);
  }

  print(): ReturnType<typeof printed> {
    return printed(
      this.phasesRad.map((phaseRad, atom) => wrappedRad(phaseRad + this.carrierRad[atom])),
      this.tolerances.process,
    );
  }

  /** With the panel askew and the users moved, by this trial's draws. So no pattern can be fitted to single points. */
  voice(trial: number, asPrinted: boolean): Voice {
    const { outlook, pattern, columns, rows, tolerances } = this;
    const { offsets, across, up, gains, lengths } = outlook;
    const print = asPrinted && tolerances.process.cells ? this.print() : undefined;
    const grid = pattern.powers(
      print?.phasesRad.map((phaseRad, atom) => phaseRad - this.carrierRad[atom]) ?? this.phasesRad,
      print?.amplitudes ?? this.meanAmplitudes,
    );
    const draws = this.standIn.draws.subarray((trial * 613 + this.index * 31) % 2048);
    const [feedSine, , feedCosine] = normalise(outlook.feed);
    const powers = new Float32Array(offsets.length - 1);
    const height = pattern.up.count;
    for (let point = 0; point < powers.length; point++) {
      for (let ray = offsets[point]; ray < offsets[point + 1]; ray++) {
        const cosine = Math.sqrt(Math.max(0, 1 - across[ray] ** 2));
        const [askew, moved] = [
          tolerances.tiltRad * (cosine + feedCosine),
          tolerances.wanderWavelengths / lengths[ray],
        ];
        const u =
          across[ray] +
          askew * draws[0] +
          moved * cosine * draws[point + 2] +
          tolerances.squint * (across[ray] + feedSine) * draws[point + 500];
        const v = up[ray] + askew * draws[1] + moved * up[ray] * draws[point + 1000];
        const [column, row] = [
          (u - pattern.across.first) / pattern.across.step,
          (v - pattern.up.first) / pattern.up.step,
        ];
        columns[ray] =
          column >= 0 && column < pattern.across.count - 1.001 && row >= 0 && row < height - 1.001 ? column : -1;
        rows[ray] = row;
        if (columns[ray] < 0) continue;
        const [cell, right, above] = [(column | 0) * height + (row | 0), column % 1, row % 1];
        const left = grid[cell] + above * (grid[cell + 1] - grid[cell]);
        powers[point] +=
          gains[ray] *
          (left + right * (grid[cell + height] + above * (grid[cell + height + 1] - grid[cell + height]) - left));
      }
    }
    return { powers, direction: outlook.direction };
  }

  /** One step, from the gradient by the last voice's powers. */
  descend(byPower: Float32Array, stepRad: number): void {
    const { outlook, pattern, columns, rows, velocity, phasesRad } = this;
    const height = pattern.up.count;
    const byCell = new Float32Array(pattern.across.count * height);
    for (let point = 0; point < byPower.length; point++) {
      for (let ray = outlook.offsets[point]; byPower[point] !== 0 && ray < outlook.offsets[point + 1]; ray++) {
        if (columns[ray] < 0) continue;
        const [cell, right, above] = [(columns[ray] | 0) * height + (rows[ray] | 0), columns[ray] % 1, rows[ray] % 1];
        const slope = byPower[point] * outlook.gains[ray];
        byCell[cell] += slope * (1 - right) * (1 - above);
        byCell[cell + 1] += slope * (1 - right) * above;
        byCell[cell + height] += slope * right * (1 - above);
        byCell[cell + height + 1] += slope * right * above;
      }
    }
    const slopes = pattern.phaseSlopes(byCell);
    const size = Math.sqrt(sumOfSquares(slopes) / slopes.length) || 1;
    for (let atom = 0; atom < slopes.length; atom++) {
      velocity[atom] = MOMENTUM * velocity[atom] + ((1 - MOMENTUM) * slopes[atom]) / size;
      phasesRad[atom] -= stepRad * velocity[atom];
    }
  }
}
