// Stretches the directions of feature space that tell position, and shrinks those that do not.
import { mean } from "d3-array";
import type { Anchors } from "../chart/anchors.js";
import { type Features, featuresOf, pickPoints, positionFeatures } from "../chart/features.js";
import { KERNEL_FIT } from "../chart/kernel-regression.js";
import { findNeighbours } from "../chart/neighbours.js";
import {
  centred,
  mainAxes,
  mainSubspace,
  project,
  type Projection,
  scaleColumns,
  transposed,
} from "../chart/linear-maps.js";
import { remembered } from "../chart/remembered.js";
import { indicesUpTo, spreadOut, sumOfSquares } from "../numeric/arrays.js";
import { pow } from "../numeric/elementary.js";
import { streamKey } from "../numeric/random.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Weighting } from "./settings.js";

/** Features, and the map that made them from the joined views; there is none if they are those views. */
export interface Weighted {
  readonly features: Features;
  readonly projection?: Projection;
}

const KEPT_AXES = 32;
/** Directions are judged at this many points. */
const PROBES = 400;
const SLOPE_NEIGHBOURS = 32;
const SLOPE_ROUNDS = 2;
const NOISE_NEIGHBOURS = 5;

/** `compact` allows `none` to keep only the main directions, which is quicker. */
export function weighted(
  joined: Features,
  weighting: Weighting,
  compact: boolean,
  anchors: Anchors,
  key: number,
): Weighted {
  if (weighting === "learnt") return bySlopes(joined, anchors, key);
  if (weighting === "steady") return remembered([joined], `steady/${key}`, () => bySteadiness(joined, key));
  return compact ? mainPart(joined) : { features: joined };
}

function through(joined: Features, projection: Projection): Weighted {
  return { features: project(joined, projection), projection };
}

function probesOf({ points }: Features): Int32Array {
  return spreadOut(indicesUpTo(points), PROBES);
}

function mainPart(joined: Features): Weighted {
  if (joined.length <= KEPT_AXES) return { features: joined };
  return remembered([joined], "main part", () =>
    through(joined, mainSubspace(centred(pickPoints(joined, probesOf(joined))), KEPT_AXES)),
  );
}

/** Needs no position: a direction in which even nearest neighbours differ is mostly noise, and shrinks. */
function bySteadiness(joined: Features, key: number): Weighted {
  const { features, projection } = mainPart(joined);
  const queries = probesOf(features);
  const wanted = Math.min(NOISE_NEIGHBOURS, features.points - 1);
  const request = { queries, members: indicesUpTo(features.points), wanted };
  const [{ indices }] = findNeighbours(features, [request], streamKey(key, "ties"));
  const gaps = pickPoints(features, indices);
  indices.forEach((_, i) => {
    const [gap, own] = [featuresOf(gaps, i), featuresOf(features, queries[Math.floor(i / wanted)])];
    for (let axis = 0; axis < gap.length; axis++) gap[axis] -= own[axis];
  });
  const { axes, meanSquares } = mainAxes(gaps, features.length);
  const usual = mean(meanSquares) || 1;
  const shrunk = scaleColumns(
    axes,
    meanSquares.map((square) => pow(square / usual + 0.05, -0.25)),
  );
  return through(joined, projection ? project(projection, shrunk) : shrunk);
}

/**
 * Distance counts along a direction by how steeply the anchors' positions change along it, on average over the
 * points. Each round finds those slopes by kernel regression under the last round's distance.
 */
function bySlopes(joined: Features, anchors: Anchors, key: number): Weighted {
  let current: Weighted = { features: joined };
  const probes = probesOf(joined);
  for (let round = 0; round < SLOPE_ROUNDS; round++) {
    const own = slopesAt(current.features, probes, anchors, key);
    const slopes = current.projection ? project(own, transposed(current.projection)) : own;
    const { axes, meanSquares } = mainAxes(unitBlocks(slopes, anchors.dimensions), KEPT_AXES);
    if (!(meanSquares[0] > 0)) break;
    current = through(
      joined,
      scaleColumns(
        axes,
        meanSquares.map((square) => pow(square / meanSquares[0], 0.25)),
      ),
    );
  }
  return current;
}

/** [probes, dimensions] rows: each coordinate's gradient. */
function slopesAt(features: Features, probes: Int32Array, anchors: Anchors, key: number): Features {
  const { dimensions, indices } = anchors;
  const request = { queries: probes, members: indices, wanted: Math.min(SLOPE_NEIGHBOURS, indices.length - 1) };
  const [nearest] = findNeighbours(features, [request], streamKey(key, "ties"));
  const targets = new Float32Array(features.points * dimensions);
  const placed = positionFeatures(anchors.positionsM, dimensions);
  indices.forEach((point, i) => targets.set(featuresOf(placed, i), point * dimensions));
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, probes.length * dimensions * features.length);
    const points = [upload(features.values), upload(probes), probes.length, features.length] as const;
    kernel.localSlopes(
      out.address,
      ...points,
      upload(nearest.indices),
      nearest.width,
      upload(targets),
      dimensions,
      KERNEL_FIT.nugget,
    );
    return { points: probes.length * dimensions, length: features.length, values: out.copy() };
  });
}

/** Scales each point's rows to unit norm together, or a few steep places would decide for all. */
function unitBlocks(slopes: Features, dimensions: number): Features {
  const blocks = { points: slopes.points / dimensions, length: dimensions * slopes.length, values: slopes.values };
  for (let point = 0; point < blocks.points; point++) {
    const own = featuresOf(blocks, point);
    const norm = Math.sqrt(sumOfSquares(own)) || 1;
    for (let i = 0; i < own.length; i++) own[i] /= norm;
  }
  return slopes;
}
