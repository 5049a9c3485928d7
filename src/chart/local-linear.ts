// The weights that rebuild a point's features from its neighbours' should rebuild its position from theirs too.
// One such rule for each point, solved together with the anchors held, carries positions through the unlabelled points
// without the pull towards the middle that averaging has.
import { median } from "d3-array";
import { concatenated, indicesUpTo, offsetsOf } from "../numeric/arrays.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Anchors } from "./anchors.js";
import { type Features, joinColumns, positionFeatures } from "./features.js";
import { kernelPositionsM, type LocalFit, localWeights } from "./kernel-regression.js";
import { moveUnlabelled } from "./layout.js";
import type { Placer, Space } from "./learner.js";
import { neighbourGraph, type Neighbours } from "./neighbours.js";
import { tracksOf } from "./tracks.js";

export interface LocalLinearSettings {
  /** With time stamps: how much more a steady course counts than a point's neighbours do. Default: 10. */
  readonly timeWeight?: number;
}

/** Σ weight·position should be 0, for each rule. */
interface Rules {
  readonly lengths: Int32Array;
  readonly targets: Int32Array;
  readonly weights: Float32Array;
}

const LINEAR_FIT: LocalFit = { neighbours: 16, linear: true, nugget: 0.3 };
/** The second pass chooses its neighbours among this many. */
const CANDIDATES = 30;
/** A faint pull towards kernel regression settles the parts of the graph that hold no anchor. */
const GUESS_PULL = 0.003;
/** In the second pass, how much the first one's positions count beside the features. */
const POSITION_WEIGHT = 0.3;

export function learnLocalLinear(
  { features, dimensions, timesS }: Space,
  settings: LocalLinearSettings,
  key: number,
): Placer {
  const candidates = neighbourGraph(features, Math.min(CANDIDATES, features.points - 1), key);
  const graph = nearestAmong(candidates, (_, distance) => distance);
  const first = neighbourRules(features, graph);
  const reach = median(graph.distances.filter((distance, at) => distance > 0 && (at + 1) % graph.width === 0));
  const course = timesS ? [courseRules(timesS, settings.timeWeight ?? 10)] : [];
  return (anchors) => {
    const guessM = kernelPositionsM(features, anchors, key);
    const roughM = solve([first, ...course], guessM, anchors);
    const usualSpread = median(squaredSpreads(graph, roughM, dimensions).filter((spread) => spread > 0));
    if (!reach || !usualSpread) return roughM;

    // Look-alikes from far away drop out of the neighbourhoods, and rules that still span two places count less.
    const scale = (POSITION_WEIGHT * reach) / Math.sqrt(usualSpread);
    const places = positionFeatures(
      roughM.map((valueM) => scale * valueM),
      dimensions,
    );
    const refined = nearestAmong(candidates, (point, distance, other) => {
      let squared = distance * distance;
      for (let axis = 0; axis < dimensions; axis++)
        squared += (places.values[point * dimensions + axis] - places.values[other * dimensions + axis]) ** 2;
      return Math.sqrt(squared);
    });
    const trust = squaredSpreads(refined, roughM, dimensions).map((spread) =>
      Math.sqrt(usualSpread / (spread + 0.1 * usualSpread)),
    );
    return solve([neighbourRules(joinColumns([features, places]), refined, trust), ...course], guessM, anchors);
  };
}

/** Each point's nearest candidates under another distance. Ties keep their order. */
function nearestAmong(
  candidates: Neighbours,
  distanceOf: (point: number, distance: number, other: number) => number,
): Neighbours {
  const width = Math.min(LINEAR_FIT.neighbours, candidates.width);
  const points = candidates.indices.length / candidates.width;
  const [indices, distances] = [new Int32Array(points * width), new Float32Array(points * width).fill(Infinity)];
  for (let point = 0; point < points; point++) {
    for (let rank = 0, at = point * candidates.width; rank < candidates.width; rank++, at++) {
      const distance = Math.fround(distanceOf(point, candidates.distances[at], candidates.indices[at]));
      let slot = point * width + Math.min(rank, width - 1);
      if (distance >= distances[slot]) continue;
      for (; slot > point * width && distances[slot - 1] > distance; slot--) {
        indices[slot] = indices[slot - 1];
        distances[slot] = distances[slot - 1];
      }
      indices[slot] = candidates.indices[at];
      distances[slot] = distance;
    }
  }
  return { width, indices, distances };
}

function neighbourRules(features: Features, graph: Neighbours, trust?: Float64Array): Rules {
  const [{ points }, { width, indices }] = [features, graph];
  const shares = localWeights(features, indicesUpTo(points), features, graph, LINEAR_FIT);
  const targets = new Int32Array(points * (width + 1));
  const weights = new Float32Array(targets.length);
  for (let point = 0, at = 0; point < points; point++) {
    const weight = trust?.[point] ?? 1;
    targets[at] = point;
    weights[at++] = weight;
    for (let i = point * width; i < (point + 1) * width; i++) {
      targets[at] = indices[i];
      weights[at++] = -weight * shares[i];
    }
  }
  return { lengths: new Int32Array(points).fill(width + 1), targets, weights };
}

/** Each point lies on the straight line between the one before it and the one after it. */
function courseRules(timesS: Float64Array, timeWeight: number): Rules {
  const targets: number[] = [];
  const weights: number[] = [];
  for (const track of tracksOf(timesS)) {
    for (let step = 1; step < track.length - 1; step++) {
      const [before, point, after] = track.subarray(step - 1, step + 2);
      const share = (timesS[point] - timesS[before]) / (timesS[after] - timesS[before]);
      targets.push(before, point, after);
      weights.push(timeWeight * (share - 1), timeWeight, -timeWeight * share);
    }
  }
  return {
    lengths: new Int32Array(targets.length / 3).fill(3),
    targets: Int32Array.from(targets),
    weights: Float32Array.from(weights),
  };
}

/** For each point, the variance of its neighbours' positions. */
function squaredSpreads({ indices, width }: Neighbours, positionsM: Float64Array, dimensions: number): Float64Array {
  const spreads = new Float64Array(indices.length / width);
  for (let point = 0; point < spreads.length; point++) {
    for (let axis = 0; axis < dimensions; axis++) {
      let [sum, squares] = [0, 0];
      for (let i = point * width; i < (point + 1) * width; i++) {
        const gapM = positionsM[indices[i] * dimensions + axis] - positionsM[point * dimensions + axis];
        sum += gapM;
        squares += gapM * gapM;
      }
      spreads[point] += Math.max(0, squares / width - (sum / width) ** 2);
    }
  }
  return spreads;
}

function solve(sets: readonly Rules[], guessM: Float64Array, anchors: Anchors): Float64Array {
  const offsets = offsetsOf(concatenated(sets.map(({ lengths }) => lengths)));
  return moveUnlabelled(guessM, anchors, 1, (guess) =>
    inWorkspace((kernel) => {
      const layout = KernelArray.of(guess);
      kernel.fitSparseRules(
        layout.address,
        guess.length / 4,
        upload(anchors.unlabelled),
        anchors.unlabelled.length,
        upload(offsets),
        upload(concatenated(sets.map(({ targets }) => targets))),
        upload(concatenated(sets.map(({ weights }) => weights))),
        offsets.length - 1,
        GUESS_PULL,
      );
      return layout.copy();
    }),
  );
}
