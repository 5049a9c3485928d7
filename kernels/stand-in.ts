// A smooth stand-in for a locator: each query goes to the mean of all anchors, weighted by (d² + softening)⁻³.
// d² is the squared distance without skins, plus that between the levels at which the skins are heard.
import { addProduct, addSquaredGap, f32At, setF32, setVector, sumLanes, vectorAt } from "./access";
import { allocate, arenaTop, releaseTo } from "./arena";
import { realRow } from "./real-matrix";

// The problem in hand. The number of anchors is a multiple of 4.
let bases: usize = 0; // [queries, anchors], with the softening added
let anchorPlaces: usize = 0; // [2, anchors]
let queryPlaces: usize = 0; // [2, queries]
let anchorLevels: usize = 0; // [skins, anchors]
let queryLevels: usize = 0; // [skins, queries]
let queries = 0;
let anchors = 0;
let skins = 0;

// The last query's sum of weights, and its estimate.
let total: f32 = 0;
let estimateX: f32 = 0;
let estimateY: f32 = 0;

export function useStandIn(
  baseSquares: usize,
  anchorsAt: usize,
  queriesAt: usize,
  levelsOfAnchors: usize,
  levelsOfQueries: usize,
  queryCount: i32,
  anchorCount: i32,
  skinCount: i32,
): void {
  bases = baseSquares;
  anchorPlaces = anchorsAt;
  queryPlaces = queriesAt;
  anchorLevels = levelsOfAnchors;
  queryLevels = levelsOfQueries;
  queries = queryCount;
  anchors = anchorCount;
  skins = skinCount;
}

/** Leaves each anchor's 1 / (d² + softening) in `inverses`. */
function place(query: i32, inverses: usize): void {
  let squares = realRow(bases, query, anchors);
  for (let skin = 0; skin < skins; skin++, squares = inverses) {
    const own = f32x4.splat(f32At(queryLevels, skin * queries + query));
    const levels = realRow(anchorLevels, skin, anchors);
    for (let four = 0; four < anchors >> 2; four++)
      setVector(inverses, four, addSquaredGap(vectorAt(squares, four), own, vectorAt(levels, four)));
  }
  let sum = f32x4.splat(0);
  let x = sum;
  let y = sum;
  for (let four = 0; four < anchors >> 2; four++) {
    const inverse = f32x4.div(f32x4.splat(1), vectorAt(squares, four));
    const weight = f32x4.mul(inverse, f32x4.mul(inverse, inverse));
    setVector(inverses, four, inverse);
    sum = f32x4.add(sum, weight);
    x = addProduct(x, weight, vectorAt(anchorPlaces, four));
    y = addProduct(y, weight, vectorAt(anchorPlaces, (anchors >> 2) + four));
  }
  total = sumLanes(sum);
  estimateX = sumLanes(x) / total - f32At(queryPlaces, query);
  estimateY = sumLanes(y) / total - f32At(queryPlaces, queries + query);
}

/** out [queries] */
export function standInErrors(out: usize): void {
  const mark = arenaTop();
  const inverses = allocate(anchors * 4);
  for (let query = 0; query < queries; query++) {
    place(query, inverses);
    setF32(out, query, Mathf.sqrt(estimateX * estimateX + estimateY * estimateY));
  }
  releaseTo(mark);
}

/** The gradient of Σ share·error, by the levels of the anchors [skins, anchors] and of the queries [skins, queries]. */
export function standInSlopes(outAnchors: usize, outQueries: usize, shares: usize): void {
  const mark = arenaTop();
  const slopes = allocate(anchors * 4);
  memory.fill(outAnchors, 0, skins * anchors * 4);
  memory.fill(outQueries, 0, skins * queries * 4);
  for (let query = 0; query < queries; query++) {
    if (f32At(shares, query) == 0) continue;
    place(query, slopes);
    const error = Mathf.sqrt(estimateX * estimateX + estimateY * estimateY);
    // ∂error/∂d² = −3·inverse⁴·(anchor − estimate)·(estimate − truth) / (error·total), and ∂d²/∂level = 2·gap.
    const scale: f32 = (f32At(shares, query) * -6) / (max<f32>(error, 1e-6) * total);
    const towardsX = f32x4.splat(scale * estimateX);
    const towardsY = f32x4.splat(scale * estimateY);
    const x = f32x4.splat(estimateX + f32At(queryPlaces, query));
    const y = f32x4.splat(estimateY + f32At(queryPlaces, queries + query));
    for (let four = 0; four < anchors >> 2; four++) {
      const square = f32x4.mul(vectorAt(slopes, four), vectorAt(slopes, four));
      const along = f32x4.mul(towardsX, f32x4.sub(vectorAt(anchorPlaces, four), x));
      const pull = addProduct(along, towardsY, f32x4.sub(vectorAt(anchorPlaces, (anchors >> 2) + four), y));
      setVector(slopes, four, f32x4.mul(pull, f32x4.mul(square, square)));
    }
    for (let skin = 0; skin < skins; skin++) {
      const own = f32x4.splat(f32At(queryLevels, skin * queries + query));
      const levels = realRow(anchorLevels, skin, anchors);
      const out = realRow(outAnchors, skin, anchors);
      let sum = f32x4.splat(0);
      for (let four = 0; four < anchors >> 2; four++) {
        const change = f32x4.mul(vectorAt(slopes, four), f32x4.sub(own, vectorAt(levels, four)));
        sum = f32x4.add(sum, change);
        setVector(out, four, f32x4.sub(vectorAt(out, four), change));
      }
      setF32(outQueries, skin * queries + query, sumLanes(sum));
    }
  }
  releaseTo(mark);
}
