// The cost that the search lowers: Eq. (21) for a locator that is cheap, and smooth in the skins' powers.
import { mean, range, sum } from "d3-array";
import { overlap } from "../chart/beams.js";
import { type Features, featuresOf } from "../chart/features.js";
import { indicesUpTo, pickRows, sharableBuffer, spreadOut } from "../numeric/arrays.js";
import { exp, hypot, log1p } from "../numeric/elementary.js";
import { normalDraws, permutation, streamKey } from "../numeric/random.js";
import { weightedQuantile } from "../numeric/statistics.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";

export interface StandInJob {
  /** The points' noise-aware features without the new skins. */
  readonly features: Features;
  /** [points, 2], near the origin. */
  readonly placesM: Float32Array;
  /** Each point's usual error under the real locator, without the new skins. */
  readonly errorsM: Float64Array;
  /** How much each point matters. */
  readonly importance: Float64Array;
  readonly anchors: number;
  readonly quantile: number;
  readonly hearing: Hearing;
  readonly key: number;
}

/** How a power at the station, summed over its antennas and in noise powers, becomes a feature. */
interface Hearing {
  /** A weaker path hides in the noise. */
  readonly threshold: number;
  /** The standard deviation of the logarithm of the handset's power. */
  readonly powerSpread: number;
}

interface AnchorSet {
  readonly members: Int32Array;
  /** [2, members] */
  readonly placesM: Float32Array;
  /** [queries, members] */
  readonly bases: Float32Array;
}

export interface StandIn extends Pick<StandInJob, "quantile" | "hearing"> {
  readonly points: number;
  /** The points that are hardest to locate without the skins. The others are taken to stay below them. */
  readonly queries: Int32Array;
  /** [2, queries] */
  readonly placesM: Float32Array;
  /** Each query's share of all the points' importance. */
  readonly masses: Float64Array;
  /** What each query's error is multiplied by, to match the real locator's. */
  readonly skills: Float32Array;
  readonly sets: readonly AnchorSet[];
  /** Normal draws, from which each trial takes a stretch. */
  readonly draws: Float32Array;
}

/** A skin, as the stand-in sees it. */
export interface Voice {
  /** [points] */
  readonly powers: Float32Array;
  /** The unit vector, as (re, im) over all stations' antennas, that it is heard along. */
  readonly direction: Float32Array;
}

const SOFTENING = 0.3;
/** A point's error may be this many times the real locator's before it is scaled down. */
const SKILL_MARGIN = 1.5;
const ANCHOR_SETS = 4;
const MOST_QUERIES = 600;
const SPARE_DRAWS = 4096;
/** The cost is a mean of the errors around the quantile, from this many times its tail below it to half a tail above. */
const TAILS_BELOW = 2;

export function buildStandIn({
  features,
  placesM,
  errorsM,
  importance,
  anchors,
  quantile,
  hearing,
  key,
}: StandInJob): StandIn {
  const { points } = features;
  const columnsOf = (listed: Int32Array): Float32Array =>
    Float32Array.from([0, 1].flatMap((axis) => Array.from(listed, (point) => placesM[2 * point + axis])));
  const order = permutation(points, streamKey(key, "sets"));
  const size = 4 * Math.ceil(Math.min(anchors, points / 2) / 4);
  const members = range(ANCHOR_SETS).map((set) => indicesUpTo(size).map((i) => order[(set * size + i) % points]));

  const confusedM = confusionM(features, placesM, members[0]);
  // The real locator does far better than the stand-in on smooth channels, and no better on look-alikes.
  const skills = confusedM.map((ownM, point) => Math.min(1, (SKILL_MARGIN * errorsM[point]) / ownM) || 0);
  const doubtsM = confusedM.map((ownM, point) => ownM * skills[point]);
  const total = sum(importance);
  const hard: number[] = [];
  let hardMass = 0;
  // Skins may bring the quantile down to a third, so any point that could then lie above it counts too.
  const leastDoubtM = weightedQuantile(doubtsM, importance, quantile) / 3;
  for (const point of indicesUpTo(points).sort((a, b) => doubtsM[b] - doubtsM[a])) {
    if (hardMass >= (TAILS_BELOW + 2.5) * (1 - quantile) && hard.length > 0 && doubtsM[point] <= leastDoubtM) break;
    if (importance[point] > 0) hard.push(point);
    hardMass += importance[point] / total;
  }
  const queries = spreadOut(Int32Array.from(hard), MOST_QUERIES);
  const masses = pickRows(importance, 1, queries);
  const unit = hardMass / sum(masses);
  return {
    points,
    quantile,
    hearing,
    queries,
    placesM: columnsOf(queries),
    skills: Float32Array.from(pickRows(skills, 1, queries)),
    masses: masses.map((mass) => mass * unit),
    sets: members.map((own) => ({ members: own, placesM: columnsOf(own), bases: softSquares(features, queries, own) })),
    draws: Float32Array.from(normalDraws(points + SPARE_DRAWS, streamKey(key, "draws"))),
  };
}

/** [queries, members]. A point is no anchor to itself. */
function softSquares(features: Features, queries: Int32Array, members: Int32Array): Float32Array {
  const squares = new Float32Array(sharableBuffer(4 * queries.length * members.length));
  queries.forEach((query, row) => {
    const own = featuresOf(features, query);
    members.forEach((member, column) => {
      let square = member === query ? 1e6 : SOFTENING;
      for (let i = 0, at = member * own.length; i < own.length; i++) square += (own[i] - features.values[at + i]) ** 2;
      squares[row * members.length + column] = square;
    });
  });
  return squares;
}

/** For each point, the weighted mean distance to the anchors that it looks like. */
function confusionM(features: Features, placesM: Float32Array, members: Int32Array): Float64Array {
  return new Float64Array(features.points).map((_, point) => {
    const weights = softSquares(features, Int32Array.of(point), members).map(
      (square) => 1 / (square * square * square),
    );
    const gapM = (member: number): number =>
      hypot(placesM[2 * member] - placesM[2 * point], placesM[2 * member + 1] - placesM[2 * point + 1]);
    return sum(weights, (weight, i) => weight * gapM(members[i])) / sum(weights);
  });
}

/** What a noise-aware feature reads for a power, and its derivative. It is flat below the threshold, where noise hides the path. */
export function levelOf(power: number, threshold: number): number {
  return log1p((power * power) / ((power + 3 * threshold) * 2 * threshold));
}

function levelSlope(power: number, threshold: number): number {
  return (
    (power * (power + 6 * threshold)) /
    ((power + 3 * threshold) * (power * power + 2 * threshold * (power + 3 * threshold)))
  );
}

/** The mean over all sets of anchors. */
export function settledCostM(standIn: StandIn, voices: readonly Voice[]): number {
  return mean(range(2 * ANCHOR_SETS), (trial) => costOf(standIn, voices, trial).costM)!;
}

/** The cost on one trial's anchors and handset powers. With `wantsSlopes`, also its gradient by each voice's powers. */
export function costOf(
  standIn: StandIn,
  voices: readonly Voice[],
  trial: number,
  wantsSlopes: boolean = false,
): { costM: number; slopes: Float32Array[] } {
  const { queries, sets, hearing } = standIn;
  const { members, placesM, bases } = sets[trial % sets.length];
  const draws = standIn.draws.subarray((trial * 997) % SPARE_DRAWS);
  const mixes = mixesOf(voices);
  const sides = [members, queries].map((listed) => {
    const gains = Float32Array.from(listed, (point) => exp(hearing.powerSpread * draws[point]));
    const levels = new Float32Array(voices.length * listed.length);
    voices.forEach(({ powers }, skin) => {
      for (let i = 0; i < listed.length; i++) {
        if (powers[listed[i]] === 0) continue;
        const level = levelOf(gains[i] * powers[listed[i]], hearing.threshold);
        for (let axis = 0; axis <= skin; axis++) levels[axis * listed.length + i] += mixes[skin][axis] * level;
      }
    });
    return { listed, gains, levels };
  });

  return inWorkspace((kernel) => {
    const places = [upload(bases), upload(placesM), upload(standIn.placesM)] as const;
    kernel.useStandIn(
      ...places,
      upload(sides[0].levels),
      upload(sides[1].levels),
      queries.length,
      members.length,
      voices.length,
    );
    const errors = new KernelArray(Float32Array, queries.length);
    kernel.standInErrors(errors.address);
    const errorsM = errors.copy().map((errorM, query) => errorM * standIn.skills[query]);
    const shares = sharesAroundQuantile(standIn, errorsM);
    const costM = sum(shares, (share, query) => share * errorsM[query]);
    if (!wantsSlopes) return { costM, slopes: [] };

    const byLevel = sides.map(({ levels }) => new KernelArray(Float32Array, levels.length));
    kernel.standInSlopes(
      byLevel[0].address,
      byLevel[1].address,
      upload(shares.map((share, query) => share * standIn.skills[query])),
    );
    const slopes = voices.map(({ powers }, skin) => {
      const own = new Float32Array(powers.length);
      sides.forEach(({ listed, gains }, side) => {
        const values = byLevel[side].view();
        for (let i = 0; i < listed.length; i++) {
          let slope = 0;
          for (let axis = 0; axis <= skin; axis++) slope += mixes[skin][axis] * values[axis * listed.length + i];
          own[listed[i]] += slope * gains[i] * levelSlope(gains[i] * powers[listed[i]], hearing.threshold);
        }
      });
      return own;
    });
    return { costM, slopes };
  });
}

/** Skins that the station hears from one direction are hard to tell apart. This is the Cholesky factor of their overlaps |aᴴ·b|². */
function mixesOf(voices: readonly Voice[]): number[][] {
  const rows: number[][] = [];
  for (const { direction: a } of voices) {
    const row: number[] = [];
    rows.forEach((other, skin) => {
      row.push((overlap(a, voices[skin].direction) - sum(row, (entry, axis) => entry * other[axis])) / other[skin]);
    });
    rows.push([...row, Math.sqrt(Math.max(1e-3, 1 - sum(row, (entry) => entry * entry)))]);
  }
  return rows;
}

/** Weights that sum to 1, and peak at the quantile. */
function sharesAroundQuantile({ masses, quantile }: StandIn, errorsM: Float32Array): Float32Array {
  // Positive floats order as their bits do, so the index can ride in the low bits of a plain sort.
  const bits = new Uint32Array(errorsM.buffer);
  const worstFirst = bits
    .map((own, query) => ((own >>> 10) << 10) | query)
    .sort()
    .reverse();
  const tail = Math.max(0.01, 1 - quantile);
  const shares = new Float32Array(errorsM.length);
  let [worse, total] = [0, 0];
  for (const entry of worstFirst) {
    const query = entry & 1023;
    const tails = (worse + masses[query] / 2) / tail;
    worse += masses[query];
    total += shares[query] = masses[query] * Math.max(1e-9, tails < 1 ? 2 * tails - 1 : 1 - (tails - 1) / TAILS_BELOW);
  }
  return shares.map((share) => (share > 1e-6 * total ? share / total : 0));
}
