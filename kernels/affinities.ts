// The t-SNE input similarities of Eq. (9), as a sparse symmetric graph.
import { f32At, i32At, roundUp, setF32, setI32 } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { realRow } from "./real-matrix";

const MAX_STEPS = 50;
const ENTROPY_TOLERANCE: f32 = 1e-5;

/** Replaces each row of ascending distances by probabilities ∝ exp(−β·dᵖ) with the given perplexity; p is 1 or 2. */
export function conditionalAffinities(distances: usize, points: i32, width: i32, power: i32, perplexity: f32): void {
  const mark = arenaTop();
  const costs = allocate(width * 4);
  for (let point = 0; point < points; point++) {
    const row = realRow(distances, point, width);
    // Costs run from 0 to 1, so that faint and loud points take the same steps.
    const nearest = raised(f32At(row, 0), power);
    const span = raised(f32At(row, width - 1), power) - nearest;
    for (let i = 0; i < width; i++)
      setF32(costs, i, span > 0 ? f32((raised(f32At(row, i), power) - nearest) / span) : 0);
    fitRow(row, costs, width, span > 0 ? MAX_STEPS : 1, Mathf.log(perplexity));
  }
  releaseTo(mark);
}

function raised(distance: f64, power: i32): f64 {
  return power == 2 ? distance * distance : distance;
}

/** Newton's method on log β, kept inside a bracket. */
function fitRow(out: usize, costs: usize, width: i32, steps: i32, targetEntropy: f32): void {
  let low: f32 = -20;
  let high: f32 = 60;
  let logBeta: f32 = 2;
  let total: f32 = 0;
  for (let step = 0; step < steps; step++) {
    const beta = Mathf.exp(logBeta);
    let first: f32 = 0;
    let second: f32 = 0;
    total = 0;
    for (let i = 0; i < width; i++) {
      const exponent = min(beta * f32At(costs, i), 40);
      const weight = Mathf.exp(-exponent);
      setF32(out, i, weight);
      total += weight;
      first += weight * exponent;
      second += weight * exponent * exponent;
    }
    const mean = first / total;
    const excess = Mathf.log(total) + mean - targetEntropy;
    if (abs(excess) < ENTROPY_TOLERANCE) break;
    if (excess > 0) low = logBeta;
    else high = logBeta;
    // d entropy / d log β is minus the exponent's variance.
    const next = logBeta + max<f32>(-3, min<f32>(3, excess / (second / total - mean * mean)));
    logBeta = next > low && next < high ? next : (low + high) / 2;
  }
  for (let i = 0; i < width; i++) setF32(out, i, f32At(out, i) / total);
}

/**
 * pᵢⱼ = (pⱼ|ᵢ + pᵢ|ⱼ) / 2n in compressed rows, each padded to a multiple of 4 with weightless edges.
 * The outputs need room for points·(2·width + 3) edges.
 */
export function symmetriseAffinities(
  outOffsets: usize,
  outTargets: usize,
  outWeights: usize,
  neighbours: usize,
  conditionals: usize,
  points: i32,
  width: i32,
): void {
  const mark = arenaTop();
  const edges = points * width;
  const incomingEnds = allocateZeros((points + 1) * 4);
  const incoming = allocate(edges * 4);
  for (let edge = 0; edge < edges; edge++) {
    const next = i32At(neighbours, edge) + 1;
    setI32(incomingEnds, next, i32At(incomingEnds, next) + 1);
  }
  for (let i = 0; i < points; i++) setI32(incomingEnds, i + 1, i32At(incomingEnds, i + 1) + i32At(incomingEnds, i));
  for (let edge = 0; edge < edges; edge++) {
    const target = i32At(neighbours, edge);
    setI32(incoming, i32At(incomingEnds, target), edge);
    setI32(incomingEnds, target, i32At(incomingEnds, target) + 1);
  }

  const slots = allocate(points * 4);
  memory.fill(slots, 0xff, points * 4);
  const share = 0.5 / f32(points);
  let size = 0;
  for (let point = 0, seen = 0; point < points; point++) {
    const start = size;
    setI32(outOffsets, point, start);
    for (let edge = point * width; edge < (point + 1) * width; edge++) {
      setI32(slots, i32At(neighbours, edge), size);
      setI32(outTargets, size, i32At(neighbours, edge));
      setF32(outWeights, size++, f32(share) * f32At(conditionals, edge));
    }
    for (; seen < i32At(incomingEnds, point); seen++) {
      const edge = i32At(incoming, seen);
      let slot = i32At(slots, edge / width);
      if (slot < start) {
        slot = size++;
        setI32(outTargets, slot, edge / width);
        setF32(outWeights, slot, 0);
      }
      setF32(outWeights, slot, f32At(outWeights, slot) + f32(share) * f32At(conditionals, edge));
    }
    for (const end = roundUp(size, 4); size < end; size++) {
      setI32(outTargets, size, point);
      setF32(outWeights, size, 0);
    }
  }
  setI32(outOffsets, points, size);
  releaseTo(mark);
}
