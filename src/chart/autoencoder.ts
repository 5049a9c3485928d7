// The semi-supervised autoencoder of arXiv:2511.00919, whose code is the position.
import { streamKey } from "../numeric/random.js";
import { inWorkspace } from "../numeric/workspace.js";
import type { Placer, Space } from "./learner.js";
import { Network } from "./network.js";
import {
  addSquaredError,
  batchOf,
  CODE_WIDTH,
  dealer,
  labelsOf,
  networkInputs,
  rateAt,
  trainingOf,
  type TrainingSettings,
} from "./training.js";

/** Of three mean squared errors: the anchors' codes, all rebuilt features, and features built from true positions. */
const LOSS_WEIGHTS = { label: 0.5, reconstruction: 0.25, labelToFeature: 0.25 };
const BATCH = { anchors: 32, any: 64 };

export function learnAutoencoder({ features, dimensions }: Space, settings: TrainingSettings, key: number): Placer {
  const training = trainingOf(settings, features.points);
  const inputs = networkInputs(features, training);
  const widths = [inputs.length, ...training.layers, CODE_WIDTH];
  return (anchors) =>
    inWorkspace(() => {
      const labels = labelsOf(anchors);
      const labelled = Math.min(BATCH.anchors, anchors.indices.length);
      const encoder = new Network(widths, labelled + BATCH.any, streamKey(key, "encoder"));
      const decoder = new Network(widths.toReversed(), encoder.rows + labelled, streamKey(key, "decoder"));
      const nextAnchors = dealer(anchors.indices.length, labelled, streamKey(key, "anchors"));
      const nextPoints = dealer(inputs.points, BATCH.any, streamKey(key, "points"));
      for (let step = 0; step < training.steps; step++) {
        const chosen = nextAnchors();
        const batch = batchOf(inputs, [...chosen.map((anchor) => anchors.indices[anchor]), ...nextPoints()]);
        setAutoencoderGradients(encoder, decoder, batch, batchOf(labels.codes, chosen), dimensions);
        for (const network of [encoder, decoder]) network.descend(rateAt(training, step));
      }
      return labels.place(encoder, inputs);
    });
}

/** The batch starts with the anchors, whose true codes are given. The decoder takes the found codes, then those. */
export function setAutoencoderGradients(
  encoder: Network,
  decoder: Network,
  batch: Float32Array,
  trueCodes: Float32Array,
  dimensions: number,
): void {
  const withoutPadding = (rows: Float32Array): Float32Array => {
    for (let first = 0; first < rows.length; first += CODE_WIDTH) rows.fill(0, first + dimensions, first + CODE_WIDTH);
    return rows;
  };
  const labelled = trueCodes.length / CODE_WIDTH;
  const anchorRows = batch.subarray(0, (labelled * batch.length) / encoder.rows);
  const codes = new Float32Array(decoder.rows * CODE_WIDTH);
  codes.set(withoutPadding(encoder.forward(batch)));
  codes.set(trueCodes, encoder.rows * CODE_WIDTH);

  const rebuilt = decoder.forward(codes);
  const slopes = new Float32Array(rebuilt.length);
  addSquaredError(slopes, rebuilt, batch, LOSS_WEIGHTS.reconstruction / batch.length);
  const [labelSlopes, fromLabels] = [slopes, rebuilt].map((rows) => rows.subarray(batch.length));
  addSquaredError(labelSlopes, fromLabels, anchorRows, LOSS_WEIGHTS.labelToFeature / anchorRows.length);
  decoder.backward(slopes);

  const codeSlopes = decoder.inputSlopes().subarray(0, encoder.rows * CODE_WIDTH);
  addSquaredError(codeSlopes, codes, trueCodes, LOSS_WEIGHTS.label / (labelled * dimensions));
  encoder.backward(withoutPadding(codeSlopes));
}
