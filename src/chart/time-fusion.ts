// Samples that follow closely in time cannot lie far apart, however much their channels differ.
// So the fused dissimilarity is the smaller of the features' own and what the time between them allows.
import { median, quantile, range } from "d3-array";
import { permutation, streamKey } from "../numeric/random.js";
import type { Features } from "./features.js";
import type { Space } from "./learner.js";
import { neighbourGraph, type Neighbours } from "./neighbours.js";
import { remembered } from "./remembered.js";

const SAMPLED_PAIRS = 1000;

interface Timeline {
  /** The points by time. Equal stamps come in a drawn order. */
  readonly order: Int32Array;
  /** Along that order. Samples that share a stamp are spread evenly over one tick of the clock. */
  readonly timesS: Float64Array;
}

/** Samples a time t apart differ by about √(noise² + (ratePerS·t)²). */
interface Pace {
  readonly noise: number;
  readonly ratePerS: number;
  /** The usual time from one sample to the next. */
  readonly stepS: number;
}

/** Each point's nearest under the fused dissimilarity, or by features alone if there are no useful time stamps. */
export function fusedNeighbours(space: Space, wanted: number, key: number): Neighbours {
  const nearest = neighbourGraph(space.features, wanted, key);
  const pace = paceOf(space, key);
  return pace ? fuse(nearest, timelineOf(space.timesS!, key), pace) : nearest;
}

/** False if samples that follow each other are hardly more alike than any two, as when several users are mixed. */
export function timeTellsPlace(space: Space, key: number): boolean {
  return paceOf(space, key) !== undefined;
}

/**
 * From the median change over one step, and over a lag that adds clearly to it. Medians ignore the pauses between
 * tracks.
 */
function paceOf({ features, timesS: stampsS }: Space, key: number): Pace | undefined {
  if (!stampsS || stampsS.every((stampS) => stampS === stampsS[0])) return undefined;
  return remembered([features, stampsS], `pace/${key}`, () => {
    const { order, timesS } = timelineOf(stampsS, key);
    const byChance = changesAlong(features, permutation(features.points, streamKey(key, "chance")), 1);
    const steps = changesAlong(features, order, 1);
    if (!(quantile(steps, 0.75)! < quantile(byChance, 0.25)!)) return undefined;

    const spanS = (lag: number): number =>
      median(placesAmong(order.length - lag), (place) => timesS[place + lag] - timesS[place])!;
    const step = median(steps)!;
    // Further on, the change levels off towards that between any two samples.
    const enough = step + Math.min(step, (median(byChance)! - step) / 4);
    let lag = 2;
    while (4 * lag < order.length && median(changesAlong(features, order, lag))! < enough) lag *= 2;
    const squaredRate = (median(changesAlong(features, order, lag))! - step) / (spanS(lag) ** 2 - spanS(1) ** 2);
    if (!(squaredRate > 0)) return undefined;
    const noise = Math.sqrt(Math.max(0, step - squaredRate * spanS(1) ** 2));
    return { noise, ratePerS: Math.sqrt(squaredRate), stepS: spanS(1) };
  });
}

/**
 * Squared dissimilarities of sampled pairs. Identical samples, such as those with no signal, tell nothing and are left
 * out.
 */
function changesAlong({ length, values }: Features, order: Int32Array, lag: number): number[] {
  const changes = placesAmong(order.length - lag).map((place) => {
    const [a, b] = [order[place] * length, order[place + lag] * length];
    let squared = 0;
    for (let i = 0; i < length; i++) squared += (values[a + i] - values[b + i]) ** 2;
    return squared;
  });
  return changes.filter((squared) => squared > 0);
}

/** At most half of a point's neighbours come by time, or a slow track would lose its ties to the other tracks. */
function fuse(nearest: Neighbours, { order, timesS }: Timeline, { noise, ratePerS, stepS }: Pace): Neighbours {
  const { width } = nearest;
  const [indices, distances] = [nearest.indices.slice(), nearest.distances.slice()];
  const reach = Math.ceil(width / 4);
  order.forEach((point, place) => {
    const [first, last] = [point * width, (point + 1) * width - 1];
    // The nearest by features were picked for their lucky noise, so the time's side gets no more noise than they.
    const floor = Math.min(noise, distances[first]);
    // Among many identical samples, such as those with no signal, only time tells which are near.
    if (distances[last] === 0) distances.fill(4 * reach * ratePerS * stepS, first, last + 1);
    for (let other = Math.max(0, place - reach); other <= Math.min(order.length - 1, place + reach); other++) {
      const distance = Math.sqrt(floor ** 2 + (ratePerS * (timesS[other] - timesS[place])) ** 2);
      let slot = first;
      while (slot < last && indices[slot] !== order[other]) slot++;
      if (other === place || distance >= distances[slot]) continue;
      for (; slot > first && distances[slot - 1] > distance; slot--) {
        indices[slot] = indices[slot - 1];
        distances[slot] = distances[slot - 1];
      }
      indices[slot] = order[other];
      distances[slot] = distance;
    }
  });
  return { width, indices, distances };
}

function timelineOf(stampsS: Float64Array, key: number): Timeline {
  return remembered([stampsS], `timeline/${key}`, () => {
    const order = permutation(stampsS.length, streamKey(key, "equal stamps")).sort((a, b) => stampsS[a] - stampsS[b]);
    const timesS = Float64Array.from(order, (point) => stampsS[point] - stampsS[order[0]]);
    const starts = range(order.length).filter((place) => place === 0 || timesS[place] > timesS[place - 1]);
    const tickS = median(starts.slice(1), (place) => timesS[place] - timesS[place - 1])!;
    starts.forEach((start, i) => {
      const end = starts[i + 1] ?? order.length;
      const spanS = Math.min(tickS, (timesS[end] ?? Infinity) - timesS[start]);
      for (let place = start + 1; place < end; place++) timesS[place] += (spanS * (place - start)) / (end - start);
    });
    return { order, timesS };
  });
}

/** Evenly spaced, and at most `SAMPLED_PAIRS` of them. */
function placesAmong(count: number): number[] {
  const taken = Math.min(count, SAMPLED_PAIRS);
  return range(taken).map((i) => Math.floor((i * count) / taken));
}
