// A panel's far-field power on a grid of sines, from any phases, and the gradient back from it. Use it within one workspace.
import { cos, sin } from "../numeric/elementary.js";
import { KernelArray, kernels, upload } from "../numeric/workspace.js";
import { elementOffsets, type Panel } from "../skin/panel.js";

/** Evenly spaced sines. Their number is a multiple of 4. */
export interface Axis {
  readonly first: number;
  readonly step: number;
  readonly count: number;
}

const SAMPLES_PER_BEAM = 2;

export function axisOver([low, high]: readonly number[], widthWavelengths: number): Axis {
  const step = 1 / (SAMPLES_PER_BEAM * widthWavelengths);
  return { first: low - 2 * step, step, count: 4 * Math.ceil(((high - low) / step + 6) / 4) };
}

/** A real matrix in the kernels' memory, with its transpose. */
function bothWays(rows: number, columns: number, entry: (row: number, column: number) => number): [number, number] {
  const matrix = upload(new Float32Array(rows * columns).map((_, at) => entry(Math.floor(at / columns), at % columns)));
  const transposed = new KernelArray(Float32Array, rows * columns).address;
  kernels().transposeReal(transposed, matrix, rows, columns);
  return [matrix, transposed];
}

/** F(u, v) = Σ w·exp(j2π(u·x + v·y)) as two real products. Complex matrices lie as [real | imaginary]. */
export class Pattern {
  private readonly paddedRows: number;
  private readonly byRow: [number, number];
  private readonly byColumn: [number, number];
  private readonly weights: KernelArray<Float32Array>;
  private readonly slopes: KernelArray<Float32Array>;
  private readonly halfway: number;
  private readonly parts: KernelArray<Float32Array>;
  private readonly field: Float32Array;

  constructor(
    private readonly panel: Panel,
    readonly across: Axis,
    readonly up: Axis,
  ) {
    const { columns, rows, spacingWavelengths } = panel;
    const [xs, ys] = [columns, rows].map((count) => elementOffsets(count, spacingWavelengths));
    const padded = (this.paddedRows = 4 * Math.ceil(rows / 4));
    const wave = ({ first, step, count }: Axis, at: number, offset: number, quarters: number): number =>
      cos(2 * Math.PI * ((first + step * (at % count)) * offset + (quarters - Math.floor(at / count)) / 4));
    this.byRow = bothWays(2 * padded, 2 * up.count, (row, at) =>
      wave(up, at, ys[row % padded] ?? 0, Math.floor(row / padded)),
    );
    this.byColumn = bothWays(2 * across.count, columns, (at, column) => wave(across, at, xs[column], 0));
    this.weights = KernelArray.of(new Float32Array(columns * 2 * padded));
    this.slopes = new KernelArray(Float32Array, this.weights.length);
    this.halfway = new KernelArray(Float32Array, columns * 2 * up.count).address;
    this.parts = new KernelArray(Float32Array, 4 * across.count * up.count);
    this.field = new Float32Array(2 * across.count * up.count);
  }

  /** [across, up]: |F|² for the weights amplitude·exp(j·phase), both [columns, rows]. */
  powers(phasesRad: Float32Array, amplitudes: Float32Array): Float32Array {
    const { panel, paddedRows, across, up, field } = this;
    const weights = this.weights.view();
    for (let column = 0, atom = 0; column < panel.columns; column++) {
      for (let row = 0, at = 2 * paddedRows * column; row < panel.rows; row++, atom++, at++) {
        weights[at] = amplitudes[atom] * cos(phasesRad[atom]);
        weights[at + paddedRows] = amplitudes[atom] * sin(phasesRad[atom]);
      }
    }
    kernels().multiplyReal(
      this.halfway,
      this.weights.address,
      this.byRow[0],
      panel.columns,
      2 * paddedRows,
      2 * up.count,
    );
    kernels().multiplyReal(
      this.parts.address,
      this.byColumn[0],
      this.halfway,
      2 * across.count,
      panel.columns,
      2 * up.count,
    );
    const parts = this.parts.view();
    const powers = new Float32Array(across.count * up.count);
    for (let cell = 0; cell < powers.length; cell++) {
      const [cosine, sine] = [cell + cell - (cell % up.count), cell + cell - (cell % up.count) + 2 * powers.length];
      field[2 * cell] = parts[cosine] - parts[sine + up.count];
      field[2 * cell + 1] = parts[cosine + up.count] + parts[sine];
      powers[cell] = field[2 * cell] ** 2 + field[2 * cell + 1] ** 2;
    }
    return powers;
  }

  /** [columns, rows]: the gradient by the last call's phases, from that by its powers. */
  phaseSlopes(byPower: Float32Array): Float32Array {
    const { panel, paddedRows, across, up, field } = this;
    const parts = this.parts.view();
    for (let cell = 0; cell < byPower.length; cell++) {
      const [cosine, sine] = [cell + cell - (cell % up.count), cell + cell - (cell % up.count) + 2 * byPower.length];
      parts[cosine] = 2 * byPower[cell] * field[2 * cell];
      parts[sine + up.count] = -parts[cosine];
      parts[cosine + up.count] = parts[sine] = 2 * byPower[cell] * field[2 * cell + 1];
    }
    kernels().multiplyReal(
      this.halfway,
      this.byColumn[1],
      this.parts.address,
      panel.columns,
      2 * across.count,
      2 * up.count,
    );
    kernels().multiplyReal(
      this.slopes.address,
      this.halfway,
      this.byRow[1],
      panel.columns,
      2 * up.count,
      2 * paddedRows,
    );
    const [weights, slopes] = [this.weights.view(), this.slopes.view()];
    const byPhase = new Float32Array(panel.columns * panel.rows);
    for (let column = 0, atom = 0; column < panel.columns; column++)
      for (let row = 0, at = 2 * paddedRows * column; row < panel.rows; row++, at++)
        byPhase[atom++] = weights[at] * slopes[at + paddedRows] - weights[at + paddedRows] * slopes[at];
    return byPhase;
  }
}
