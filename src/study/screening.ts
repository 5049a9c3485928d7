// Which of a user's samples can be charted. Nothing is left out without a count or a message.
import { sum } from "d3-array";
import { sampleCount, valuesOfSample } from "../channel/batches.js";
import type { Batch, Dataset } from "../channel/recording.js";
import { InputError } from "../formats/input-error.js";
import type { ScreenedRecording } from "../locator/extract.js";
import { indicesUpTo, sumOfSquares } from "../numeric/arrays.js";
import { LIMITS } from "./limits.js";

/** `unreached` is a user that a ray tracer's file lists with no path; `bad` holds NaN, infinity or only zeros. */
export type Omission = "unreached" | "bad";

export interface Screened extends ScreenedRecording {
  /** The samples that were left out so far. */
  readonly omitted: ReadonlyMap<number, Omission>;
}

const SKIP = "Mend it, or add --skip-bad to leave such samples out.";

export function screened(dataset: Dataset, skipBad: boolean): Screened {
  checkLimits(dataset);
  const { samples, signals } = dataset;
  const omitted = new Map<number, Omission>();
  const refuse = (signal: number, sample: number, problem: string): never => {
    const { file, where } = dataset.placeOf(signal, sample);
    throw new InputError({ file }, `${where} ${problem}. ${SKIP}`);
  };
  const omissionOf = (batch: Batch, first: number, sample: number): Omission | undefined => {
    let heard = false;
    for (const [index, signal] of signals.entries()) {
      const values = valuesOfSample(signal, batch[index], sample);
      const energy = sumOfSquares(values);
      if (!Number.isFinite(energy)) {
        const culprit = values.find((value) => !Number.isFinite(value)) ?? "a value too large to square";
        return skipBad ? "bad" : refuse(index, first + sample, `holds ${culprit}`);
      }
      heard ||= energy > 0;
    }
    if (heard) return undefined;
    return dataset.listsUnreached ? "unreached" : skipBad ? "bad" : refuse(0, first + sample, "is all zeros");
  };
  return {
    samples,
    signals,
    omitted,
    read: (first, end) => dataset.read(first, end),
    screen: (batch, first) =>
      indicesUpTo(sampleCount(batch)).filter((sample) => {
        const omission = omissionOf(batch, first, sample);
        if (omission) omitted.set(first + sample, omission);
        return !omission;
      }),
  };
}

export function countOmitted({ omitted }: Screened): Record<Omission, number> {
  const bad = [...omitted.values()].filter((omission) => omission === "bad").length;
  return { unreached: omitted.size - bad, bad };
}

export function refuseData(dataset: Dataset, problem: string): never {
  throw new InputError({ file: dataset.placeOf(0, 0).file }, problem);
}

function checkLimits(dataset: Dataset): void {
  if (dataset.signals.length > LIMITS.signals)
    refuseData(dataset, `it has ${dataset.signals.length} arrays, but the limit is ${LIMITS.signals}. Check --axes.`);
  for (const { kind, width } of dataset.signals) {
    if (kind === "features" && width > LIMITS.features)
      refuseData(
        dataset,
        `a sample has ${width} features, but the limit is ${LIMITS.features}. Check --axes, or use fewer.`,
      );
    if (kind !== "features" && width > LIMITS.antennasPerStation) {
      const fix = "If that axis is not the antennas, name the axes with --axes; if it is, split it into arrays.";
      refuseData(dataset, `an array has ${width} antennas, but the limit is ${LIMITS.antennasPerStation}. ${fix}`);
    }
  }
  const entries = sum(dataset.signals, ({ kind, width }) => (kind === "features" ? width : width ** 2));
  if (entries > LIMITS.sampleEntries)
    refuseData(
      dataset,
      `a sample's covariances and features have ${entries} entries, but the limit is ${LIMITS.sampleEntries}. Use fewer or smaller arrays.`,
    );
}
