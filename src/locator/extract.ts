// Streams a recording through a feature map. Only a few batches of samples are in memory at a time.
import { range, sum } from "d3-array";
import { gatherSamples, rowLength, sampleCount } from "../channel/batches.js";
import type { Batch, Recording } from "../channel/recording.js";
import { type Features, pickPoints } from "../chart/features.js";
import type { Samples } from "../chart/views.js";
import { concatenated, indicesUpTo, sharableBuffer } from "../numeric/arrays.js";
import { permutation } from "../numeric/random.js";
import type { OnSteps } from "../parallel/pool.js";
import type { FeatureMap, MapJob } from "./feature-map.js";
import type { LocatorPool } from "./tasks.js";

/** Which samples of a batch to use, counted within it. The batch starts at the recording's sample `first`. */
type Screen = (batch: Batch, first: number) => Int32Array;

export interface ScreenedRecording extends Recording {
  /** Default: every sample is used. */
  readonly screen?: Screen;
}

/** The features of the samples that were used. */
export interface Extract {
  /** For each view. */
  readonly tables: readonly Features[];
  /** For each of their rows, its sample in the recording. */
  readonly samples: Int32Array;
}

export interface MappedRecording extends Extract {
  readonly map: FeatureMap;
}

const MOST_EXAMPLES = 512;
const MOST_EXAMPLE_NUMBERS = 2 ** 24;
const EXAMPLES_IN_A_ROW = 4;
const MOST_BATCH_SAMPLES = 256;
const MOST_BATCH_NUMBERS = 2 ** 21;

/** A sample's size, or that of its covariances if they are larger. */
function numbersPerSample({ signals }: Recording): number {
  return sum(
    signals,
    (signal) => rowLength(signal) * (signal.kind === "features" ? 1 : Math.max(signal.width, signal.rows ?? 0)),
  );
}

function readScreened(recording: ScreenedRecording, first: number, count: number): { batch: Batch; kept: Int32Array } {
  const batch = recording.read(first, Math.min(recording.samples, first + count));
  return { batch, kept: recording.screen?.(batch, first) ?? indicesUpTo(sampleCount(batch)) };
}

/** Learns a feature map from some of the samples, and takes all of them through it. */
export async function mapRecording(
  recording: ScreenedRecording,
  options: Pick<MapJob, "settings" | "floor">,
  pool: LocatorPool,
  onSteps?: OnSteps,
): Promise<MappedRecording> {
  const examples = examplesOf(
    recording,
    Math.max(128, Math.min(MOST_EXAMPLES, MOST_EXAMPLE_NUMBERS / numbersPerSample(recording))),
  );
  if (!examples) throw new RangeError("No sample is usable: each is empty, all zeros or not finite.");
  const map = await pool.run("fitFeatureMap", { ...options, examples, points: recording.samples });
  if (!examples.isWhole) return { map, ...(await extractFeatures(recording, map, pool, onSteps)) };
  // Learning the map has decomposed these very samples, and a thread remembers that.
  const tables = await pool.run("mapBatch", { map, batch: examples.batch });
  const order = indicesUpTo(examples.samples.length).sort((a, b) => examples.samples[a] - examples.samples[b]);
  onSteps?.(recording.samples);
  return { map, tables: tables.map((table) => pickPoints(table, order)), samples: examples.samples.toSorted() };
}

interface Examples extends Samples {
  /** Each one's place in the recording. */
  readonly samples: Int32Array;
  /** Whether these are all the usable ones. */
  readonly isWhole: boolean;
}

/** Some usable samples from all over the recording; undefined if there is none. */
export function examplesOf(recording: ScreenedRecording, wanted: number): Examples | undefined {
  const { signals } = recording;
  const picks: [Batch, number][] = [];
  const samples: number[] = [];
  const runs = permutation(Math.ceil(recording.samples / EXAMPLES_IN_A_ROW), 0);
  let runsRead = 0;
  while (runsRead < runs.length && picks.length < wanted) {
    const first = runs[runsRead++] * EXAMPLES_IN_A_ROW;
    const { batch, kept } = readScreened(recording, first, EXAMPLES_IN_A_ROW);
    for (const sample of kept) {
      picks.push([batch, sample]);
      samples.push(first + sample);
    }
  }
  if (picks.length === 0) return undefined;
  return {
    signals,
    batch: gatherSamples(signals, picks),
    samples: Int32Array.from(samples),
    isWhole: runsRead === runs.length,
  };
}

/** The features of the samples from `first` up to, but excluding, `end`. */
export async function extractFeatures(
  recording: ScreenedRecording,
  map: FeatureMap,
  pool: LocatorPool,
  onSteps?: OnSteps,
  [first, end]: readonly [number, number] = [0, recording.samples],
): Promise<Extract> {
  const size = Math.max(1, Math.min(MOST_BATCH_SAMPLES, Math.floor(MOST_BATCH_NUMBERS / numbersPerSample(recording))));
  const starts = range(first, end, size).values();
  const used: Int32Array[] = [new Int32Array()];
  let wholes: Features[] = [];
  let points = 0;
  const work = async (): Promise<void> => {
    for (const start of starts) {
      const count = Math.min(size, end - start);
      const { batch, kept } = readScreened(recording, start, count);
      const row = points;
      points += kept.length;
      used.push(kept.map((sample) => start + sample));
      if (kept.length > 0) {
        const usable =
          kept.length < count
            ? gatherSamples(
                recording.signals,
                Array.from(kept, (sample) => [batch, sample]),
              )
            : batch;
        const parts = await pool.run("mapBatch", { map, batch: usable });
        if (wholes.length === 0) wholes = parts.map(({ length }) => emptyTable(end - first, length));
        parts.forEach(({ length, values }, view) => wholes[view].values.set(values, row * length));
      }
      onSteps?.(count);
    }
  };
  // One more than there are threads, so that a batch is ready when a thread is.
  await Promise.all(range(pool.threads > 1 ? pool.threads + 1 : 1).map(work));
  return {
    tables: wholes.map(({ length, values }) => ({ points, length, values: values.subarray(0, points * length) })),
    samples: concatenated(used),
  };
}

function emptyTable(points: number, length: number): Features {
  return { points, length, values: new Float32Array(sharableBuffer(4 * points * length)) };
}
