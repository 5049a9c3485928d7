// Dissimilarities hold only between near points. The shortest path through the neighbour graph holds for far ones too.
import { group, least, max, range } from "d3-array";
import { indicesUpTo, offsetsOf } from "../numeric/arrays.js";
import { permutation, streamKey } from "../numeric/random.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Features } from "./features.js";
import { uploadRenumbered } from "./graph-order.js";
import type { Space } from "./learner.js";
import { findNeighbours, type Neighbours } from "./neighbours.js";
import { fusedNeighbours } from "./time-fusion.js";

export interface GeodesicSettings {
  readonly neighbours?: number;
  /** How many points the paths start from. It is rounded up to a multiple of 8. */
  readonly landmarks?: number;
  /** `local` measures each edge against the others at its ends; `plain` takes its dissimilarity. Default: `local`. */
  readonly edgeLengths?: "local" | "plain";
}

export interface Geodesics {
  /** Drawn at random. In a very small set some come twice. */
  readonly landmarks: Int32Array;
  /** Each point's path lengths to the landmarks, scaled to a mean of 1 unless all are 0. */
  readonly toLandmarks: Features;
}

/** Each is listed once, and runs both ways. */
interface Edges {
  readonly from: number[];
  readonly to: number[];
  readonly lengths: number[];
}

/** Stress weighs a pair by 1 / (geodesic + this): near pairs count for more, but none without bound. */
export const STRESS_SOFTENING = 0.1;

const DEFAULT_NEIGHBOURS = 8;
const DEFAULT_LANDMARKS = 64;
/** An edge that only one of its ends chose is often a short cut across a fold. */
const ONE_SIDED_STRETCH = 3;
/** How many points of a detached part look for the nearest other part. */
const SCOUTS = 128;

export function geodesicsOf(space: Space, settings: GeodesicSettings, key: number): Geodesics {
  const { features } = space;
  const { points } = features;
  const nearest = fusedNeighbours(space, Math.min(points - 1, settings.neighbours ?? DEFAULT_NEIGHBOURS), key);
  const lengthOf = settings.edgeLengths === "plain" ? plainLength : localLengths(nearest);
  const drawn = permutation(points, streamKey(key, "landmarks"));
  const edges = edgesOf(nearest, lengthOf);
  joinParts(edges, features, drawn, lengthOf, streamKey(key, "bridges"));

  const length = 8 * Math.ceil(Math.min(points, settings.landmarks ?? DEFAULT_LANDMARKS) / 8);
  const landmarks = indicesUpTo(length).map((i) => drawn[i % points]);
  const values = shortestPaths(edges, points, landmarks);
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  if (total > 0) for (let i = 0; i < values.length; i++) values[i] *= values.length / total;
  return { landmarks, toLandmarks: { points, length, values } };
}

type EdgeLength = (distance: number, from: number, to: number, mutual: boolean) => number;

const plainLength: EdgeLength = (distance) => distance;

/** Features change faster in some places than in others, which would stretch those places in the chart. */
function localLengths({ width, distances }: Neighbours): EdgeLength {
  const scales = new Float64Array(distances.length / width);
  for (let edge = 0; edge < distances.length; edge++) scales[Math.floor(edge / width)] += distances[edge] / width;
  const smallest = least(scales.filter((scale) => scale > 0)) ?? 1;
  return (distance, from, to, mutual) =>
    ((mutual ? 1 : ONE_SIDED_STRETCH) * distance) / Math.max(smallest, (scales[from] + scales[to]) / 2);
}

function edgesOf({ width, indices, distances }: Neighbours, lengthOf: EdgeLength): Edges {
  const edges: Edges = { from: [], to: [], lengths: [] };
  for (let edge = 0; edge < indices.length; edge++) {
    const from = Math.floor(edge / width);
    const to = indices[edge];
    let mutual = false;
    for (let back = to * width; back < (to + 1) * width && !mutual; back++) mutual = indices[back] === from;
    if (!mutual || from < to) addEdge(edges, from, to, lengthOf(distances[edge], from, to, mutual));
  }
  return edges;
}

function addEdge(edges: Edges, from: number, to: number, length: number): void {
  edges.from.push(from);
  edges.to.push(to);
  edges.lengths.push(length);
}

/** Borůvka's method: every part but the largest gets a bridge to the nearest other, until one part is left. */
function joinParts(edges: Edges, features: Features, drawn: Int32Array, lengthOf: EdgeLength, key: number): void {
  // A bridge between two very tight parts would otherwise dwarf every other path.
  const longest = max(edges.lengths) || Infinity;
  for (let parts = partsOf(edges, drawn); parts.length > 1; parts = partsOf(edges, drawn)) {
    // Any two parts differ in some bit of their numbers, so two searches for each bit cover all pairs.
    const requests = range(2 * Math.ceil(Math.log2(parts.length))).map((turn) => {
      const asks = (part: number): boolean => ((part >> (turn >> 1)) & 1) === (turn & 1);
      return {
        queries: Int32Array.from(parts.flatMap((own, part) => (part > 0 && asks(part) ? own.slice(0, SCOUTS) : []))),
        members: Int32Array.from(parts.flatMap((own, part) => (asks(part) ? [] : own))),
        wanted: 1,
      };
    });
    const bridges = findNeighbours(features, requests, key).flatMap(({ indices, distances }, turn) =>
      Array.from(requests[turn].queries, (from, i) => ({ from, to: indices[i], distance: distances[i] })),
    );
    const partOf = new Int32Array(features.points);
    parts.forEach((own, part) => own.forEach((point) => (partOf[point] = part)));
    for (const own of group(bridges, ({ from }) => partOf[from]).values()) {
      const { from, to, distance } = least(own, (bridge) => bridge.distance)!;
      const length = lengthOf(distance, from, to, true);
      addEdge(edges, from, to, lengthOf === plainLength ? length : Math.min(length, longest));
    }
  }
}

/** The connected parts, largest first, with their points in the order `drawn`. */
function partsOf({ from, to }: Edges, drawn: Int32Array): number[][] {
  const parents = indicesUpTo(drawn.length);
  const rootOf = (point: number): number => {
    while (parents[point] !== point) point = parents[point] = parents[parents[point]];
    return point;
  };
  from.forEach((point, edge) => (parents[rootOf(to[edge])] = rootOf(point)));
  return [...group(drawn, rootOf).values()].sort((a, b) => b.length - a.length);
}

/** [points, landmarks] */
function shortestPaths({ from, to, lengths }: Edges, points: number, landmarks: Int32Array): Float32Array {
  const degrees = new Uint32Array(points);
  for (let edge = 0; edge < from.length; edge++) {
    degrees[from[edge]]++;
    degrees[to[edge]]++;
  }
  const offsets = offsetsOf(degrees);
  const [targets, weights] = [new Int32Array(2 * from.length), new Float32Array(2 * from.length)];
  for (let edge = 0; edge < from.length; edge++) {
    const out = offsets[from[edge]] + --degrees[from[edge]];
    const back = offsets[to[edge]] + --degrees[to[edge]];
    targets[out] = to[edge];
    targets[back] = from[edge];
    weights[out] = weights[back] = lengths[edge];
  }
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, points * landmarks.length);
    const { addresses, places } = uploadRenumbered({ offsets, targets, weights });
    kernel.shortestPaths(out.address, upload(places), points, upload(landmarks), landmarks.length, ...addresses);
    return out.copy();
  });
}
