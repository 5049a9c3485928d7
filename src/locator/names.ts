// The names that users type. The command line imports this, so it must stay light.
import type { LearnerName } from "../chart/learners.js";
import type { ViewName } from "../chart/views.js";

export const METHODS = [
  "auto",
  "local-linear",
  "kernel",
  "knn",
  "graph",
  "st-sne",
  "t-sne",
  "isomap",
  "autoencoder",
  "siamese",
] as const satisfies readonly (LearnerName | "auto")[];

export const COVARIANCE_VIEWS = [
  "log-euclidean",
  "noise-aware",
  "shape",
  "amplitudes",
  "correlation",
  "eigenvalues",
  "magnitudes",
  "log-magnitudes",
] as const satisfies readonly ViewName[];

export const WEIGHTINGS = ["none", "steady", "learnt"] as const;
