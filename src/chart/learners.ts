import { learnAutoencoder } from "./autoencoder.js";
import { learnFingerprints } from "./fingerprint.js";
import { learnGraphInterpolation } from "./graph-interpolation.js";
import { type IsomapSettings, learnIsomap } from "./isomap.js";
import type { Learner } from "./learner.js";
import { learnSiamese, type SiameseSettings } from "./siamese.js";
import { learnKernelRegression } from "./kernel-regression.js";
import { learnLocalLinear, type LocalLinearSettings } from "./local-linear.js";
import { learnStSne, type StSneSettings } from "./st-sne.js";
import { learnTsne } from "./tsne.js";

/** Each learner reads the settings that concern it. docs/learners.md lists them. */
export type LearnerSettings = StSneSettings & IsomapSettings & SiameseSettings & LocalLinearSettings;

export type LearnerName =
  "st-sne" | "t-sne" | "knn" | "graph" | "isomap" | "autoencoder" | "siamese" | "kernel" | "local-linear";

/** Learners that are given the same `features`, `anchors` and key share their neighbour searches. */
export const LEARNERS: Readonly<Record<LearnerName, Learner<LearnerSettings>>> = {
  "st-sne": learnStSne,
  "t-sne": learnTsne,
  knn: learnFingerprints,
  graph: learnGraphInterpolation,
  isomap: learnIsomap,
  autoencoder: learnAutoencoder,
  siamese: learnSiamese,
  kernel: learnKernelRegression,
  "local-linear": learnLocalLinear,
};

/** These draw a chart with no anchor at all. The others need at least one. */
export const UNSUPERVISED_LEARNERS: readonly LearnerName[] = ["t-sne", "isomap", "autoencoder", "siamese"];
