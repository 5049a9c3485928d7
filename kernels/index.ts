// What TypeScript may call. Every `usize` is a byte address in the arena.
export { allocate, arenaTop, releaseTo } from "./arena";
export { deriveKey, fillNormal, fillUniform } from "./random";
export { hermitianEigen } from "./hermitian-eigen";
export { traceSources, traceTarget } from "./tracer/trace";
export { listLitWedges, useLitTree } from "./tracer/diffracted";
export { addWave, splitIntoModes, sumOverPanel, usePanel } from "./panel-sum";
export { sampleCovariances } from "./sampled-covariance";
export { logFeatures } from "./log-features";
export { projectOnMainAxes } from "./projection";
export { nearestNeighbours } from "./nearest";
export { conditionalAffinities, symmetriseAffinities } from "./affinities";
export { solveHarmonic } from "./harmonic";
export { createTree, sortTree } from "./repulsion";
export { descend, tsneDivergence, tsneGradient } from "./tsne";
export { rankPenalties, rankTable } from "./rank-penalties";
export { mergeWeakPaths } from "./weak-paths";
