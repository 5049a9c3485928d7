import { recordingOf } from "../../src/channel/batches.js";
import { levelsOf, viewOf } from "../../src/chart/views.js";

/** The paper's features of simulated covariances, as a study makes them. */
export function logEuclideanFeatures(byStation) {
  const recording = recordingOf(byStation);
  const { samples: count, signals } = recording;
  const samples = { signals, batch: recording.read(0, count) };
  return viewOf("log-euclidean", samples, levelsOf(samples, 0));
}
